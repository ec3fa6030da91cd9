#pragma once

#include "session/client_connection.hpp"
#include "session/report_filter.hpp"
#include "telemetry/player_status.hpp"

namespace tactus {

// What operators learn of one player's or spectator's visit: its log entries, and its part in the metrics.
class VisitLog {
 public:
  // Both must outlive it.
  VisitLog(ShardContext& context, const ClientConnection& connection, const Claims& claims) noexcept;

  void move_to(ShardContext& context) noexcept { context_ = &context; }

  // All ticks are the room's.
  void enter(std::string_view room, std::int64_t tick) noexcept;
  void joined(PlayerId seat, std::int64_t tick);
  void report(const Report& report, std::int64_t tick) noexcept { reports_.count(report, tick, context_->counters); }
  void away(std::int64_t tick);
  void resumed(std::int64_t tick);
  // The seat has come from another server, and then its client has.
  void inherited(PlayerId seat) noexcept { seat_ = seat; }
  void followed(std::int64_t tick) const { note(VisitNote::Kind::followed, tick); }
  // One who was away has been counted as a disconnect already.
  void ended(const Goodbye& goodbye, bool was_away, std::int64_t tick);

  // All but the state.
  [[nodiscard]] PlayerStatus take_status(std::int64_t tick, TimePoint now) noexcept;
  [[nodiscard]] std::string_view name() const noexcept { return name_.view(); }

 private:
  // What a total has lately gained. Older gains count for less and less.
  struct RecentGain {
    double follow(double now_at, double weight_of_past) noexcept {
      // A resume starts a connection's totals anew.
      return gain = weight_of_past * gain + std::max(now_at - std::exchange(total, now_at), 0.0);
    }

    double total = 0;
    double gain = 0;
  };

  void note(VisitNote::Kind kind, std::int64_t tick, const Goodbye& goodbye = {}) const;

  ShardContext* context_;
  const ClientConnection* connection_;
  FixedName room_;
  FixedName name_;
  std::optional<PlayerId> seat_;
  ReportFilter reports_;
  std::int64_t entered_at_ = 0;
  std::optional<TimePoint> status_taken_at_;
  RecentGain seconds_, packets_, acked_, bytes_, frames_, starved_frames_;
};

}  // namespace tactus
