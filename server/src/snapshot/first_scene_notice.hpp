#pragma once

#include <optional>

#include "messages/first_scene.hpp"
#include "snapshot/snapshot_encoder.hpp"

namespace tactus {

// Tells a client how large its first scene is, so that it can wait for the whole of it. What goes before it was sent
// will never come, so a second notice ends the wait.
class FirstSceneNotice {
 public:
  // After each `begin` of the encoder, from the first. Returns whether there is more to do.
  [[nodiscard]] bool follow(const SnapshotEncoder& encoder, TimePoint now, ReliableSender& stream) {
    const bool is_first = !tick_;
    if (is_first) {
      tick_ = encoder.tick();
      deadline_ = now + longest_wait;
    }
    const auto missing = now < deadline_ ? encoder.missing_of_first_scene() : 0;
    if (is_first || missing == 0) write_first_scene(stream, {*tick_, static_cast<std::uint32_t>(missing)});
    return missing > 0;
  }

 private:
  static constexpr Duration longest_wait = std::chrono::seconds{10};

  std::optional<std::int64_t> tick_;
  TimePoint deadline_;
};

}  // namespace tactus
