#include "sim/simulation.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <stdexcept>

#include "scene_builder.hpp"
#include "util/bits.hpp"
#include "util/prefetch.hpp"

namespace tactus {
namespace {

constexpr std::string_view own_part = "tactus";
constexpr std::size_t usual_event_bytes = 16;

std::unique_ptr<Rewind> make_rewind(const Schema& schema, Rate rate, Features features) {
  if (schema.max_rewind <= Duration{}) return nullptr;
  return std::make_unique<Rewind>(schema, rate, features.has(Feature::rewind_generations) ? ShowBy::id : ShowBy::index);
}

// Calls `visit(index, name, values)` for each part.
template <class Visit>
void each_part(Bytes state, Visit visit) {
  BitReader in{state};
  for (std::size_t index = 0; index < PartHashes{}.size(); ++index) {
    const auto name = in.view(static_cast<std::size_t>(in.bits(8)));
    std::size_t size = 0;
    for (unsigned byte = 0; byte < 4; ++byte) size |= static_cast<std::size_t>(in.bits(8)) << (8 * byte);
    const auto values = in.view(size);
    if (!in.ok()) return;
    visit(index, name, values);
  }
}

}  // namespace

std::uint64_t hash_bytes(Bytes bytes) noexcept { return XXH3_64bits(bytes.data(), bytes.size()); }

Digest digest_of(Bytes state) noexcept {
  Digest digest;
  each_part(state, [&](std::size_t index, Bytes name, Bytes values) {
    const auto hash = hash_bytes(values);
    digest.parts[index] = static_cast<std::uint32_t>(hash);
    digest.whole = XXH3_64bits_withSeed(name.data(), name.size(), digest.whole ^ hash);
  });
  return digest;
}

std::string differing_part(Bytes state, const PartHashes& ours, const PartHashes& theirs) {
  const auto first = static_cast<std::size_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
  std::string found;
  each_part(state, [&](std::size_t index, Bytes name, Bytes) {
    if (index == first) found = as_text(name);
  });
  return found;
}

Simulation::Simulation(const GameType& type, const RoomSetup& setup, Features features, std::int64_t first_tick,
                       Profiler* profiler)
    : game_{type.create(setup)},
      tick_{first_tick},
      rewind_{make_rewind(type.schema, setup.rate, features)},
      context_{.rate = setup.rate, .has_work = type.work != nullptr, .past = rewind_.get(), .profiler = profiler} {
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
  saved_.reset();
  context_.output.clear();
  std::fill_n(context_.counted.begin(), context_.metrics.size(), 0);
  Tick tick{frame, context_};
  game_->step(tick);
  follow_roster(frame);
  if (!rewind_) return;
  publish(rewind_->draft());
  rewind_->keep_draft(tick_);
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
}

Bytes Simulation::save() {
  saved_.reset();
  writer_.clear();
  writer_.part(own_part);
  writer_.write(tick_, roster_);
  if (rewind_) rewind_->save(writer_);
  writer_.finish();
  game_->save(writer_);
  return writer_.finish();
}

const Simulation::Saved& Simulation::saved() {
  if (saved_) return *saved_;
  const auto bytes = save();
  return saved_.emplace(Saved{bytes, digest_of(bytes)});
}

void Simulation::load(Bytes state) {
  saved_.reset();
  Reader in{state};
  in.part(own_part);
  in.read(tick_, roster_);
  in.require(tick_ >= 0 && tick_ < std::int64_t{1} << max_value_bits, "the tick is out of range");
  in.require(std::ranges::adjacent_find(roster_, std::greater_equal{}, &Member::id) == roster_.end() &&
                 (roster_.empty() || roster_.back().id < max_room_size),
             "the players are not in order");
  if (rewind_) rewind_->load(in);
  game_->load(in);
  in.finish();
}

}  // namespace tactus
