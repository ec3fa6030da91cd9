#include "room.hpp"

#include "scene_builder.hpp"

namespace tactus {

Room::Room(ShardContext& context, Departures& departures, std::string name, std::unique_ptr<Game> game,
           TimePoint origin)
    : context_{&context},
      name_{std::move(name)},
      game_{std::move(game)},
      loop_{origin, context.settings.options.tick_rate, context.settings.options.max_catch_up,
            context.settings.options.merge_catch_up},
      roster_{context.settings, departures},
      frame_{.tick = context.settings.first_tick},
      scene_{context.settings.game.schema},
      scenes_{context.settings.snapshot_format, context.settings.send_rate} {}

void Room::step(const Claim& claim) {
  frame_.advance(claim.slots, claim.backlog);
  roster_.gather(frame_);
  output_.clear();
  Tick tick{frame_, context_->settings.options.tick_rate, output_};
  game_->step(tick);
  roster_.deliver(output_, name_, frame_.tick);
}

void Room::publish(TimePoint now) {
  if (output_.forgive_backlog) loop_.forgive(now);
  if (!snapshot_is_due()) return;
  SceneBuilder::clear(scene_);
  roster_.describe(scene_);
  game_->publish(scene_);
  context_->counters.clamped_values += scenes_.record(frame_.tick, scene_);
}

// Whenever game time crosses a slot of the send rate, and for a match's last state.
bool Room::snapshot_is_due() const noexcept {
  const auto& settings = context_->settings;
  const auto sends_by = [&](std::int64_t tick) {
    return settings.send_rate.slots_in(settings.options.tick_rate.span_of(tick - settings.first_tick));
  };
  return settings.send_rate == settings.options.tick_rate || output_.result ||
         sends_by(frame_.tick) > sends_by(frame_.tick - frame_.ticks);
}

void Room::send(TimePoint now) {
  const auto ledger = loop_.ledger(now);
  const SkippedTime skipped{ledger.lost, ledger.paused};
  const bool behind = ledger.pending > 0;
  roster_.send({.tick = frame_.tick,
                .due = loop_.settled_until(),
                .skipped = skipped,
                .late = behind || was_behind_ || skipped != skipped_ || frame_.ticks > 1,
                .scenes = scenes_.tick() == frame_.tick ? &scenes_ : nullptr},
               now);
  skipped_ = skipped;
  was_behind_ = behind;
}

std::optional<Goodbye> Room::ending() const {
  if (output_.result) return Goodbye{Reason::match_over, std::string{output_.view(*output_.result)}};
  if (roster_.empty()) return Goodbye{Reason::room_empty};
  return std::nullopt;
}

}  // namespace tactus
