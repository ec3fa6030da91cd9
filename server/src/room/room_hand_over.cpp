// How a running room leaves one server, and goes on at another.
#include "room/room.hpp"

namespace tactus {

RoomImage Room::image(bool with_state) {
  RoomImage image{saver_->setup()};
  write_image(image, with_state);
  backend_.write_to(image, /*with_messages=*/true);
  image.first_audience = first_audience_.value_or(context_->settings.options.audience);
  return image;
}

bool Room::can_freeze() {
  bool all_seated = true;
  each_seat([&](const Seat& seat) { all_seated &= seat.seated(); });
  return all_seated && !closing_text_ && !backend_.has_undone_messages();
}

LiveRoom Room::freeze() {
  const auto settled_until = loop_.settled_until();
  const auto slot = tick() + rested_slots_;
  LiveRoom live{
      .chain = replication_->chain(),
      .ledger = loop_.ledger(settled_until),
      .settled_ns = settled_until.time_since_epoch().count(),
      .awaiting_slots = awaits_until_ == INT64_MAX ? 0 : std::max<std::int64_t>(awaits_until_ - slot, 0),
      .staying_slots = seating_.tick_rate.slots_in(std::max(stays_open_until_, settled_until) - settled_until)};
  roster_.write_to(live, slot);
  spectators_.each_seat([&](Seat& seat) { live.seats.emplace_back(seat.live()).player = spectators; });
  each_seat([](Seat& seat) { seat.set_frozen(true); });
  return live;
}

// It makes up what it may, so a quick hand-over costs no game time. One slot is left for the wait until its turn.
Duration Room::thaw(TimePoint now) {
  each_seat([](Seat& seat) { seat.set_frozen(false); });
  const auto settled = loop_.settled_until();
  loop_.forgive(now, /*kept=*/context_->settings.options.max_catch_up - 1);
  return loop_.settled_until() - settled;
}

void Room::go_on_from(const RoomBeginning& beginning) {
  const auto& live = *beginning.live;
  const TimePoint settled_until{Duration{live.settled_ns}};
  loop_.continue_from(live.ledger, settled_until);
  broadcast_.skipped = {live.ledger.lost, live.ledger.paused};
  stays_open_until_ = settled_until + seating_.tick_rate.span_of(live.staying_slots);
  awaits_until_ = first_tick_ + live.awaiting_slots;
  replication_->go_on_from(live.chain);
  roster_.set_patience({first_tick_, awaits_until_});
  backend_.post_move(beginning.address, first_tick_);

  for (const auto& place : live.seats) {
    const bool watches = place.player == spectators;
    if (watches ? context_->settings.options.spectator_delay > Duration{} : !roster_.awaits(place.player)) continue;
    auto seat = std::make_unique<Seat>(*context_, place, beginning.lane);
    seat->enter(name(), first_tick_, *replication_);
    seat->go_on_from(place);
    watches ? spectators_.inherit(std::move(seat), place.name)
            : roster_.inherit(std::move(seat), place.player, first_tick_ - place.away_slots);
  }
}

}  // namespace tactus
