#pragma once

#include <array>
#include <string_view>
#include <vector>

#include <tactus/harness.hpp>

#include "bots/smoothness.hpp"

// Runs in virtual time that measure what players see. The benchmark prints them at full length, and tests run them
// short.
namespace tactus::testing {

struct Screen {
  std::string_view name;
  double hertz = 60;
  DisplayQuirks quirks;

  [[nodiscard]] bool is_variable() const noexcept { return quirks.slowest_hz > 0; }
};

// All but the variable one go through a frame pacer, with real vsync stamps.
[[nodiscard]] std::vector<Screen> nine_screens();
[[nodiscard]] std::vector<Screen> fixed_screens(Duration stamp_noise);

// One player a screen, all in one room.
struct Drill {
  GameType game;
  Mode mode = Mode::snapshot;
  Link link;
  std::vector<Screen> screens;
  std::uint64_t seed = 1;
};

// Each result is in the order of the screens.
[[nodiscard]] std::vector<Smoothness> measure_smoothness(const Drill& drill, Duration length);

struct Recovery {
  // From the first frame after the first packet, to the last of the next 100 ms whose judder is over 0.5%.
  int uneven_frames = 0;
  // 5 s after the stall, against just before it. Each is a mean over 250 ms.
  double delay_change_seconds = 0;
};
[[nodiscard]] std::vector<Recovery> measure_stall(const Drill& drill, Duration stall);

// How far each frame's speed is from the server's, as a share of it, from `skipped` after the overload begins.
[[nodiscard]] std::vector<Quantiles> measure_overload(const Drill& drill, Duration step_cost, Duration length,
                                                      Duration skipped = {});

// In arena: starts from rest again and again. The least share of a whole frame's move that the next frame showed.
[[nodiscard]] double measure_response(const Link& link, const Screen& screen, int starts);

struct Shots {
  int fired = 0;
  int hit = 0;
};
// In arena: a running player aims at the middle of a running target, as both are drawn.
[[nodiscard]] Shots measure_shots(const GameType& arena, const Link& link, const Screen& screen, int count);

}  // namespace tactus::testing
