#pragma once

#include <array>
#include <bitset>
#include <numeric>
#include <vector>

#include <tactus/input.hpp>

#include "input_frame.hpp"
#include "snapshot/record_format.hpp"
#include "util/bits.hpp"
#include "util/ring.hpp"

namespace tactus {

// How often each button has gone down in all. They wrap.
using PressCounters = std::array<std::uint16_t, max_buttons>;

[[nodiscard]] inline std::uint16_t total_of(const PressCounters& presses) noexcept {
  return static_cast<std::uint16_t>(std::accumulate(presses.begin(), presses.end(), 0U));
}

// How many of a counter's presses a step can be given, after those that were.
[[nodiscard]] inline int presses_owed(std::uint16_t made, std::uint16_t given) noexcept {
  return std::clamp<int>(static_cast<std::int16_t>(made - given), 0, UINT8_MAX);
}

// How many more presses a player's total may grow by, if it is to stay within another. Both wrap.
[[nodiscard]] inline int presses_until(std::uint16_t total, const PressCounters& given) noexcept {
  return std::max<int>(static_cast<std::int16_t>(total - total_of(given)), 0);
}

inline constexpr int any_number_of_presses = max_buttons * UINT8_MAX;

// The controls, quantised. Counting presses, instead of sending each, is what lets them survive any loss.
struct InputState {
  static auto members(auto& self) { return std::tie(self.axes, self.held, self.presses, self.view_lag, self.drawn); }

  std::array<Word, max_axes> axes{};
  std::bitset<max_buttons> held;
  PressCounters presses{};
  Word view_lag = 0;  // before the tick that the state is for
  DrawnTicks drawn;   // with a press

  bool operator==(const InputState&) const = default;
};

struct InputChange {
  static auto members(auto& self) { return std::tie(self.tick, self.state); }

  std::int64_t tick = 0;
  InputState state;
};

inline constexpr std::size_t max_changes_per_packet = 32;

// The input part of a client's packet.
struct InputBlock {
  std::int64_t stamp = 0;  // the last change holds through this tick
  // The buttons whose counters are sent. The server already has the others'.
  std::bitset<max_buttons> counted;
  bool with_drawn_ticks = false;                      // as negotiated: set it before a read too
  Ring<InputChange> changes{max_changes_per_packet};  // at least one, oldest first, none after the stamp
};

class InputFormat {
 public:
  explicit InputFormat(const Schema& schema);

  [[nodiscard]] InputState quantise(const Input& input, const PressCounters& presses) const noexcept;
  // Whether a client could have sent it.
  [[nodiscard]] bool holds(const InputState& state) const noexcept;
  // Without the counters of buttons that the schema lacks.
  [[nodiscard]] PressCounters declared(const PressCounters& presses) const noexcept;
  // Scalars at zero and no button down. Angles and integers are positions, not efforts, so they stay.
  [[nodiscard]] InputState released(InputState state) const noexcept;
  // Rounds it, and keeps it within the schema's max_rewind.
  [[nodiscard]] Word quantise_lag(Duration view_lag) const noexcept;
  [[nodiscard]] static Duration lag_value(Word word) noexcept { return word * lag_unit; }
  // 1 if the game does not rewind, so that a view lag takes no bits.
  [[nodiscard]] Word lag_levels() const noexcept { return lag_levels_; }
  [[nodiscard]] bool rewinds() const noexcept { return lag_levels_ > 1; }

  [[nodiscard]] std::array<double, max_axes> axis_values(const InputState& state) const noexcept;
  // The state, but with each peak axis of the other that is further from 0.
  [[nodiscard]] InputState with_peaks_of(InputState state, const InputState& other) const noexcept;
  [[nodiscard]] bool has_peak_axes() const noexcept { return peaks_.any(); }
  [[nodiscard]] Duration max_press_age(std::size_t button) const noexcept { return max_press_ages_[button]; }

  // What a step is given of a state. Its presses are those beyond the `given` ones, to which it adds them. If they are
  // too many, the rest wait, and their buttons do not go down yet.
  [[nodiscard]] PlayerInput input_of(PlayerId player, const InputState& state, PressCounters& given,
                                     int most_presses = any_number_of_presses) const noexcept;
  [[nodiscard]] const std::vector<NumberFormat>& axes() const noexcept { return axes_; }
  [[nodiscard]] std::size_t button_count() const noexcept { return button_count_; }

  // Leaves out the oldest changes if all would not fit.
  void write(BitWriter& out, const InputBlock& block) const noexcept;
  void read(BitReader& in, std::int64_t near_tick, const PressCounters& known, InputBlock& block) const;

 private:
  static constexpr Duration lag_unit = std::chrono::microseconds{500};

  void write_from(BitWriter& out, const InputBlock& block, std::size_t first) const noexcept;

  std::vector<NumberFormat> axes_;
  std::bitset<max_axes> scalars_;
  std::bitset<max_axes> peaks_;
  std::vector<Duration> max_press_ages_;
  unsigned button_count_;
  Word lag_levels_;
};

}  // namespace tactus
