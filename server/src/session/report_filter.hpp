#pragma once

#include <utility>

#include "messages/report.hpp"
#include "telemetry/counters.hpp"

namespace tactus {

// Adds one client's reports to the metrics. A report is only that client's word, so whatever it says and however often
// it comes, it weighs no more than an honest client's could.
class ReportFilter {
 public:
  explicit ReportFilter(Rate tick_rate) noexcept : rate_{tick_rate} {}

  void begin(std::int64_t tick) noexcept { counted_at_ = sampled_at_ = tick; }

  void count(const Report& report, std::int64_t tick, Counters& counters) noexcept {
    const auto seconds = to_seconds(rate_.span_of(tick - std::exchange(counted_at_, tick)));
    credit_ = std::min(credit_ + static_cast<std::uint64_t>(seconds * max_frames_per_second), max_credit);
    const auto frames = spend(report.frames);
    counters.client_frames += frames;
    const auto starved = std::min<std::uint64_t>(report.starved_frames, frames);
    counters.client_starved_frames += starved;
    frames_ += frames;
    starved_frames_ += starved;
    counters.client_dropped_frames += spend(report.dropped_frames);

    // A frame has one rollback at most, which is no deeper than a second.
    counters.client_mispredictions += std::min<std::uint64_t>(report.mispredictions, frames);
    counters.client_resimulated_steps +=
        std::min(std::uint64_t{report.resimulated_steps}, frames * static_cast<std::uint64_t>(rate_.hertz()));

    if (rate_.span_of(tick - sampled_at_) < min_sample_interval) return;
    sampled_at_ = tick;
    if (frames > 0) counters.client_delay.observe(std::min(report.delay, max_sample));
    if (report.rollback_depth > Duration{})
      counters.client_rollback_depth.observe(std::min(report.rollback_depth, max_sample));
    if (report.round_trip > Duration{}) counters.client_round_trip.observe(std::min(report.round_trip, max_sample));
  }

  [[nodiscard]] std::uint64_t frames() const noexcept { return frames_; }
  [[nodiscard]] std::uint64_t starved_frames() const noexcept { return starved_frames_; }
  // Nothing until there are enough frames to outweigh those of the join.
  [[nodiscard]] std::optional<double> starved_share() const noexcept {
    if (frames_ < 600) return std::nullopt;
    return static_cast<double>(starved_frames_) / static_cast<double>(frames_);
  }

 private:
  static constexpr double max_frames_per_second = 1000;
  // Enough for the reports that an outage held up, which then arrive together.
  static constexpr std::uint64_t max_credit = 10'000;
  static constexpr Duration min_sample_interval = std::chrono::milliseconds{500};
  static constexpr Duration max_sample = std::chrono::milliseconds{2500};

  [[nodiscard]] std::uint64_t spend(std::uint64_t claimed) noexcept {
    const auto allowed = std::min(claimed, credit_);
    credit_ -= allowed;
    return allowed;
  }

  Rate rate_;
  std::int64_t counted_at_ = 0;
  std::int64_t sampled_at_ = 0;
  std::uint64_t credit_ = 0;
  std::uint64_t frames_ = 0;
  std::uint64_t starved_frames_ = 0;
};

}  // namespace tactus
