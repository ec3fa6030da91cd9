#pragma once

#include <optional>

#include "crypto/primitives.hpp"

namespace tactus {

struct SessionKeys {
  Key send{};
  Key receive{};
};

// Noise_NNpsk0_25519_ChaChaPoly_SHA256, revision 34:
//
//   -> psk, e
//   <- e, ee
//
// A failed read leaves the state as it was, so a forged message cannot spoil a handshake.
class Noise {
 public:
  struct Message {
    Key ephemeral{};
    Buffer sealed;
  };

  Noise(Bytes prologue, const Key& psk) noexcept;

  // The initiator's two steps.
  [[nodiscard]] Message write_first(const Key& secret, Bytes payload);
  [[nodiscard]] std::optional<Buffer> read_second(const Message& message);

  // The responder's two steps. Writing fails if the initiator's key has low order.
  [[nodiscard]] std::optional<Buffer> read_first(const Message& message);
  [[nodiscard]] std::optional<Message> write_second(const Key& secret, Bytes payload);

  // Both are meaningful once the second message has passed.
  [[nodiscard]] SessionKeys split() const noexcept;
  [[nodiscard]] const Key& handshake_hash() const noexcept { return hash_; }

 private:
  void mix_hash(Bytes data) noexcept;
  void mix_key(Bytes material) noexcept;
  void mix_ephemeral(const Key& ephemeral) noexcept;
  [[nodiscard]] bool mix_shared_secret() noexcept;
  [[nodiscard]] Buffer encrypt_and_hash(Bytes payload);
  [[nodiscard]] std::optional<Buffer> decrypt_and_hash(Bytes sealed);

  Key hash_;
  Key chaining_key_;
  Key key_{};
  Key secret_{};
  Key remote_{};
  bool initiator_ = false;
};

}  // namespace tactus
