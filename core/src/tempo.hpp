#pragma once

namespace tactus {

inline constexpr double min_game_speed = 0.01;
inline constexpr double max_game_speed = 100;

// How fast a game has said that its time goes.
struct Tempo {
  // Seconds of the game's for each second of ticks.
  [[nodiscard]] double factor() const noexcept { return paused ? 0 : speed; }
  bool operator==(const Tempo&) const = default;

  bool paused = false;
  double speed = 1;
};

[[nodiscard]] constexpr bool is_game_speed(double speed) noexcept {
  return speed >= min_game_speed && speed <= max_game_speed;
}

}  // namespace tactus
