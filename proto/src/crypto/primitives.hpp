#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>

#include "util/bytes.hpp"

// The primitives that the protocol uses, all from libsodium.
namespace tactus {

using Key = std::array<std::uint8_t, 32>;
inline constexpr std::size_t tag_bytes = 16;

// Picks the fastest code for this processor, once. False if it fails.
[[nodiscard]] bool start_sodium() noexcept;

// Fills its argument with random bytes. The harness has a seeded one, so that a run repeats.
using Entropy = std::function<void(MutableBytes)>;
[[nodiscard]] Entropy system_entropy();

template <class Value>
[[nodiscard]] Value draw(const Entropy& entropy) {
  Value value{};
  entropy({reinterpret_cast<std::uint8_t*>(&value), sizeof value});
  return value;
}

[[nodiscard]] Key sha256(std::initializer_list<Bytes> parts) noexcept;
[[nodiscard]] Key hmac_sha256(Bytes key, std::initializer_list<Bytes> parts) noexcept;
[[nodiscard]] bool equal_in_constant_time(Bytes left, Bytes right) noexcept;

// Zeroes a secret, in a way that the compiler cannot leave out.
void wipe(Key& secret) noexcept;

[[nodiscard]] Key x25519_public(const Key& secret) noexcept;
// Nothing for a public key of low order.
[[nodiscard]] std::optional<Key> x25519(const Key& secret, const Key& remote) noexcept;

// The numbers are the protocol's.
enum class Cipher : std::uint8_t { chacha20_poly1305 = 1, aes256_gcm = 2 };
// AES where the processor has instructions for it that libsodium uses. It cannot be used anywhere else.
[[nodiscard]] Cipher fastest_cipher() noexcept;

// The nonce is laid out as Noise's for ChaCha. `sealed` is tag_bytes longer than `plain`, and may begin at the same
// place.
void encrypt(Cipher cipher, const Key& key, std::uint64_t nonce, Bytes associated, Bytes plain,
             MutableBytes sealed) noexcept;
[[nodiscard]] bool decrypt(Cipher cipher, const Key& key, std::uint64_t nonce, Bytes associated, Bytes sealed,
                           MutableBytes plain) noexcept;

// The URL alphabet, without padding.
[[nodiscard]] std::string to_base64(Bytes bytes);
[[nodiscard]] std::optional<Buffer> from_base64(std::string_view text);

}  // namespace tactus
