#include "session/visit_log.hpp"

namespace tactus {

VisitLog::VisitLog(ShardContext& context, const ClientConnection& connection, const Claims& claims) noexcept
    : context_{&context},
      connection_{&connection},
      room_{claims.room},
      name_{claims.subject},
      reports_{context.settings.options.tick_rate} {}

void VisitLog::enter(std::string_view room, std::int64_t tick) noexcept {
  room_ = FixedName{room};
  entered_at_ = tick;
  reports_.begin(tick);
}

void VisitLog::joined(PlayerId seat, std::int64_t tick) {
  seat_ = seat;
  note(VisitNote::Kind::joined, tick);
}

void VisitLog::away(std::int64_t tick) {
  ++context_->counters.disconnects[index_of(Reason::timed_out)];
  note(VisitNote::Kind::away, tick);
}

void VisitLog::resumed(std::int64_t tick) {
  ++context_->counters.resumes;
  note(VisitNote::Kind::resumed, tick);
}

void VisitLog::ended(const Goodbye& goodbye, bool was_away, std::int64_t tick) {
  const bool refused = is_refusal(goodbye.reason) || (goodbye.reason == Reason::room_crashed && !seat_);
  auto& counts = refused ? context_->counters.socket.refusals : context_->counters.disconnects;
  if (!was_away) ++counts[index_of(goodbye.reason)];
  note(refused ? VisitNote::Kind::refused : VisitNote::Kind::left, tick, goodbye);
}

void VisitLog::note(VisitNote::Kind kind, std::int64_t tick, const Goodbye& goodbye) const {
  const auto& sent = connection_->sent();
  const auto [covered, acked, bytes] = sent.delivery();
  context_->telemetry.note(
      {.kind = kind,
       .route = connection_->route(),
       .room = room_,
       .player = name_,
       .seat = seat_,
       .reason = goodbye.reason,
       // A match's result is not about this player, and is the game's to keep.
       .detail = FixedName{goodbye.reason == Reason::match_over ? std::string_view{} : goodbye.text},
       .stay = context_->settings.options.tick_rate.span_of(tick - entered_at_),
       .round_trip = sent.round_trip().smoothed(),
       .loss = acked > 0 ? std::optional{1 - static_cast<double>(acked) / static_cast<double>(covered)} : std::nullopt,
       .starved = reports_.starved_share()});
}

}  // namespace tactus
