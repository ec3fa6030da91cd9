#pragma once

#include <cstdint>
#include <string>

#include <tactus/game.hpp>

namespace tactus {

// All that has been added to protocol 1. The value is the feature's bit on the wire and in recordings, so none is ever
// reused. docs/protocol.md says how they are negotiated.
enum class Feature : std::uint8_t {
  rewind_generations = 0,
  pause = 1,
  speed = 2,
  timed_commands = 3,
  state_pieces = 4,
  one_way_delay = 5,
  first_scene = 6,
  drawn_ticks = 7,
  backend_messages = 8,
  recovery_notice = 9,
  hand_over = 10,
  field_types = 11,
  owner_only_fields = 12,
  unreliable_events = 13,
  chat = 14,
  compact_rewind = 15,
};

// A set of them. It keeps bits that this release does not know.
struct Features {
  [[nodiscard]] constexpr bool has(Feature feature) const noexcept {
    return (bits & Features{}.with(feature).bits) != 0;
  }
  [[nodiscard]] constexpr bool empty() const noexcept { return bits == 0; }
  [[nodiscard]] constexpr Features with(Feature feature) const noexcept {
    return {bits | std::uint64_t{1} << static_cast<unsigned>(feature)};
  }
  [[nodiscard]] constexpr Features without(Features others) const noexcept { return {bits & ~others.bits}; }
  [[nodiscard]] constexpr Features shared_with(Features others) const noexcept { return {bits & others.bits}; }
  bool operator==(const Features&) const = default;

  std::uint64_t bits = 0;
};

[[nodiscard]] Features supported_features() noexcept;

// Throws std::invalid_argument for a value that is no GameFeature.
[[nodiscard]] Features features_declared_by(const GameType& game);

// What a client must have, in either mode, to read the scenes of a game with this schema.
[[nodiscard]] Features features_needed_by(const Schema& schema);

// "a, b", with the number of each bit that has no name here.
[[nodiscard]] std::string feature_names(Features features);

}  // namespace tactus
