#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace tactus {

// How long frames would have starved with each offset, from the least one up. All times are seconds.
class StarvationCurve {
 public:
  // No bearable delay covers more, so whatever lies beyond is an outage.
  static constexpr double width = 0.8;

  explicit StarvationCurve(double least_offset) noexcept : least_{least_offset} {}

  // The newest state's age grew through this range, until a newer one came.
  void add(double from, double to) noexcept {
    add_edge(to, 1);
    add_edge(from, -1);
  }

  // The offset that minimises itself plus the starved time at this price.
  [[nodiscard]] double cheapest(double price) const noexcept {
    double best = 0;
    double least_cost = HUGE_VAL;
    walk([&](double above_least, double starved, double /*slope*/) {
      if (const auto cost = above_least + price * starved; cost <= least_cost) {
        least_cost = cost;
        best = above_least;
      }
      return true;
    });
    return least_ + best;
  }

  // The least offset that starves for no longer than this.
  [[nodiscard]] double least_within(double allowed) const noexcept {
    double found = 0;
    walk([&](double above_least, double starved, double slope) {
      if (starved > allowed) found = above_least + std::min((starved - allowed) / std::max(slope, 1.0), step);
      return starved <= allowed;
    });
    return least_ + found;
  }

 private:
  static constexpr std::size_t bin_count = 800;
  static constexpr double step = width / bin_count;

  // The ends of ranges that lie in one step, less their beginnings.
  struct Bin {
    double count = 0;
    double sum = 0;
  };

  void add_edge(double offset, double sign) noexcept {
    if (offset <= least_) return;
    const auto above_least = std::min(offset - least_, width);
    const auto index = static_cast<std::size_t>(above_least / step);
    used_bins_ = std::max(used_bins_, std::min(index + 2, bins_.size()));
    auto& bin = bins_[index];
    bin.count += sign;
    bin.sum += sign * above_least;
  }

  // From the top down, while the visitor returns true.
  template <class Visit>
  void walk(Visit visit) const noexcept {
    Bin above;
    for (auto index = used_bins_; index-- > 0;) {
      above = {above.count + bins_[index].count, above.sum + bins_[index].sum};
      const auto above_least = static_cast<double>(index) * step;
      if (!visit(above_least, above.sum - above.count * above_least, above.count)) return;
    }
  }

  double least_;
  std::array<Bin, bin_count + 1> bins_{};
  std::size_t used_bins_ = 1;  // with an empty one on top
};

}  // namespace tactus
