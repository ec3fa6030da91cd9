#include "view.hpp"

#include <cmath>
#include <limits>

#include "scene_builder.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_waiting_event_bytes = std::size_t{16} << 20U;
// What an event costs besides its data.
constexpr std::size_t event_overhead_bytes = 64;

}  // namespace

View::View(const Seating& seating)
    : seating_{&seating}, format_{seating.schema, seating.tick_rate, seating.send_rate}, scene_{seating.schema} {}

// Only a snapshot's last datagram counts as its arrival, so the clock allows for all of it.
void View::read_snapshot(BitReader& in, const PlayoutClock::Snapshot& timing) {
  if (!replica_.read(in, timing.tick)) return;
  if (clock_) return clock_->on_snapshot(timing);
  clock_.emplace(seating_->tick_rate, seating_->send_rate, timing);
}

bool View::add_event(std::int64_t tick, std::string_view data) {
  if (waiting_bytes_ > max_waiting_event_bytes) return false;
  waiting_bytes_ += data.size() + event_overhead_bytes;
  waiting_.push_back({tick, std::string{data}});
  return true;
}

const Frame& View::frame(TimePoint now, TimePoint present, bool last) {
  if (clock_) {
    frame_.render_tick_ = clock_->advance(now, present);
    frame_.newest_tick_ = clock_->newest_tick();
    frame_.delay_ = clock_->delay(now);
    interpolate(frame_.render_tick_);
    frame_.own_entity_ = scene_.entity_of(seating_->player);
  }
  constexpr auto forever = std::numeric_limits<double>::infinity();
  take_events(last ? forever : clock_ ? frame_.render_tick_ : -forever);
  frame_.events_ = events_;
  return frame_;
}

void View::interpolate(double tick) {
  const auto whole = static_cast<std::int64_t>(std::floor(tick));
  SceneBuilder::clear(scene_);
  for (const auto& [id, life] : replica_.lives()) {
    const auto& states = life.states;
    if (whole < id.start || whole >= life.end || states.size() == 0) continue;
    if (space_of(id.key) == Space::entity && scene_.entities().size() == max_entities) continue;

    // With no state on one side, or a teleport in between, the entity holds still.
    const auto before = states.find(whole);
    const auto from = before.value_or(0);
    const bool moves = before && from + 1 < states.size() &&
                       states.state(from)[teleports_word] == states.state(from + 1)[teleports_word];
    const auto to = moves ? from + 1 : from;
    const auto fraction = moves ? (tick - static_cast<double>(states.tick(from))) /
                                      static_cast<double>(states.tick(to) - states.tick(from))
                                : 0;

    auto record = add_record(id, life, states.state(from));
    life.table->fields.blend(states.state(from).subspan(first_field_word), states.state(to).subspan(first_field_word),
                             fraction, record);
  }
}

RecordWriter View::add_record(const Replica::LifeId& id, const Replica::Life& life, Words state) {
  const auto index = index_of_key(id.key);
  if (space_of(id.key) == Space::room) return scene_.edit_room();
  if (space_of(id.key) == Space::player) {
    const auto extra = state.first(life.table->state_words()).last(player_extra_words);
    const auto place = scene_.players().size();
    if (place == names_.size()) names_.emplace_back();
    return SceneBuilder::add_player(scene_, static_cast<PlayerId>(index), unpack_text(extra.subspan(1), names_[place]),
                                    extra[0] != 0);
  }
  EntityTraits traits{.teleports = static_cast<std::uint8_t>(state[teleports_word])};
  if (state[owner_word] != 0) traits.owner = static_cast<PlayerId>(state[owner_word] - 1);
  return scene_.add(life.table->kind, {index, life.generation}, traits);
}

void View::take_events(double tick) {
  waiting_.erase(waiting_.begin(), waiting_.begin() + std::ssize(events_));
  events_.clear();
  for (const auto& event : waiting_) {
    if (static_cast<double>(event.tick) > tick) break;
    events_.push_back({event.tick, event.data});
    waiting_bytes_ -= event.data.size() + event_overhead_bytes;
  }
}

}  // namespace tactus
