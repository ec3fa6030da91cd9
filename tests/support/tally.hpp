#pragma once

#include <algorithm>

#include <tactus/game.hpp>

#include "script.hpp"

namespace tactus::testing {

// A small deterministic game whose state depends on every detail of every frame. Commands come back to everybody as
// events, but for "kick" and "end".
class Tally final : public Game {
 public:
  static constexpr std::string_view name = "tally";
  static Schema schema() { return Script::schema(); }
  static std::vector<GameOption> options() {
    return {GameOption::integer("ballast", 0, 0, 1'000'000, "Random words in the state")};
  }

  explicit Tally(const RoomSetup& setup) : ballast(static_cast<std::size_t>(setup.options.integer("ballast"))) {}

  void step(Tick& tick) override {
    if (number == 0) std::ranges::generate(ballast, [this] { return sum = Random{sum}.next(); });
    number = tick.number();
    if (tick.backlog() == 0) ++unhurried_steps;
    for (const auto& join : tick.joins()) {
      mix(join.player, join.name);
      mix(join.player, join.claims);
      tick.emit_to(join.player, "welcome");
    }
    for (const auto& leave : tick.leaves())
      log.push_back(std::to_string(number) + " leave " + std::to_string(leave.player));
    for (const auto player : tick.away()) mix(player, "away");
    for (const auto player : tick.back()) mix(player, "back");
    for (const auto& input : tick.inputs()) {
      mix(std::bit_cast<std::uint64_t>(input.axes[forward] + input.axes[aim]) + input.held.to_ullong() +
          input.presses[0]);
    }
    for (const auto& command : tick.commands()) {
      mix(command.player, command.data);
      tick.emit(command.data);
      if (command.data.starts_with("log")) log.push_back(std::to_string(number) + " " + std::string{command.data});
      if (command.data == "kick") tick.kick(command.player, "asked for it");
      if (command.data == "end") tick.end_match("over");
    }
  }

  void publish(Scene& scene) const override {
    scene.edit_room().set(clock_field, static_cast<double>(number));
    // It moves for a second, rests for a second, and is replaced every fourth.
    const auto moved = number / 120 % 2 * 60 + std::min<std::int64_t>(number % 120, 60);
    scene.add(0, {0, static_cast<std::uint32_t>(number / 240)}).set(position, static_cast<double>(moved));
  }

  void save(Writer& out) const override {
    out.part("history");
    out.write(number, unhurried_steps, log, ballast);
    out.part("sum");
    out.write(sum);
  }

  void load(Reader& in) override {
    in.part("history");
    in.read(number, unhurried_steps, log, ballast);
    in.part("sum");
    in.read(sum);
  }

  std::int64_t number = 0;
  std::int64_t unhurried_steps = 0;
  std::vector<std::string> log;
  std::vector<std::uint64_t> ballast;
  std::uint64_t sum = 0;

 private:
  void mix(std::uint64_t value, std::string_view text = {}) {
    sum = Random{sum + value}.next();
    for (const char letter : text) sum = sum * 31 + static_cast<unsigned char>(letter);
  }
};

}  // namespace tactus::testing
