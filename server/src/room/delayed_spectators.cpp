#include "room/delayed_spectators.hpp"

namespace tactus {
namespace {

// Of the events and the chat that wait.
constexpr std::size_t max_waiting_message_bytes = std::size_t{64} << 20U;
// So a spectator who starts their client again does not wait for the whole delay.
constexpr Duration unwatched_lifetime = std::chrono::seconds{30};

}  // namespace

DelayedSpectators::DelayedSpectators(const Settings& settings, ClosingSessions& closing, Replication& live,
                                     Seating seating)
    : settings_{&settings},
      delay_{settings.options.tick_rate.span_of(
          settings.options.tick_rate.slots_in(settings.options.spectator_delay - Duration{1}) + 1)},
      line_{live.open_delayed()},
      seating_{std::move(seating)},
      list_{settings, closing},
      no_input_{.tick = seating_.tick} {}

void DelayedSpectators::admit(std::unique_ptr<Seat> seat, std::string_view name) {
  seat->enter(seating_.room, no_input_.tick, line_->replication());
  list_.admit(std::move(seat), name);
}

void DelayedSpectators::move_to(ShardContext& context, ClosingSessions& closing) {
  line_->replication().move_to(context.counters, context.outbox, context.scratch_scene);
  list_.move_to(closing);
  list_.each_seat([&](Seat& seat) { seat.move_to(&context); });
}

void DelayedSpectators::add_chat(const ChatMessage& message) { coming_.chat.push_back(message); }

// The players lose nothing by a fault in what only spectators need.
void DelayedSpectators::add_state(Simulation& simulation, const InputFrame& frame, bool state_is_due) try {
  coming_.has_state = line_->add(simulation, frame, state_is_due);
  coming_.has_step = has_state_ = true;
} catch (...) {
  fail({Reason::room_crashed});
}

// Those who come in a pause would otherwise see nothing until it ends.
void DelayedSpectators::add_rest(Simulation& simulation, const InputFrame& frame) {
  if (!has_state_) add_state(simulation, frame, /*state_is_due=*/true);
}

void DelayedSpectators::add_step(Simulation& simulation, const InputFrame& frame, bool state_is_due) {
  add_state(simulation, frame, state_is_due);
  auto& kept = coming_.output;
  for (const auto& event : simulation.output().events) {
    if (event.player.value_or(spectators) != spectators) continue;
    kept.events.push_back({std::nullopt, {kept.characters.size(), event.text.size}, event.delivery});
    kept.characters += simulation.output().view(event.text);
  }
}

std::size_t DelayedSpectators::bytes_of(const Slot& slot) noexcept {
  return slot.output.characters.size() + slot.output.events.size() * sizeof(StepOutput::Message) +
         slot.chat.size() * max_chat_bytes;
}

void DelayedSpectators::end_slot(const Broadcast& broadcast, TimePoint now) {
  if (has_failed_) return;
  unwatched_for_ = list_.size() == 0 ? unwatched_for_ + settings_->slot : Duration{};
  coming_.broadcast = broadcast;
  coming_.broadcast.due += delay_;
  if (coming_.has_step) coming_.broadcast.state_is_due = coming_.has_state;
  waiting_bytes_ += bytes_of(coming_);
  std::swap(coming_, slots_.push_reused());
  coming_.has_step = coming_.has_state = false;
  coming_.output.clear();
  coming_.chat.clear();
  if (waiting_bytes_ > max_waiting_message_bytes)
    return fail({Reason::too_slow, "the game has more events than the spectator delay can hold"});

  play_until(broadcast.due + settings_->slot / 2, broadcast.late, now);
}

// After a stall of the server's, it catches up no faster than a room does.
void DelayedSpectators::play_until(TimePoint time, bool is_late, TimePoint now) try {
  for (std::int64_t count = 0; count < settings_->options.max_catch_up + 1 && !slots_.empty(); ++count) {
    auto& slot = slots_.front();
    if (slot.broadcast.due > time) break;
    play(slot, is_late || time - slot.broadcast.due > settings_->slot, now);
    waiting_bytes_ -= bytes_of(slot);
    slots_.pop_front();
  }
  if (has_begun_) return;
  list_.follow_connections(no_input_);
  list_.each_seat([&](Seat& seat) { seat.keep_waiting(now); });
} catch (...) {
  fail({Reason::room_crashed});
}

void DelayedSpectators::fail(const Goodbye& goodbye) {
  has_failed_ = true;
  list_.dismiss_all(goodbye, {});
}

bool DelayedSpectators::is_unwanted() const noexcept { return has_failed_ || unwatched_for_ > unwatched_lifetime; }

void DelayedSpectators::play(Slot& slot, bool is_late, TimePoint now) {
  if (!has_begun_ && !slot.has_step) return;
  has_begun_ = true;
  played_ = slot.broadcast;
  played_.late |= is_late;
  seating_.tick = no_input_.tick = played_.tick;

  list_.follow_connections(no_input_);
  if (slot.has_step) {
    line_->step();
    list_.each_seat([](Seat& seat) { seat.after_step(); });
  }
  list_.deliver(slot.output, seating_);
  slot.has_step ? line_->publish(slot.has_state) : line_->replication().rest();
  list_.each_seat([&](Seat& seat) {
    for (const auto& message : slot.chat) seat.send_chat(message);
    seat.after_publish();
    seat.send(played_, now);
  });
}

void DelayedSpectators::end_with(const Goodbye& goodbye, bool has_final_state) {
  goodbye_ = goodbye;
  has_final_state_ = has_final_state;
}

// No room's tick sets the time any more, so each packet says how late it is.
void DelayedSpectators::serve(TimePoint now) {
  if (is_over()) return;
  play_until(now, /*is_late=*/true, now);
  if (slots_.empty())
    list_.dismiss_all(goodbye_, has_final_state_ && has_begun_ ? std::optional{played_} : std::nullopt);
}

void DelayedSpectators::cut_short() { list_.dismiss_all(goodbye_, {}); }

}  // namespace tactus
