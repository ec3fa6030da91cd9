#pragma once

#include <set>

#include <tactus/harness.hpp>
#include <tactus/random.hpp>

#include "witness.hpp"

namespace tactus::simulator {

// A player or a spectator who sends commands and presses, and checks every frame.
class Visitor {
 public:
  Visitor(Harness& harness, const World& world, VisitorId id, PlayerOptions options, std::uint64_t seed);
  Visitor(const Visitor&) = delete;
  Visitor& operator=(const Visitor&) = delete;
  ~Visitor() = default;

  [[nodiscard]] VisitorId id() const noexcept { return id_; }
  [[nodiscard]] HarnessPlayer& player() const noexcept { return *player_; }
  [[nodiscard]] Client& client() const noexcept { return player_->client(); }
  // As happens when its hellos are damaged on the way.
  [[nodiscard]] bool was_refused_with_a_hint() const noexcept {
    const auto reason = client().ending().reason;
    return (reason == Reason::wrong_key || reason == Reason::wrong_protocol) && client().match() == nullptr;
  }

  void ask_for_kick() const;
  void fall_silent() noexcept { talks_ = false; }
  // Once the world has stood still for a while: all that was sent has counted, and all that is there is shown.
  void check_recovery(const Witness& game) const;

 private:
  void watch(const Frame& frame, PlayerId self);
  void watch_secrets(const Frame& frame, PlayerId self);
  void forget_what_was_shown();
  void watch_events(const Frame& frame);
  void act();

  const World* world_;
  VisitorId id_;
  Random random_;
  HarnessPlayer* player_ = nullptr;
  bool talks_ = true;
  bool holds_fire_ = false;
  bool shown_as_away_ = false;
  bool lacks_a_secret_ = false;
  std::int64_t chat_sent_ = 0;
  std::set<std::string> chat_heard_;
  std::int64_t presses_ = 0;
  std::int64_t commands_ = 0;
  std::int64_t echoes_ = 0;
  bool awaits_first_echo_ = false;  // since a recovery
  std::uint64_t recoveries_ = 0;
  std::optional<std::int64_t> count_;
  std::set<std::string> unsettled_events_;
  std::set<std::string> confirmed_events_;
  double render_tick_ = 0;

  struct Shown {
    EntityId id;
    std::int64_t moment = 0;
    double position = 0;
  };
  std::vector<Shown> shown_;
};

}  // namespace tactus::simulator
