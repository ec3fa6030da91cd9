#include "crypto/primitives.hpp"

#include <sodium.h>

#include <cassert>
#include <cstring>
#include <stdexcept>

#include "util/bits.hpp"

namespace tactus {
namespace {

constexpr int base64_variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> nonce_bytes(std::uint64_t nonce) noexcept {
  std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> bytes{};
  const auto counter = little_endian(nonce);
  std::memcpy(&bytes[4], &counter, sizeof counter);
  return bytes;
}

}  // namespace

Key sha256(std::initializer_list<Bytes> parts) noexcept {
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  for (const auto part : parts) crypto_hash_sha256_update(&state, part.data(), part.size());
  Key hash{};
  crypto_hash_sha256_final(&state, hash.data());
  return hash;
}

Key hmac_sha256(Bytes key, std::initializer_list<Bytes> parts) noexcept {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  for (const auto part : parts) crypto_auth_hmacsha256_update(&state, part.data(), part.size());
  Key mac{};
  crypto_auth_hmacsha256_final(&state, mac.data());
  return mac;
}

bool equal_in_constant_time(Bytes left, Bytes right) noexcept {
  return left.size() == right.size() && sodium_memcmp(left.data(), right.data(), left.size()) == 0;
}

void wipe(Key& secret) noexcept { sodium_memzero(secret.data(), secret.size()); }

// As any other product, because libsodium's own call for it brings a large table into a browser's download.
Key x25519_public(const Key& secret) noexcept {
  constexpr Key base_point{9};  // RFC 7748, section 6.1
  return x25519(secret, base_point).value_or(Key{});
}

std::optional<Key> x25519(const Key& secret, const Key& remote) noexcept {
  Key shared{};
  if (!start_sodium() || crypto_scalarmult(shared.data(), secret.data(), remote.data()) != 0) return std::nullopt;
  return shared;
}

Cipher fastest_cipher() noexcept {
  return start_sodium() && crypto_aead_aes256gcm_is_available() != 0 ? Cipher::aes256_gcm : Cipher::chacha20_poly1305;
}

void encrypt(Cipher cipher, const Key& key, std::uint64_t nonce, Bytes associated, Bytes plain,
             MutableBytes sealed) noexcept {
  assert(sealed.size() == plain.size() + tag_bytes);
  const auto seal =
      cipher == Cipher::aes256_gcm ? crypto_aead_aes256gcm_encrypt : crypto_aead_chacha20poly1305_ietf_encrypt;
  seal(sealed.data(), nullptr, plain.data(), plain.size(), associated.data(), associated.size(), nullptr,
       nonce_bytes(nonce).data(), key.data());
}

bool decrypt(Cipher cipher, const Key& key, std::uint64_t nonce, Bytes associated, Bytes sealed,
             MutableBytes plain) noexcept {
  assert(sealed.size() == plain.size() + tag_bytes);
  const auto open =
      cipher == Cipher::aes256_gcm ? crypto_aead_aes256gcm_decrypt : crypto_aead_chacha20poly1305_ietf_decrypt;
  return open(plain.data(), nullptr, nullptr, sealed.data(), sealed.size(), associated.data(), associated.size(),
              nonce_bytes(nonce).data(), key.data()) == 0;
}

std::string to_base64(Bytes bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), base64_variant), '\0');
  sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), base64_variant);
  text.pop_back();
  return text;
}

std::optional<Buffer> from_base64(std::string_view text) {
  if (text.empty()) return Buffer{};
  Buffer bytes(text.size());
  std::size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size, nullptr,
                        base64_variant) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace tactus
