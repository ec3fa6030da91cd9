#include "outbox/hook_runner.hpp"

#include "util/current_error.hpp"

namespace tactus {

template <class Hook, class Report>
void HookRunner::call(const Hook& hook, const Report& report, TimePoint now) const {
  try {
    if (hook) hook(report);
  } catch (...) {
    log_->write({LogLevel::error, "hook failed", {{"room", report.room}, {"error", current_error()}}}, now);
  }
}

void HookRunner::announce(const ClosedRoom& closed, TimePoint now) const {
  const bool crashed = closed.reason == Reason::room_crashed;
  LogEntry entry{crashed ? LogLevel::error : LogLevel::info,
                 crashed ? "room crashed" : "room closed",
                 {{"room", closed.room},
                  {"reason", std::string{name_of(closed.reason)}},
                  {"ticks_run", static_cast<double>(closed.ledger.run)},
                  {"ticks_lost", static_cast<double>(closed.ledger.lost)}}};
  if (!closed.error.empty() || crashed) entry.fields.push_back({"error", closed.error});
  if (!closed.recording.empty()) entry.fields.push_back({"recording", closed.recording});

  log_->write(entry, now);
  call(options_->on_room_closed, closed, now);
}

void HookRunner::announce(const Desync& desync, TimePoint now) const {
  LogEntry entry{LogLevel::warning, "desync", {{"room", desync.room}, {"player", desync.player}}};
  entry.fields.push_back({desync.part.empty() ? "tick_or_before" : "tick", static_cast<double>(desync.tick)});
  if (!desync.part.empty()) entry.fields.push_back({"part", desync.part});
  log_->write(entry, now);
  call(options_->on_desync, desync, now);
}

void HookRunner::announce(const MatchPost& post, TimePoint now) const { call(options_->on_post, post, now); }

}  // namespace tactus
