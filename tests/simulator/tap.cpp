#include "tap.hpp"

#include <cstring>
#include <map>

#include "crypto/primitives.hpp"
#include "transport/packet.hpp"
#include "witness.hpp"

namespace tactus::simulator {
namespace {

struct Nonces {
  std::map<Key, std::uint64_t> latest;
  bool all_rose = true;
};

Nonces& nonces() {
  static Nonces all;
  return all;
}

}  // namespace

// The linker puts this in the place of libsodium's function.
// NOLINTBEGIN(readability-identifier-naming)
using Encrypt = int(std::uint8_t*, unsigned long long*, const std::uint8_t*, unsigned long long, const std::uint8_t*,
                    unsigned long long, const std::uint8_t*, const std::uint8_t*, const std::uint8_t*);
extern "C" Encrypt __real_crypto_aead_chacha20poly1305_ietf_encrypt;

extern "C" int __wrap_crypto_aead_chacha20poly1305_ietf_encrypt(
    std::uint8_t* sealed, unsigned long long* sealed_bytes, const std::uint8_t* plain, unsigned long long plain_bytes,
    const std::uint8_t* associated, unsigned long long associated_bytes, const std::uint8_t* unused,
    const std::uint8_t* nonce, const std::uint8_t* key) {
  Key whole_key{};
  std::uint64_t number = 0;
  std::memcpy(whole_key.data(), key, whole_key.size());
  std::memcpy(&number, nonce + 4, sizeof number);
  const auto [latest, is_first] = nonces().latest.try_emplace(whole_key, number);
  nonces().all_rose &= is_first || std::exchange(latest->second, number) < number;
  return __real_crypto_aead_chacha20poly1305_ietf_encrypt(sealed, sealed_bytes, plain, plain_bytes, associated,
                                                          associated_bytes, unused, nonce, key);
}
// NOLINTEND(readability-identifier-naming)

Tap::Tap() { nonces() = {}; }

void Tap::see(Direction direction, std::string_view datagram, std::size_t max_bytes) {
  require(datagram.size() <= max_bytes, "no datagram is over the limit");
  if (session_of(as_bytes(datagram)) == handshake_session) return;
  require(nonces().all_rose && !nonces().latest.empty(), "no nonce repeats");
  if (direction == Direction::to_server) replayable = datagram;
}

}  // namespace tactus::simulator
