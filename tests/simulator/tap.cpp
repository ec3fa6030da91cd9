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

// Whose secrets have been encrypted with each key. A player is always sent their own, so any other's makes two.
struct Secrets {
  void search(const Key& key, Bytes plain) {
    std::uint64_t bits = 0;
    for (const auto byte : plain) {
      for (unsigned shift = 8; shift-- > 0;) {
        bits = bits << 1U | (byte >> shift & 1U);
        if (const auto owner = Secret::owner_of(bits))
          all_kept &= owners.try_emplace(key, *owner).first->second == *owner;
      }
    }
  }

  std::map<Key, PlayerId> owners;
  bool all_kept = true;
};

std::optional<Secrets>& secrets() {
  static std::optional<Secrets> all;
  return all;
}

Nonces& nonces() {
  static Nonces all;
  return all;
}

void note_encryption(const std::uint8_t* key, const std::uint8_t* nonce, Bytes plain) {
  Key whole_key{};
  std::uint64_t number = 0;
  std::memcpy(whole_key.data(), key, whole_key.size());
  std::memcpy(&number, nonce + 4, sizeof number);
  const auto [latest, is_first] = nonces().latest.try_emplace(whole_key, number);
  nonces().all_rose &= is_first || std::exchange(latest->second, number) < number;
  if (secrets()) secrets()->search(whole_key, plain);
}

}  // namespace

// The linker puts these in the place of libsodium's functions.
// NOLINTBEGIN(readability-identifier-naming)
using Encrypt = int(std::uint8_t*, unsigned long long*, const std::uint8_t*, unsigned long long, const std::uint8_t*,
                    unsigned long long, const std::uint8_t*, const std::uint8_t*, const std::uint8_t*);

extern "C" Encrypt __real_crypto_aead_chacha20poly1305_ietf_encrypt;
extern "C" int __wrap_crypto_aead_chacha20poly1305_ietf_encrypt(
    std::uint8_t* sealed, unsigned long long* sealed_bytes, const std::uint8_t* plain, unsigned long long plain_bytes,
    const std::uint8_t* associated, unsigned long long associated_bytes, const std::uint8_t* unused,
    const std::uint8_t* nonce, const std::uint8_t* key) {
  note_encryption(key, nonce, {plain, plain_bytes});
  return __real_crypto_aead_chacha20poly1305_ietf_encrypt(sealed, sealed_bytes, plain, plain_bytes, associated,
                                                          associated_bytes, unused, nonce, key);
}

extern "C" Encrypt __real_crypto_aead_aes256gcm_encrypt;
extern "C" int __wrap_crypto_aead_aes256gcm_encrypt(std::uint8_t* sealed, unsigned long long* sealed_bytes,
                                                    const std::uint8_t* plain, unsigned long long plain_bytes,
                                                    const std::uint8_t* associated, unsigned long long associated_bytes,
                                                    const std::uint8_t* unused, const std::uint8_t* nonce,
                                                    const std::uint8_t* key) {
  note_encryption(key, nonce, {plain, plain_bytes});
  return __real_crypto_aead_aes256gcm_encrypt(sealed, sealed_bytes, plain, plain_bytes, associated, associated_bytes,
                                              unused, nonce, key);
}
// NOLINTEND(readability-identifier-naming)

Tap::Tap(const Schema& schema) {
  nonces() = {};
  secrets() = schema.player.empty() ? std::nullopt : std::optional{Secrets{}};
}

void Tap::see(Direction direction, std::string_view datagram, std::size_t max_bytes) {
  require(datagram.size() <= max_bytes, "no datagram is over the limit");
  if (session_of(as_bytes(datagram)) == handshake_session) return;
  require(nonces().all_rose && !nonces().latest.empty(), "no nonce repeats");
  require(!secrets() || secrets()->all_kept, "no owner-only value is sent to another player");
  if (direction == Direction::to_server) replayable = datagram;
}

}  // namespace tactus::simulator
