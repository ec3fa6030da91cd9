#pragma once

#include <tactus/game.hpp>

#include "script.hpp"

namespace tactus::testing {

// Adds up its seconds. It obeys the commands "pause", "go", "fast", "end", "throw" and "job", echoes every command, and
// pauses while a player is away.
class Stopwatch final : public Game {
 public:
  static constexpr std::string_view name = "stopwatch";
  static Schema schema() { return Script::schema(); }
  static std::vector<GameFeature> features() { return {GameFeature::pause, GameFeature::speed}; }
  static std::string work(std::string_view request) { return std::string{request} + " done"; }

  explicit Stopwatch(const RoomSetup& /*setup*/) {}

  void step(Tick& tick) override {
    number = tick.number();
    seconds += tick.seconds();
    paused_steps += tick.paused() ? 1 : 0;
    for (const auto& input : tick.inputs()) presses += input.presses[0];
    for (const auto& join : tick.joins()) {
      if (join.name == "unwanted") tick.kick(join.player, "not you");
    }
    for (const auto& result : tick.job_results()) tick.emit_verified(result.data);
    if (!tick.away().empty()) tick.set_paused(true);
    if (!tick.back().empty() || !tick.leaves().empty()) tick.set_paused(false);
    for (const auto& [player, data] : tick.commands()) {
      tick.emit(data);
      if (data == "pause" || data == "go") tick.set_paused(data == "pause");
      if (data == "fast") tick.set_speed(4);
      if (data == "end") tick.end_match("over");
      if (data == "throw") throw std::runtime_error{"as asked"};
      if (data == "job") tick.start_job(1, "job");
    }
  }

  void publish(Scene& scene) const override {
    scene.edit_room().set(clock_field, seconds);
    scene.add(0, {0}, {.owner = 0, .hidden = true}).set(level, static_cast<double>(presses));
  }

  void save(Writer& out) const override {
    out.part("all");
    out.write(number, seconds, paused_steps, presses);
  }
  void load(Reader& in) override {
    in.part("all");
    in.read(number, seconds, paused_steps, presses);
  }

  std::int64_t number = 0;
  double seconds = 0;
  std::int64_t paused_steps = 0;
  std::int64_t presses = 0;
};

}  // namespace tactus::testing
