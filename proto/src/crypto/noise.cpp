#include "crypto/noise.hpp"

namespace tactus {
namespace {

constexpr std::string_view protocol_name = "Noise_NNpsk0_25519_ChaChaPoly_SHA256";

// Section 4.3 of the specification.
std::array<Key, 3> hkdf(const Key& chaining_key, Bytes material) noexcept {
  const auto extracted = hmac_sha256(chaining_key, {material});
  std::array<Key, 3> outputs{};
  Bytes previous;
  std::uint8_t counter = 0;
  for (auto& output : outputs) {
    ++counter;
    output = hmac_sha256(extracted, {previous, Bytes{&counter, 1}});
    previous = output;
  }
  return outputs;
}

}  // namespace

Noise::Noise(Bytes prologue, const Key& psk) noexcept : hash_{sha256({as_bytes(protocol_name)})}, chaining_key_{hash_} {
  mix_hash(prologue);
  // The "psk" token. Its cipher key is left out: "e" replaces it before anything is encrypted.
  const auto outputs = hkdf(chaining_key_, psk);
  chaining_key_ = outputs[0];
  mix_hash(outputs[1]);
}

Noise::Message Noise::write_first(const Key& secret, Bytes payload) {
  initiator_ = true;
  secret_ = secret;
  const auto ephemeral = x25519_public(secret);
  mix_ephemeral(ephemeral);
  return {ephemeral, encrypt_and_hash(payload)};
}

std::optional<Buffer> Noise::read_first(const Message& message) {
  auto next = *this;
  next.remote_ = message.ephemeral;
  next.mix_ephemeral(message.ephemeral);
  auto payload = next.decrypt_and_hash(message.sealed);
  if (payload) *this = next;
  return payload;
}

std::optional<Noise::Message> Noise::write_second(const Key& secret, Bytes payload) {
  secret_ = secret;
  const auto ephemeral = x25519_public(secret);
  mix_ephemeral(ephemeral);
  if (!mix_shared_secret()) return std::nullopt;
  return Message{ephemeral, encrypt_and_hash(payload)};
}

std::optional<Buffer> Noise::read_second(const Message& message) {
  auto next = *this;
  next.remote_ = message.ephemeral;
  next.mix_ephemeral(message.ephemeral);
  if (!next.mix_shared_secret()) return std::nullopt;
  auto payload = next.decrypt_and_hash(message.sealed);
  if (payload) *this = next;
  return payload;
}

SessionKeys Noise::split() const noexcept {
  const auto outputs = hkdf(chaining_key_, {});
  return initiator_ ? SessionKeys{outputs[0], outputs[1]} : SessionKeys{outputs[1], outputs[0]};
}

void Noise::mix_hash(Bytes data) noexcept { hash_ = sha256({hash_, data}); }

void Noise::mix_key(Bytes material) noexcept {
  const auto outputs = hkdf(chaining_key_, material);
  chaining_key_ = outputs[0];
  key_ = outputs[1];
}

// With a pre-shared key, "e" feeds the key as well as the hash (section 9.2).
void Noise::mix_ephemeral(const Key& ephemeral) noexcept {
  mix_hash(ephemeral);
  mix_key(ephemeral);
}

// The one use of the ephemeral secret, which must not outlive the handshake (section 5).
bool Noise::mix_shared_secret() noexcept {
  const auto shared = x25519(secret_, remote_);
  wipe(secret_);
  if (shared) mix_key(*shared);
  return shared.has_value();
}

// Each key of this pattern seals one payload, so the nonce is always 0.
Buffer Noise::encrypt_and_hash(Bytes payload) {
  Buffer sealed(payload.size() + tag_bytes);
  encrypt(Cipher::chacha20_poly1305, key_, 0, hash_, payload, sealed);
  mix_hash(sealed);
  return sealed;
}

std::optional<Buffer> Noise::decrypt_and_hash(Bytes sealed) {
  if (sealed.size() < tag_bytes) return std::nullopt;
  Buffer payload(sealed.size() - tag_bytes);
  if (!decrypt(Cipher::chacha20_poly1305, key_, 0, hash_, sealed, payload)) return std::nullopt;
  mix_hash(sealed);
  return payload;
}

}  // namespace tactus
