#pragma once

#include <algorithm>
#include <cstdint>

#include <tactus/time.hpp>

#include "util/ring.hpp"

namespace tactus {

// The share of one direction's packets that was lost in about the last five seconds.
class LossMeter {
 public:
  // Both counts are from the start of the connection. The second falls when a packet turns up late.
  void follow(TimePoint now, std::int64_t packets, std::int64_t missing) {
    latest_ = {now, packets, missing};
    if (!marks_.empty() && now - marks_.back().time < std::chrono::seconds{1}) return;
    if (marks_.size() == max_marks) marks_.pop_front();
    marks_.push_back(latest_);
  }

  [[nodiscard]] double loss() const noexcept {
    if (marks_.empty() || latest_.packets <= marks_.front().packets) return 0;
    const auto missing = static_cast<double>(latest_.missing - marks_.front().missing);
    return std::clamp(missing / static_cast<double>(latest_.packets - marks_.front().packets), 0.0, 1.0);
  }

 private:
  static constexpr std::size_t max_marks = 6;

  struct Mark {
    TimePoint time;
    std::int64_t packets = 0;
    std::int64_t missing = 0;
  };

  Ring<Mark> marks_;
  Mark latest_;
};

}  // namespace tactus
