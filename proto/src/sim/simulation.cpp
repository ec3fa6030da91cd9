#include "sim/simulation.hpp"

#include <algorithm>
#include <stdexcept>

#include "scene/scene_builder.hpp"
#include "schema/schema_rules.hpp"
#include "sim/state_layout.hpp"
#include "util/bits.hpp"
#include "util/prefetch.hpp"

namespace tactus {
namespace {

constexpr std::string_view own_part = "tactus";
constexpr std::size_t usual_event_bytes = 16;

}  // namespace

Simulation::Simulation(const GameType& type, const RoomSetup& setup, Features features, std::int64_t first_tick,
                       Profiler* profiler)
    : game_{type.create(setup)},
      tick_{first_tick},
      rewind_{type.schema.max_rewind > Duration{} ? std::make_unique<Rewind>(type, setup.rate, features) : nullptr},
      context_{.rate = setup.rate,
               .has_work = type.work != nullptr,
               .can_save = type.saves,
               .may_pause = features.has(Feature::pause),
               .may_change_speed = features.has(Feature::speed),
               .past = rewind_.get(),
               .profiler = profiler,
               .events = type.schema.events.empty() ? nullptr : std::make_unique<MessageTable>(type.schema.events)},
      ancestry_{has_parents(type.schema) ? std::make_unique<Ancestry>() : nullptr},
      game_version_{type.version} {
  if (!game_) throw std::logic_error{"the game's factory returned null"};
  context_.output.events.reserve(usual_messages_per_player * setup.room_size);
  context_.output.characters.reserve(usual_event_bytes * context_.output.events.capacity());
  for (const auto& metric : type.metrics) context_.metrics.push_back(metric.type);
  context_.metrics.resize(std::min(context_.metrics.size(), max_game_metrics));
}

void Simulation::prefetch() const noexcept {
  prefetch_line(game_.get());
  prefetch_line(context_.metrics.data());
  prefetch_all(std::span{roster_});
}

void Simulation::step(const InputFrame& frame) {
  for (const auto& member : roster_) prefetch_line(member.name.data());  // for the scene that follows
  tick_ = frame.tick;
  has_digest_ = has_draft_ = false;
  context_.tempo = context_.next_tempo;
  context_.output.clear();
  std::fill_n(context_.counted.begin(), context_.metrics.size(), 0);
  Tick tick{frame, context_};
  game_->step(tick);
  follow_roster(frame);
  if (!rewind_) return;
  publish(rewind_->draft());
  rewind_->keep_draft(tick_);
  has_draft_ = true;
}

void Simulation::follow_roster(const InputFrame& frame) {
  const auto is = [](PlayerId player) { return [player](const Member& member) { return member.id == player; }; };
  for (const auto& leave : frame.leaves) std::erase_if(roster_, is(leave.player));
  for (const auto& join : frame.joins) {
    std::erase_if(roster_, is(join.player));
    // Nobody else gets to see a player whom the game refused.
    if (std::ranges::any_of(output().kicks, [&](const auto& kick) { return kick.player == join.player; })) continue;
    roster_.insert(std::ranges::lower_bound(roster_, join.player, {}, &Member::id),
                   {join.player, std::string{join.name}});
  }
  if (frame.away.empty() && frame.back.empty()) return;
  for (auto& member : roster_) {
    if (std::ranges::binary_search(frame.away, member.id)) member.away = true;
    if (std::ranges::binary_search(frame.back, member.id)) member.away = false;
  }
}

void Simulation::publish(Scene& scene) const {
  SceneBuilder::clear(scene);
  for (const auto& member : roster_) SceneBuilder::add_player(scene, member.id, member.name, member.away);
  game_->publish(scene);
  if (ancestry_) ancestry_->pass_down(scene);
}

const Scene& Simulation::published(Scene& space) const {
  if (has_draft_) return rewind_->draft();
  publish(space);
  return space;
}

void Simulation::write_state(PartSink& sink, bool with_past) {
  writer_.begin(sink);
  writer_.part(own_part);
  writer_.write(tick_, roster_);
  if (rewind_ && with_past) rewind_->save(writer_);
  if (context_.may_pause) writer_.write(tempo().paused);
  if (context_.may_change_speed) writer_.write(tempo().speed);
  writer_.end_part();
  game_->save(writer_);
  writer_.end_part();
}

void Simulation::save(Buffer& state) {
  state.clear();
  // With a margin, so that a buffer which is used again seldom has to grow with its state.
  const auto size = has_digest_ ? digester_->digest().state_bytes : 0;
  if (size > state.capacity()) state.reserve(size + size / 4);
  PartAppender appender{state};
  save(appender);
}

Buffer Simulation::save() {
  Buffer state;
  save(state);
  return state;
}

const Digest& Simulation::digest() {
  if (has_digest_) return digester_->digest();
  if (!digester_) digester_ = std::make_unique<Digester>();
  digester_->restart();
  write_state(*digester_, /*with_past=*/rewind_ && !rewind_->is_compact());
  has_digest_ = true;
  return digester_->digest();
}

void Simulation::load_tick_and_roster(Reader& in) {
  has_digest_ = has_draft_ = false;
  if (digester_) digester_->forget();
  context_.output.clear();
  in.part(own_part);
  in.read(tick_, roster_);
  in.require(tick_ >= 0 && tick_ < std::int64_t{1} << max_value_bits, "the tick is out of range");
  in.require(std::ranges::adjacent_find(roster_, std::greater_equal{}, &Member::id) == roster_.end() &&
                 (roster_.empty() || roster_.back().id < max_room_size),
             "the players are not in order");
}

void Simulation::load(Reader in) {
  in.game_version_ = game_version_;
  load_tick_and_roster(in);
  if (rewind_) rewind_->load(in);
  if (context_.may_pause) in.read(context_.next_tempo.paused);
  if (context_.may_change_speed) in.read(context_.next_tempo.speed);
  in.require(is_game_speed(tempo().speed), "the speed is out of range");
  game_->load(in);
  in.finish();
}

void Simulation::load_from_version(std::string_view game_version, Bytes state, Tempo saved_tempo) {
  Reader in{state, nullptr};
  in.game_version_ = game_version;
  load_tick_and_roster(in);
  in.skip_rest_of_part();
  context_.next_tempo = {context_.may_pause && saved_tempo.paused, context_.may_change_speed ? saved_tempo.speed : 1};
  game_->load(in);
  in.finish();
}

}  // namespace tactus
