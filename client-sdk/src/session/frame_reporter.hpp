#pragma once

#include <optional>
#include <utility>

#include <tactus/frame.hpp>

#include "messages/report.hpp"
#include "render/scene_source.hpp"

namespace tactus {

// Sums up a client's frames for its reports to the server.
class FrameReporter {
 public:
  void add(const Frame& frame, std::uint32_t dropped, const SceneSource& source) noexcept {
    ++report_.frames;
    if (frame.starved()) ++report_.starved_frames;
    report_.dropped_frames += dropped;
    report_.delay += (frame.delay() - report_.delay) / report_.frames;

    const auto before = stats_;
    source.fill(stats_);
    report_.rollback_depth += (stats_.rollback_depth - report_.rollback_depth) / report_.frames;
    report_.resimulated_steps += static_cast<std::uint32_t>(stats_.resimulated_steps - before.resimulated_steps);
    report_.mispredictions += static_cast<std::uint32_t>(stats_.mispredictions - before.mispredictions);
  }

  // About once a second.
  [[nodiscard]] std::optional<Report> take(TimePoint now, Duration round_trip) noexcept {
    if (now < due_.value_or(TimePoint::max())) {
      due_ = due_.value_or(now + interval);
      return std::nullopt;
    }
    due_ = now + interval;
    report_.round_trip = round_trip;
    return std::exchange(report_, {});
  }

 private:
  static constexpr Duration interval = std::chrono::seconds{1};

  Report report_;
  ClientStats stats_;  // the source's, at the latest frame
  std::optional<TimePoint> due_;
};

}  // namespace tactus
