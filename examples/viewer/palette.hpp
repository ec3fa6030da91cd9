#pragma once

#include <array>

#include <tactus/input.hpp>

#include "canvas.hpp"

namespace viewer::palette {

inline constexpr Colour backdrop{13, 17, 23};
inline constexpr Colour ground{22, 28, 38};
inline constexpr Colour panel{18, 23, 31};
inline constexpr Colour grid{36, 45, 59};
inline constexpr Colour dim{125, 138, 156};
inline constexpr Colour ink{222, 229, 238};
inline constexpr Colour own{80, 250, 160};
inline constexpr Colour tracer{255, 226, 130};
inline constexpr Colour delay{90, 170, 255};
inline constexpr Colour round_trip{255, 190, 80};
inline constexpr Colour lost{240, 110, 200};
inline constexpr Colour rollback{140, 230, 120};
inline constexpr Colour alarm{255, 0, 0};

[[nodiscard]] inline Colour of_player(tactus::PlayerId player, tactus::PlayerId own_player) noexcept {
  constexpr auto others = std::to_array<Colour>({{255, 123, 114},
                                                 {121, 192, 255},
                                                 {210, 168, 255},
                                                 {255, 166, 87},
                                                 {247, 120, 186},
                                                 {227, 210, 90},
                                                 {86, 212, 221}});
  return player == own_player ? own : others[player % others.size()];
}

[[nodiscard]] inline Colour of_kind(std::size_t kind) noexcept {
  constexpr auto kinds = std::to_array<Colour>({{150, 160, 175}, {96, 112, 138}, {66, 76, 92}, {128, 112, 96}});
  return kinds[kind % kinds.size()];
}

}  // namespace viewer::palette
