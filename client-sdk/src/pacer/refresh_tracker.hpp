#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace tactus {

// Finds a display's grid of vsyncs from stamps that may be noisy and may leave some out. All times are seconds.
class RefreshTracker {
 public:
  explicit RefreshTracker(bool noisy) noexcept : noisy_{noisy} {}

  // Returns how many vsyncs have passed since the stamp before. `work` is how long the game was busy after that one: a
  // gap which that explains is no evidence of the display's rate.
  std::int64_t add(double stamp, double work) noexcept;

  // The latest.
  [[nodiscard]] double vsync() const noexcept { return vsync_; }
  // 0 until it is known.
  [[nodiscard]] double period() const noexcept { return period_; }

 private:
  [[nodiscard]] bool is_a_miss(double gap) noexcept;
  // Takes the rate of the recent gaps if the period does not fit them, and says so.
  bool relearn(double gap) noexcept;
  std::int64_t follow_exact(double stamp) noexcept;
  std::int64_t follow_noisy(double stamp, bool overran) noexcept;

  bool noisy_;
  std::optional<double> last_stamp_;
  std::array<double, 32> gaps_{};
  std::size_t gap_count_ = 0;  // in all
  std::size_t long_gaps_ = 0;  // in a row
  double noise_ = 0;           // the standard deviation of a stamp

  double vsync_ = 0;
  double period_ = 0;
  double memory_ = 0;  // how many stamps the filter rests on
  double bias_ = 0;    // its recent mean error
};

}  // namespace tactus
