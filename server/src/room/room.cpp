#include "room/room.hpp"

#include "util/prefetch.hpp"

namespace tactus {

Room::Room(ShardContext& context, ClosingSessions& closing, const RoomSetup& setup, Simulation simulation,
           TimePoint origin)
    : context_{&context},
      seating_{.room = setup.room,
               .tick = simulation.tick(),
               .tick_rate = setup.rate,
               .send_rate = context.settings.send_rate,
               .schema = context.settings.game.schema,
               .game = context.settings.game.name,
               .game_version = context.settings.game.version,
               .origin = Origin{setup.seed, setup.room_size, setup.options.values(), setup.match}},
      simulation_{std::move(simulation)},
      loop_{origin, setup.rate, context.settings.options.max_catch_up, context.settings.options.merge_catch_up},
      roster_{context.settings, closing},
      gallery_{context.settings, closing},
      jobs_{context},
      frame_{.tick = seating_.tick},
      encoder_{context.settings.input_format} {
  if (!context.settings.options.record.empty()) context.host.record(recorder_.emplace(seating_).recording());
  if (context.settings.is_lockstep()) {
    authority_.emplace(context, name());
  } else {
    snapshots_.emplace(context.settings.snapshot_format, context.settings.send_rate,
                       context.settings.options.max_datagram_bytes - max_framing_bytes);
    seating_.origin.reset();  // the seed would let a client foresee what it is not shown
  }
}

void Room::admit(std::unique_ptr<Seat> seat, const Claims& claims) {
  seat->enter(name(), frame_.tick);
  if (claims.spectator) return gallery_.admit(std::move(seat), claims.subject);
  roster_.admit(std::move(seat), claims);
}

template <class Visit>
void Room::each_seat(Visit visit) {
  roster_.each_seat(visit);
  gallery_.each_seat(visit);
}

// In rounds, as each needs addresses that the one before has fetched.
void Room::prefetch() noexcept {
  roster_.prefetch();
  simulation_.prefetch();
  prefetch_all(std::span{frame_.inputs});
  each_seat([](const Seat& seat, std::string_view) { prefetch_object(seat); });
  if (snapshots_) snapshots_->prefetch();
  each_seat([](const Seat& seat, std::string_view) { seat.prefetch(); });
}

std::optional<Claim> Room::claim(TimePoint now) noexcept {
  claimed_at_ = now;
  return loop_.claim(now);
}

void Room::step(const Claim& claim) {
  frame_.advance(claim.slots, claim.backlog);
  roster_.gather(frame_);
  gallery_.follow_connections(frame_);
  if (!frame_.leaves.empty()) ++context_->tenancy_changes;
  jobs_.collect(frame_);
  if (const auto deadline = context_->drain_deadline) {
    frame_.ticks_left = seating_.tick_rate.slots_in(std::max(*deadline - claimed_at_, Duration{}));
  }
  if (authority_ || recorder_) sealed_frame_ = encoder_.encode(frame_);
  simulation_.step(frame_);
  jobs_.start(simulation_.output());
  for (std::size_t index = 0; index < context_->settings.game.metrics.size(); ++index) {
    context_->counters.game[index] += simulation_.counted()[index];
  }
  if (authority_) each_seat([&](Seat& seat, std::string_view) { seat.push_frame(sealed_frame_); });
  seating_.tick = frame_.tick;
  // A newly seated client has seen no frame before the next.
  if (roster_.deliver(simulation_.output(), seating_)) encoder_.restart();
  if (gallery_.deliver(simulation_.output(), seating_)) encoder_.restart();
}

void Room::publish(TimePoint now) {
  if (simulation_.output().forgive_backlog) loop_.forgive(now);
  if (authority_ || recorder_) {
    state_ = simulation_.save();
    const auto digest = digest_of(state_);
    if (recorder_ && recorder_->add(frame_.tick, sealed_frame_, digest, state_)) encoder_.restart();
    if (authority_) {
      authority_->follow(frame_.tick, state_, digest);
      return each_seat([&](Seat& seat, std::string_view who) { seat.keep_in_sync(*authority_, who); });
    }
  }
  if (!sending_is_due()) return;
  simulation_.publish(context_->scratch_scene);
  context_->counters.clamped_values += snapshots_->record(frame_.tick, context_->scratch_scene);
}

// Whenever game time crosses a slot of the send rate, and for a match's last state.
bool Room::sending_is_due() const noexcept {
  const auto& settings = context_->settings;
  const auto sends_by = [&](std::int64_t tick) {
    return settings.send_rate.slots_in(settings.options.tick_rate.span_of(tick - settings.first_tick));
  };
  return settings.send_rate == settings.options.tick_rate || simulation_.output().result || frame_.ticks_left == 0 ||
         sends_by(frame_.tick) > sends_by(frame_.tick - frame_.ticks);
}

void Room::send(TimePoint now) {
  const auto ledger = loop_.ledger(now);
  const SkippedTime skipped{ledger.lost, ledger.paused};
  const bool behind = ledger.pending > 0;
  const bool late = behind || was_behind_ || skipped != skipped_ || frame_.ticks > 1;
  const auto due = loop_.settled_until();
  const Broadcast broadcast{.tick = frame_.tick,
                            .due = due,
                            .skipped = skipped,
                            .late = late,
                            .started_late = late ? std::max(claimed_at_ - due, Duration{}) : Duration{},
                            .state_is_due = sending_is_due(),
                            .snapshots = snapshots_ ? &*snapshots_ : nullptr};
  each_seat([&](Seat& seat, std::string_view) { seat.send(broadcast, now); });
  skipped_ = skipped;
  was_behind_ = behind;
}

std::optional<Goodbye> Room::ending() const {
  if (simulation_.output().result)
    return Goodbye{Reason::match_over, std::string{simulation_.output().view(*simulation_.output().result)}};
  if (frame_.ticks_left == 0) return Goodbye{Reason::server_stopped};
  if (roster_.empty()) return Goodbye{Reason::room_empty};
  return std::nullopt;
}

std::shared_ptr<Recording> Room::close(const Goodbye& goodbye) {
  roster_.dismiss_all(goodbye);
  gallery_.dismiss_all(goodbye);
  if (!recorder_) return nullptr;
  recorder_->close(goodbye, goodbye.reason == Reason::room_crashed ? Bytes{} : state_);
  return recorder_->recording();
}

}  // namespace tactus
