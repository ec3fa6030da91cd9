#pragma once

#include <memory>
#include <optional>

#include "fixed_step.hpp"
#include "roster.hpp"
#include "scene_log.hpp"

namespace tactus {

// One match: its game, its players and its place in time. A tick is `claim`, `step`, `publish` and `send`, which are
// apart so that the caller can time them. Those that run the game let its exceptions through.
class Room {
 public:
  Room(ShardContext& context, Departures& departures, std::string name, std::unique_ptr<Game> game, TimePoint origin);

  void admit(std::unique_ptr<Seat> seat, const Claims& claims) { roster_.admit(std::move(seat), claims, frame_.tick); }

  [[nodiscard]] std::optional<Claim> claim(TimePoint now) noexcept { return loop_.claim(now); }
  void step(const Claim& claim);
  // `now` is when the step ended.
  void publish(TimePoint now);
  void send(TimePoint now);
  void idle(Duration available) { game_->idle(available); }

  // Why the room should close now, if it should.
  [[nodiscard]] std::optional<Goodbye> ending() const;
  void dismiss_players(const Goodbye& goodbye) { roster_.dismiss_all(goodbye); }

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const Roster& roster() const noexcept { return roster_; }
  [[nodiscard]] const FixedStep& loop() const noexcept { return loop_; }
  [[nodiscard]] std::int64_t tick() const noexcept { return frame_.tick; }

 private:
  [[nodiscard]] bool snapshot_is_due() const noexcept;

  ShardContext* context_;
  std::string name_;
  std::unique_ptr<Game> game_;
  FixedStep loop_;
  Roster roster_;
  InputFrame frame_;
  StepOutput output_;
  Scene scene_;
  SceneLog scenes_;
  SkippedTime skipped_;
  bool was_behind_ = false;
};

}  // namespace tactus
