#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <tactus/chat.hpp>
#include <tactus/message.hpp>
#include <tactus/scene.hpp>
#include <tactus/time.hpp>

namespace tactus {

class ChangeTracker;

// What a game's `predict` has played, such as a muzzle flash.
struct Effect {
  // Nothing unless it was played as this type.
  template <detail::Named T>
  [[nodiscard]] std::optional<T> as() const {
    return from_bytes<T>(data);
  }

  std::string_view name;
  std::int64_t number = 0;
  std::string_view data;
};

// An entity that has gone from the frames.
struct Despawned {
  EntityId id;
  std::size_t kind = 0;
};

// What to draw for one present time. It and all that it refers to last until the client's next `frame`.
// Until the client is playing, the scene has no entities, players or fields. Once a match has ended, it is the last.
class Frame {
 public:
  [[nodiscard]] const Scene& scene() const noexcept { return *scene_; }
  // In order of index.
  [[nodiscard]] std::span<const Entity> entities() const noexcept { return scene_->entities(); }
  [[nodiscard]] const Record& room() const noexcept { return scene_->room(); }
  [[nodiscard]] std::span<const Player> players() const noexcept { return scene_->players(); }
  // The first entity that this client's player owns, or null.
  [[nodiscard]] const Entity* own_entity() const noexcept { return own_entity_; }

  // What differs from the last frame that was asked for any of the three, in order of index. In the first, every entity
  // has spawned. One that has changed has another owner, count of teleports, or value in a field.
  [[nodiscard]] std::span<const Entity* const> spawned() const;
  [[nodiscard]] std::span<const Entity* const> changed() const;
  [[nodiscard]] std::span<const Despawned> despawned() const;

  // Those whose tick the render time has reached. Each is in one frame only; when the client closes, all that are left.
  [[nodiscard]] std::span<const Event> events() const noexcept { return events_; }

  // With rollback, `events` has each event as soon as it is predicted, and a later frame lists it in one of these two.
  // An event that was not predicted is confirmed in the frame that shows it.
  [[nodiscard]] std::span<const Event> confirmed_events() const noexcept { return confirmed_events_; }
  [[nodiscard]] std::span<const Event> cancelled_events() const noexcept { return cancelled_events_; }

  // Those that `predict` has played for the first time. Each is in one frame only.
  [[nodiscard]] std::span<const Effect> effects() const noexcept { return effects_; }

  // What players have said since the last frame, this one too, as the server passed it on.
  [[nodiscard]] std::span<const ChatMessage> chat() const noexcept { return chat_; }

  // The game time that is shown. It goes back only when the server recovers from a crash, which ClientStats counts.
  [[nodiscard]] double render_tick() const noexcept { return render_tick_; }
  [[nodiscard]] std::int64_t newest_tick() const noexcept { return newest_tick_; }
  // The newest that the server has vouched for. Only with rollback is it less than the newest.
  [[nodiscard]] std::int64_t verified_tick() const noexcept { return verified_tick_; }
  // The render time has reached the newest state, so motion is held, or extrapolated, until more arrives.
  [[nodiscard]] bool starved() const noexcept { return !paused_ && render_tick_ >= static_cast<double>(newest_tick_); }
  // The render time has reached a pause of the game's.
  [[nodiscard]] bool paused() const noexcept { return paused_; }
  // How far the render time is behind the server at the call, besides the mean one-way latency. With rollback it is
  // ahead, and this is negative.
  [[nodiscard]] Duration delay() const noexcept { return delay_; }
  // The game's seconds a second, for animation and sound to follow. It is the speed that the game has set, 0 in a
  // pause, and less while the server is overloaded.
  [[nodiscard]] double speed() const noexcept { return speed_; }

 private:
  friend class ChangeTracker;
  friend class View;
  explicit Frame(const Scene& scene) noexcept : scene_{&scene} {}

  const Scene* scene_;
  const Entity* own_entity_ = nullptr;
  std::span<const Event> events_;
  std::span<const Event> confirmed_events_;
  std::span<const Event> cancelled_events_;
  double render_tick_ = 0;
  std::int64_t verified_tick_ = 0;
  bool paused_ = false;
  std::int64_t newest_tick_ = 0;
  Duration delay_{};
  double speed_ = 1;
  std::span<const Effect> effects_;
  std::span<const ChatMessage> chat_;
  ChangeTracker* changes_ = nullptr;
};

}  // namespace tactus
