#pragma once

#include <algorithm>
#include <array>

#include <tactus/time.hpp>

namespace tactus {

// Says when in the step a new room ticks. A thread that has slept wakes to cold caches, which costs as much as a few
// rooms. So rooms tick back to back, each due about when those before it are done, with no sleep between them.
class PhaseSchedule {
 public:
  static constexpr std::size_t group_count = 16;

  explicit PhaseSchedule(Duration slot) noexcept : slot_{slot} {}

  void add(std::size_t group, Duration tick_cost) noexcept { work_[group] += tick_cost; }

  // The first group that is done before the next is due; on a thread that has none, the one with the least to do.
  [[nodiscard]] std::size_t group_with_time() const noexcept {
    Duration done{};
    for (std::size_t group = 0; group < group_count; ++group) {
      done = std::max(done, start_of(group)) + work_[group];
      if (done < start_of(group + 1)) return group;
    }
    return static_cast<std::size_t>(std::ranges::min_element(work_) - work_.begin());
  }

  [[nodiscard]] Duration start_of(std::size_t group) const noexcept {
    return slot_ * static_cast<std::int64_t>(group) / std::int64_t{group_count};
  }

 private:
  Duration slot_;
  std::array<Duration, group_count> work_{};
};

}  // namespace tactus
