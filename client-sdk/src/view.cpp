#include "view.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "scene_builder.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_waiting_event_bytes = std::size_t{16} << 20U;
// What an event costs besides its data.
constexpr std::size_t event_overhead_bytes = 64;

double fraction_between(std::int64_t from, std::int64_t to, double tick) noexcept {
  return from == to ? 0 : (tick - static_cast<double>(from)) / static_cast<double>(to - from);
}

}  // namespace

Match match_of(const Seating& seating) {
  return {seating.room,
          seating.player,
          seating.tick_rate,
          seating.schema,
          seating.game,
          seating.game_version,
          seating.origin ? Mode::lockstep : Mode::snapshot};
}

View::View(const Seating& seating)
    : seating_{&seating},
      format_{seating.schema, seating.tick_rate, seating.send_rate},
      published_{seating.schema},
      scene_{seating.schema} {}

// Only a snapshot's last datagram counts as its arrival, so the clock allows for all of it.
void View::read_snapshot(BitReader& in, const PlayoutClock::Snapshot& timing) {
  if (replica_.read(in, timing.tick)) note_arrival(timing);
}

void View::add_scene(const Simulation& simulation) {
  // Of those before the render time, only the last is still needed. The memory of another is used again.
  const auto horizon =
      std::max(static_cast<std::int64_t>(frame_.render_tick_), simulation.tick() - format_.history_ticks());
  PackedScene packed;
  for (; scenes_.size() > 1 && scenes_[1].tick() <= horizon; scenes_.pop_front()) packed = std::move(scenes_.front());
  simulation.publish(published_);
  packed.pack(format_, simulation.tick(), published_);
  scenes_.push_back(std::move(packed));
}

void View::note_arrival(const PlayoutClock::Snapshot& timing) {
  if (clock_) return clock_->on_snapshot(timing);
  clock_.emplace(seating_->tick_rate, seating_->send_rate, timing);
}

bool View::add_event(std::int64_t tick, std::string_view data) {
  if (waiting_bytes_ > max_waiting_event_bytes) return false;
  waiting_bytes_ += data.size() + event_overhead_bytes;
  waiting_.push_back({tick, std::string{data}});
  return true;
}

bool View::add_events(std::int64_t tick, const StepOutput& output) {
  return std::ranges::all_of(output.events, [&](const StepOutput::Message& event) {
    return event.player.value_or(seating_->player) != seating_->player || add_event(tick, output.view(event.text));
  });
}

const Frame& View::frame(TimePoint now, TimePoint present, bool last) {
  if (clock_) {
    frame_.newest_tick_ =
        scenes_.empty() ? clock_->newest_tick() : std::min(clock_->newest_tick(), scenes_.back().tick());
    interpolate(clock_->advance(now, present, frame_.newest_tick_));
    frame_.delay_ = clock_->delay(now);
  }
  constexpr auto forever = std::numeric_limits<double>::infinity();
  take_events(last ? forever : clock_ ? frame_.render_tick_ : -forever);
  return frame_;
}

const Frame& View::frame_at(double tick) {
  frame_.newest_tick_ = scenes_.back().tick();
  interpolate(tick);
  take_events(tick);
  return frame_;
}

void View::interpolate(double tick) {
  SceneBuilder::clear(scene_);
  if (scenes_.empty()) {
    interpolate_snapshots(tick);
  } else {
    interpolate_scenes(tick);
  }
  frame_.render_tick_ = tick;
  frame_.own_entity_ = scene_.entity_of(seating_->player);
}

// With no state on one side, an entity holds still.
void View::interpolate_snapshots(double tick) {
  const auto whole = static_cast<std::int64_t>(std::floor(tick));
  for (const auto& [id, life] : replica_.lives()) {
    const auto& states = life.states;
    if (whole < id.start || whole >= life.end || states.size() == 0) continue;
    if (space_of(id.key) == Space::entity && scene_.entities().size() == max_entities) continue;

    const auto before = states.find(whole);
    const auto from = before.value_or(0);
    const auto to = before ? std::min(from + 1, states.size() - 1) : from;
    blend({.key = id.key, .generation = life.generation, .table = life.table}, states.state(from), states.state(to),
          fraction_between(states.tick(from), states.tick(to), tick));
  }
}

void View::interpolate_scenes(double tick) {
  const auto later =
      scenes_.partition_point([&](const PackedScene& scene) { return static_cast<double>(scene.tick()) <= tick; });
  const auto& from = scenes_[std::max<std::size_t>(later, 1) - 1];
  const auto& to = scenes_[std::min(later, scenes_.size() - 1)];
  const auto fraction = fraction_between(from.tick(), to.tick(), tick);

  auto next = to.items().begin();
  for (const auto& item : from.items()) {
    while (next->key < item.key) ++next;
    blend(item, from.state(item), next->continues(item) ? to.state(*next) : from.state(item), fraction);
  }
}

void View::blend(const PackedScene::Item& item, Words from, Words to, double fraction) {
  auto record = add_record(item, from);
  const bool teleports = from[teleports_word] != to[teleports_word];
  item.table->fields.blend(from.subspan(first_field_word), to.subspan(first_field_word), teleports ? 0 : fraction,
                           record);
}

RecordWriter View::add_record(const PackedScene::Item& item, Words state) {
  const auto index = index_of_key(item.key);
  if (space_of(item.key) == Space::room) return scene_.edit_room();
  if (space_of(item.key) == Space::player) {
    const auto extra = state.first(item.table->state_words()).last(player_extra_words);
    const auto place = scene_.players().size();
    if (place == names_.size()) names_.emplace_back();
    return SceneBuilder::add_player(scene_, static_cast<PlayerId>(index), unpack_text(extra.subspan(1), names_[place]),
                                    extra[0] != 0);
  }
  EntityTraits traits{.teleports = static_cast<std::uint8_t>(state[teleports_word])};
  if (state[owner_word] != 0) traits.owner = static_cast<PlayerId>(state[owner_word] - 1);
  return scene_.add(item.table->kind, {index, item.generation}, traits);
}

void View::take_events(double tick) {
  waiting_.erase(waiting_.begin(), waiting_.begin() + std::ssize(events_));
  events_.clear();
  for (const auto& event : waiting_) {
    if (static_cast<double>(event.tick) > tick) break;
    events_.push_back({event.tick, event.data});
    waiting_bytes_ -= event.data.size() + event_overhead_bytes;
  }
  frame_.events_ = events_;
}

}  // namespace tactus
