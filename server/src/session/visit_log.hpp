#pragma once

#include "session/client_connection.hpp"
#include "session/report_filter.hpp"

namespace tactus {

// What operators learn of one player's or spectator's visit: its log entries, and its part in the metrics.
class VisitLog {
 public:
  // Both must outlive it.
  VisitLog(ShardContext& context, const ClientConnection& connection, const Claims& claims) noexcept;

  // All ticks are the room's.
  void enter(std::string_view room, std::int64_t tick) noexcept;
  void joined(PlayerId seat, std::int64_t tick);
  void report(const Report& report, std::int64_t tick) noexcept { reports_.count(report, tick, context_->counters); }
  void away(std::int64_t tick);
  void resumed(std::int64_t tick);
  // One who was away has been counted as a disconnect already.
  void ended(const Goodbye& goodbye, bool was_away, std::int64_t tick);

  [[nodiscard]] std::string_view name() const noexcept { return name_.view(); }

 private:
  void note(VisitNote::Kind kind, std::int64_t tick, const Goodbye& goodbye = {}) const;

  ShardContext* context_;
  const ClientConnection* connection_;
  FixedName room_;
  FixedName name_;
  std::optional<PlayerId> seat_;
  ReportFilter reports_;
  std::int64_t entered_at_ = 0;
};

}  // namespace tactus
