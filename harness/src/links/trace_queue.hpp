#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include <tactus/time.hpp>

#include "transport/packet.hpp"

namespace tactus {

// The queue of one direction of a recorded link. Datagrams share a chance, and one may span several.
class TraceQueue {
 public:
  using Chances = std::shared_ptr<const std::vector<std::uint32_t>>;

  // The chances are milliseconds from the start, in order, and the last is above 0.
  TraceQueue(Chances chances, TimePoint began) noexcept : chances_{std::move(chances)}, start_{began} {}

  [[nodiscard]] bool plays(const Chances& chances) const noexcept { return chances_ == chances; }

  // When the last byte of a datagram leaves.
  [[nodiscard]] TimePoint departure(TimePoint entered, std::size_t datagram_bytes) noexcept {
    if (time_of(next_) < entered) skip_to(entered);
    used_bytes_ += datagram_bytes + udp_header_bytes;
    for (; used_bytes_ > chance_bytes; used_bytes_ -= chance_bytes) ++next_;
    return time_of(next_);
  }

 private:
  static constexpr std::size_t chance_bytes = 1500;
  // Nothing that waits for longer matters, and the time could overflow.
  static constexpr std::int64_t latest_ms = std::int64_t{1} << 40U;

  [[nodiscard]] TimePoint time_of(std::int64_t chance) const noexcept {
    const auto& all = *chances_;
    const auto ms = chance / std::ssize(all) * all.back() + all[static_cast<std::size_t>(chance % std::ssize(all))];
    return start_ + std::chrono::milliseconds{std::min(ms, latest_ms)};
  }

  void skip_to(TimePoint time) noexcept {
    const auto& all = *chances_;
    const auto ms = std::chrono::ceil<std::chrono::milliseconds>(time - start_).count();
    const auto rounds = (ms - 1) / all.back();
    next_ = rounds * std::ssize(all) + (std::ranges::lower_bound(all, ms - rounds * all.back()) - all.begin());
    used_bytes_ = 0;
  }

  Chances chances_;
  TimePoint start_;
  std::int64_t next_ = 0;  // the first chance that is not used up, counted through all repeats
  std::size_t used_bytes_ = 0;
};

}  // namespace tactus
