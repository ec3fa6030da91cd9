#include "session/visit_log.hpp"

#include <cmath>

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

PlayerStatus VisitLog::take_status(std::int64_t tick, TimePoint now) noexcept {
  constexpr double fading_seconds = 8;
  const auto stay = context_->settings.options.tick_rate.span_of(tick - entered_at_);
  const auto passed = to_seconds(status_taken_at_ ? now - *status_taken_at_ : stay);
  status_taken_at_ = now;
  const auto follow = [weight = std::exp(-passed / fading_seconds)](RecentGain& recent, auto total) {
    return recent.follow(static_cast<double>(total), weight);
  };
  const auto share = [](double part, double whole) {
    return whole >= 1 ? std::optional{std::clamp(part / whole, 0.0, 1.0)} : std::nullopt;
  };

  const auto delivery = connection_->sent().delivery();
  const auto packets = follow(packets_, delivery.covered);
  return {
      .room = room_,
      .name = name_,
      .seat = seat_,
      .stay = stay,
      .round_trip = connection_->sent().round_trip().smoothed(),
      .loss = share(packets - follow(acked_, delivery.acked), packets),
      .starved = share(follow(starved_frames_, reports_.starved_frames()), follow(frames_, reports_.frames())),
      .bytes_per_second = follow(bytes_, delivery.bytes) / std::max(follow(seconds_, seconds_.total + passed), 0.1)};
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
