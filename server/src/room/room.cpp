#include "room/room.hpp"

#include "room/choose_replication.hpp"
#include "util/prefetch.hpp"

namespace tactus {
namespace {

// All that it takes to simulate the match somewhere else.
Seating describe_match(const Settings& settings, const RoomSetup& setup, std::int64_t tick) {
  return {.room = setup.room,
          .tick = tick,
          .tick_rate = setup.rate,
          .send_rate = settings.send_rate,
          .schema = settings.game.schema,
          .game = settings.game.name,
          .game_version = settings.game.version,
          .origin = Origin{setup.seed, setup.room_size, setup.options.values(), setup.match},
          .features = settings.room_features};
}

}  // namespace

Room::Room(ShardContext& context, ClosingSessions& closing, std::shared_ptr<TrackedMatch> match, const RoomSetup& setup,
           RoomBeginning beginning, TimePoint origin)
    : context_{&context},
      closing_{&closing},
      simulation_{std::move(beginning.simulation)},
      loop_{origin, setup.rate, context.settings.options.max_catch_up, context.settings.options.merge_catch_up},
      replication_{choose_replication(context, setup)},
      seating_{replication_->seating_from(describe_match(context.settings, setup, simulation_.tick()))},
      roster_{context, closing, setup.room_size},
      spectators_{context.settings, closing},
      jobs_{context},
      frame_{.tick = seating_.tick},
      is_automatic_{beginning.is_automatic},
      match_{std::move(match)} {
  frame_.commands.reserve(usual_messages_per_player * setup.room_size);
  if (context.settings.room_features.has(Feature::drawn_ticks)) frame_.drawn.reserve(setup.room_size);
  if (context.settings.has_chat()) {
    chat_ = std::make_unique<Chat>(Chat{{context.settings, setup.room_size}, {}});
    chat_->recipients.reserve(setup.room_size + 1);
  }
  if (beginning.image != nullptr) restore(beginning);
  if (!context.settings.game.saves) return;
  const auto description = describe_match(context.settings, setup, first_tick_);
  saver_ = std::make_unique<RoomSaver>(description);
  if (match_->checkpoint)
    checkpointer_ = std::make_unique<Checkpointer>(context.settings, *match_->checkpoint, description);
  if (context.settings.options.record.empty()) return;
  recorder_ = std::make_unique<Recorder>(context.settings, description, std::move(beginning.first_state));
  context.outbox.record(recorder_->recording());
}

void Room::admit(std::unique_ptr<Seat> seat, const Claims& claims) {
  if (claims.spectator && context_->settings.options.spectator_delay > Duration{})
    return admit_delayed(std::move(seat), claims.subject);
  seat->enter(name(), frame_.tick, *replication_);
  if (checkpointer_) checkpointer_->hurry();
  if (claims.spectator) {
    spectators_.admit(std::move(seat), claims.subject);
    if (!context_->settings.is_open()) spectators_.stop_awaiting(*context_, Reason::replaced, claims.subject);
  } else {
    roster_.admit(std::move(seat), claims);
  }
}

void Room::admit_delayed(std::unique_ptr<Seat> seat, std::string_view name) {
  if (!delayed_) delayed_ = std::make_unique<DelayedSpectators>(context_->settings, *closing_, *replication_, seating_);
  delayed_->admit(std::move(seat), name);
}

void Room::leave_shard() {
  if (delayed_) delayed_->list().each_seat([](Seat& seat) { seat.move_to(nullptr); });
  each_seat([](Seat& seat) { seat.move_to(nullptr); });
  context_ = nullptr;
}

void Room::enter_shard(ShardContext& context, ClosingSessions& closing, Profiler& profiler) {
  context_ = &context;
  closing_ = &closing;
  simulation_.set_profiler(&profiler);
  replication_->move_to(context.counters, context.outbox, context.scratch_scene);
  roster_.move_to(context, closing);
  spectators_.move_to(closing);
  jobs_.move_to(context);
  if (delayed_) delayed_->move_to(context, closing);
  each_seat([&](Seat& seat) { seat.move_to(&context); });
}

bool Room::kick(std::string_view name, const std::string& text) {
  const Goodbye goodbye{Reason::kicked, text};
  const bool was_playing = roster_.dismiss(name, goodbye);
  spectators_.stop_awaiting(*context_, Reason::kicked, name);
  return (delayed_ ? delayed_->list() : spectators_).dismiss(name, goodbye) || was_playing;
}

void Room::list_players(std::vector<PlayerStatus>& list, TimePoint now) {
  const auto add = [&](Seat& seat) { list.push_back(seat.take_status(now)); };
  each_seat(add);
  if (delayed_) delayed_->list().each_seat(add);
}

// In rounds, as each needs addresses that the one before has fetched.
void Room::prefetch() noexcept {
  roster_.prefetch();
  prefetch_line(replication_.get());
  simulation_.prefetch();
  prefetch_all(std::span{frame_.inputs});
  each_seat([](const Seat& seat) { prefetch_object(seat); });
  replication_->prefetch();
  each_seat([](const Seat& seat) { seat.prefetch(); });
}

std::optional<Claim> Room::claim(TimePoint now) noexcept {
  claimed_at_ = now;
  return loop_.claim(now);
}

bool Room::wakes(TimePoint now) {
  claimed_at_ = now;
  loop_.forgive(now, /*kept=*/1);
  gather_news(1, 0);
  // A room that opens in a pause has shown nothing yet.
  resting_ = !frame_.has_news() && !is_deserted() && frame_.tick > first_tick_ + 1;
  if (!resting_) return true;
  --frame_.tick;
  ++rested_slots_;
  loop_.forgive(now);
  return false;
}

void Room::rest() {
  jobs_.start({});                // those that found no place in the pool
  roster_.deliver({}, seating_);  // for a client that has taken a seat without the game being told
  spectators_.deliver({}, seating_);
  if (chat_) relay_chat();
  replication_->rest();
  if (delayed_) delayed_->add_rest(simulation_, frame_);
  if (has_waiting_saves_) capture(RoomSaver::Occasion::between_steps);
  if (checkpointer_) serve_checkpoint();
  each_seat([](Seat& seat) { seat.after_publish(); });
}

void Room::gather_news(std::int64_t ticks, std::int64_t backlog) {
  frame_.advance(ticks, backlog);
  roster_.gather_news(frame_, frame_.tick + rested_slots_, terms());
  if (!frame_.commands.empty()) drop_malformed_commands();
  spectators_.follow_connections(frame_);
  if (frame_.tick + rested_slots_ >= awaits_until_) spectators_.stop_awaiting(*context_, Reason::timed_out);
  frame_.recovered = std::exchange(owes_recovery_notice_, false);
  jobs_.collect(frame_);
  if (!backlogged_ || closing_text_) backend_.give_messages(frame_);
  if (closing_text_ && frame_.backend_messages.size() == backend_.waiting_messages()) {
    frame_.ticks_left = 0;
  } else if (const auto deadline = context_->drain_deadline) {
    frame_.ticks_left = seating_.tick_rate.slots_in(std::max(*deadline - claimed_at_, Duration{}));
  }
}

// Their senders are told that they were taken, like any other, so that the counts stay in step.
void Room::drop_malformed_commands() {
  context_->counters.malformed_commands += std::erase_if(
      frame_.commands, [this](const Command& command) { return !context_->settings.commands.admits(command.data); });
}

void Room::step(const Claim& claim) {
  if (!is_paused()) gather_news(claim.slots, claim.backlog);
  if (chat_) relay_chat();  // while the game still knows of a sender who is leaving
  roster_.gather_inputs(frame_, terms());
  if (recorder_) recorder_->begin_step(frame_);
  if (checkpointer_) checkpointer_->add(frame_);
  if (frame_log_) frame_log_->add(frame_);
  simulation_.step(frame_);
  jobs_.start(simulation_.output());
  for (std::size_t index = 0; index < context_->settings.game.metrics.size(); ++index) {
    context_->counters.game[index] += simulation_.counted()[index];
  }
  replication_->after_step(frame_);
  each_seat([](Seat& seat) {
    seat.prefetch_feed();
    seat.after_step();
  });
  seating_.tick = frame_.tick;
  roster_.deliver(simulation_.output(), seating_);
  spectators_.deliver(simulation_.output(), seating_);
  backend_.after_step(frame_, simulation_.output(), *context_);
}

void Room::publish(TimePoint now) {
  if (simulation_.output().forgive_backlog) loop_.forgive(now);
  if (recorder_) recorder_->end_step(simulation_);
  replication_->publish(simulation_, sending_is_due());
  if (delayed_) delayed_->add_step(simulation_, frame_, sending_is_due());
  each_seat([](Seat& seat) { seat.after_publish(); });
  if (has_waiting_saves_ || !simulation_.output().saves.empty()) serve_saves();
  if (checkpointer_) serve_checkpoint();
}

bool Room::is_deserted() const noexcept {
  return roster_.empty() && claimed_at_ >= stays_open_until_ && (!runs_while_empty_ || context_->drain_deadline);
}

// Whenever game time crosses a slot of the send rate or the game asks, and for the last state of a match or before a
// pause.
bool Room::sending_is_due() const noexcept {
  const auto& settings = context_->settings;
  const auto sends_by = [&](std::int64_t tick) {
    return settings.send_rate.slots_in(settings.options.tick_rate.span_of(tick - first_tick_));
  };
  return settings.send_rate == settings.options.tick_rate || is_last_step() || is_paused() ||
         simulation_.output().force_snapshot || sends_by(frame_.tick) > sends_by(frame_.tick - frame_.ticks);
}

void Room::send(TimePoint now) {
  const auto ledger = loop_.ledger(now);
  const SkippedTime skipped{ledger.lost, ledger.paused};
  const bool behind = ledger.pending > 0;
  const bool late = resting_ || behind || was_behind_ || skipped != broadcast_.skipped || frame_.ticks > 1;
  const auto due = loop_.settled_until();
  broadcast_ = {.tick = frame_.tick,
                .due = due,
                .skipped = skipped,
                .late = late,
                .started_late = late ? std::max(claimed_at_ - due, Duration{}) : Duration{},
                .state_is_due = sending_is_due(),
                .resting = resting_};
  backlogged_ = false;
  congested_seats_ = 0;
  each_seat([&](Seat& seat) {
    seat.send(broadcast_, now);
    backlogged_ |= seat.is_backlogged();
    if (seat.connected() && seat.is_congested()) ++congested_seats_;
  });
  was_behind_ = behind;
  if (delayed_) delayed_->end_slot(broadcast_, now);
  if (delayed_ && delayed_->is_unwanted()) delayed_.reset();
}

std::optional<Goodbye> Room::ending() const {
  if (simulation_.output().result)
    return Goodbye{Reason::match_over, std::string{simulation_.output().view(*simulation_.output().result)}};
  if (closing_text_ && frame_.ticks_left == 0) return Goodbye{Reason::closed_by_backend, *closing_text_};
  if (frame_.ticks_left == 0) return Goodbye{Reason::server_stopped};
  if (is_deserted()) return Goodbye{Reason::room_empty};
  return std::nullopt;
}

void Room::close(const Goodbye& goodbye, std::string error, const Ledger& ledger) {
  const bool has_final_state = is_last_step() && goodbye.reason != Reason::room_crashed;
  const auto final_state = has_final_state ? std::optional{broadcast_} : std::nullopt;
  roster_.dismiss_all(goodbye, final_state);
  spectators_.dismiss_all(goodbye, final_state);
  if (delayed_) {
    delayed_->end_with(goodbye, has_final_state);
    goodbye.reason == Reason::moved ? delayed_->cut_short() : closing_->add(std::move(delayed_));
  }
  spectators_.stop_awaiting(*context_, goodbye.reason);

  auto& report = match_->report;
  if (recorder_) {
    recorder_->close(goodbye, simulation_);
    report.recording = recorder_->recording();
  }
  jobs_.leave_to(report);
  backend_.leave_to(report, *context_);
  report.closed.ledger = ledger;
  report.last_tick = tick();
  if (goodbye.reason == Reason::match_over) report.closed.result = goodbye.text;
  match_->close(goodbye.reason, std::move(error));
}

}  // namespace tactus
