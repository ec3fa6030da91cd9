#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tactus {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;
using TimePoint = std::chrono::time_point<Clock, Duration>;

[[nodiscard]] constexpr double to_seconds(Duration span) noexcept {
  return std::chrono::duration<double>{span}.count();
}

[[nodiscard]] constexpr Duration from_seconds(double seconds) noexcept {
  return std::chrono::round<Duration>(std::chrono::duration<double>{seconds});
}

// A frequency from 1 to 1,000 a second, kept as an exact fraction.
class Rate {
 public:
  // Throws std::invalid_argument if the fraction is out of range, or if its reduced terms multiply to over 9e9.
  explicit Rate(std::int64_t slots, std::int64_t seconds = 1);

  // Reads "60", "59.94" or "60000/1001".
  [[nodiscard]] static std::optional<Rate> parse(std::string_view text) noexcept;

  // How many whole slots fit in a span that is not negative.
  [[nodiscard]] std::int64_t slots_in(Duration span) const noexcept;
  // The shortest span that holds this many slots: slots_in(span_of(n)) == n.
  [[nodiscard]] Duration span_of(std::int64_t slots) const noexcept;

  [[nodiscard]] double hertz() const noexcept { return static_cast<double>(slots_) / static_cast<double>(seconds_); }
  [[nodiscard]] std::int64_t numerator() const noexcept { return slots_; }
  [[nodiscard]] std::int64_t denominator() const noexcept { return seconds_; }

  bool operator==(const Rate&) const = default;

 private:
  std::int64_t slots_;
  std::int64_t seconds_;
};

// Where every slot of a room went: due == run + lost + paused + pending, always.
struct Ledger {
  std::int64_t due = 0;
  std::int64_t run = 0;
  std::int64_t lost = 0;     // dropped because the backlog passed the catch-up limit
  std::int64_t paused = 0;   // forgiven by the game
  std::int64_t pending = 0;  // due, and still to run
};

}  // namespace tactus
