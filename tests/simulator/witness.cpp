#include "witness.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <tactus/random.hpp>

namespace tactus::simulator {
namespace {

constexpr std::int64_t moments = 1'000'000;

}  // namespace

void require(bool holds, std::string_view claim) {
  if (!holds) throw std::logic_error{"it is not so that " + std::string{claim}};
}

std::int64_t World::ticks_in(double seconds) const noexcept { return std::llround(seconds * hertz); }

std::int64_t World::time_at(std::int64_t tick) const noexcept {
  const auto cycle = ticks_in(cycle_seconds);
  const auto lively = cycle - ticks_in(still_seconds);
  return tick / cycle * lively + std::min(tick % cycle, lively);
}

std::vector<World::Thing> World::at(std::int64_t tick) const {
  const auto time = time_at(tick);
  std::vector<Thing> all;
  for (std::uint32_t index = 0; index < things; ++index) {
    Random habits{index};
    const std::int64_t life = 2 + habits.below(habits.chance(0.2) ? 20 : 600);
    const std::int64_t stride = 2 + habits.below(200);
    const auto age = time + habits.below(600);
    if (habits.chance(0.3) && age % life > life / 2) continue;

    const auto last_moved = age - std::max<std::int64_t>(age % stride - stride / 2, 0);
    Thing thing{.id = {index, static_cast<std::uint32_t>(age / life)}, .moment = last_moved % moments};
    if (habits.chance(0.2)) thing.traits.teleports = static_cast<std::uint8_t>(last_moved / 37);
    if (habits.chance(0.8)) thing.traits.place = {static_cast<double>((index + last_moved / 8) % 100), 0};
    thing.traits.hidden = habits.chance(0.2) && age / stride % 2 == 0;
    if (habits.chance(0.1)) thing.shown_to = static_cast<PlayerId>(age / 50 % 6);
    all.push_back(thing);
  }
  // Only some players have one, so that the others can share an encoding.
  for (PlayerId owner = 2; owner < secrets; ++owner)
    all.push_back({.id = {first_secret + owner}, .traits = {.owner = owner, .hidden = true}, .moment = time % moments});
  return all;
}

std::optional<Place> World::view_of(PlayerId player, std::int64_t tick) const noexcept {
  if (!has_views || player % 2 == 0 || player == spectators) return std::nullopt;
  return Place{static_cast<double>((time_at(tick) / 3 + std::int64_t{17} * player) % 100), 0};
}

double World::position_of(EntityId id, std::int64_t at_moment) noexcept {
  return static_cast<double>((at_moment * (id.index % 7) + seal_of(id, at_moment) % 5) % 100'000) / 100;
}

std::int64_t World::seal_of(EntityId id, std::int64_t at_moment) noexcept {
  return Random{id.index + 4096 * (std::uint64_t{id.generation} * moments + static_cast<std::uint64_t>(at_moment))}
      .below(4096);
}

std::string numbered_command(VisitorId visitor, std::int64_t number) {
  Random random{static_cast<std::uint64_t>(number)};
  auto text = static_cast<char>(visitor) + std::to_string(number) + ' ';
  for (auto count = random.below(random.chance(0.03) ? 3000 : 20); count > 0; --count)
    text += static_cast<char>(random.next());
  return text;
}

Secret Secret::of(PlayerId owner, std::int64_t time) noexcept {
  const auto first = mark << 16U | std::uint32_t{owner} << 11U | static_cast<std::uint32_t>(time / 5 % 2048);
  return {{first, ~first}};
}

GameType Witness::type(std::uint64_t seed) {
  auto type = GameType::of<Witness>();
  if (seed % 2 == 0) return type;
  type.schema.kinds.push_back(kinds_of<Satchel>()[0]);
  type.schema.player = fields_of<Secret>();
  return type;
}

Schema Witness::schema() {
  return {.axes = {Field::scalar("forward", -1, 1, 0.01)},
          .buttons = {"fire"},
          .kinds = {{"thing",
                     {Field::scalar("position", 0, 1000, 0.01), Field::angle("heading", 256),
                      Field::integer("moment", 0, moments), Field::integer("seal", 0, 4095)}}}};
}

std::vector<GameOption> Witness::options() {
  return {GameOption::integer("things", 0, 0, World::first_secret, "Entities"),
          GameOption::integer("views", 0, 0, 1, "Whether players have views")};
}

Witness::Witness(const RoomSetup& setup)
    : world_{setup.rate.hertz(), static_cast<std::uint32_t>(setup.options.integer("things")),
             setup.options.integer("views") == 1},
      seed_{setup.seed} {}

void Witness::step(Tick& tick) {
  tick_ = tick.number();
  for (const auto& join : tick.joins()) change(join.player, Presence::vacant, Presence::present);
  for (const auto player : tick.back()) change(player, Presence::away, Presence::present);
  for (const auto player : tick.away()) {
    change(player, Presence::present, Presence::away);
    ++seats_[player].absences;
  }
  for (const auto& leave : tick.leaves())
    require(std::exchange(seats_[leave.player], {}).presence != Presence::vacant, "a leave follows a join");
  for (const auto& input : tick.inputs()) seats_[input.player].presses += input.presses[0];

  for (const auto& [id, data] : tick.backend_messages())
    require(std::exchange(last_message_, id) < id && data == id,
            "the backend's messages count once, whole and in order");
  for (const auto& [player, data] : tick.commands()) {
    if (data == kick_request) {
      tick.kick(player, "as asked");
      continue;
    }
    auto& seat = seats_[player];
    require(seat.presence == Presence::present, "no command comes from a player who is away");
    if (const auto sender = static_cast<VisitorId>(data[0]); sender != seat.holder) seat = {Presence::present, sender};
    require(data == numbered_command(seat.holder, seat.commands++), "commands count once, whole and in order");
    tick.emit_to(player, data);
  }
  if (++steps_ % 16 == 0) tick.emit(count_mark + std::to_string(steps_ / 16));
  if (steps_ % 16 == 8) tick.emit_unreliable(spark_mark + std::to_string(steps_ / 16));
}

void Witness::change(PlayerId player, Presence from, Presence to) {
  require(std::exchange(seats_[player].presence, to) == from, "a join, and then away and back by turns");
}

const Witness::Seat* Witness::seat_of(VisitorId visitor) const noexcept {
  const auto* seat = std::ranges::find(seats_, visitor, &Seat::holder);
  return seat != seats_.end() ? seat : nullptr;
}

void Witness::publish(Scene& scene) const {
  const auto things = world_.at(tick_);
  if (!scene.schema().player.empty()) publish_secrets(scene, things);
  for (const auto& thing : things) {
    scene.add(0, thing.id, thing.traits)
        .set(World::position, World::position_of(thing.id, thing.moment))
        .set(World::heading, static_cast<double>(thing.moment % 1000) / 20)
        .set(World::moment, static_cast<double>(thing.moment))
        .set(World::seal, static_cast<double>(World::seal_of(thing.id, thing.moment)));
    if (thing.shown_to) scene.show(thing.id, *thing.shown_to);
  }
  for (const auto& player : scene.players()) {
    if (const auto centre = world_.view_of(player.id, tick_)) scene.set_view(player.id, *centre, World::view_radius);
  }
}

void Witness::publish_secrets(Scene& scene, const std::vector<World::Thing>& things) const {
  const auto time = world_.time_at(tick_);
  for (const auto& player : scene.players()) scene.edit_player(player.id).set(Secret::of(player.id, time));
  for (std::uint32_t index = 0; index < World::satchels; ++index) {
    const auto owner = static_cast<PlayerId>((index + time / (7 + 40 * index)) % World::secrets);
    const auto on = index % 2 == 0 ? std::nullopt : std::optional{things[index % things.size()].id};
    scene.publish({World::first_satchel + index}, Satchel{Secret::of(owner, time), on}, {.owner = owner});
  }
}

void Witness::save(Writer& out) const {
  out.part("all");
  out.write(tick_, steps_, last_message_, seats_);
}

void Witness::load(Reader& in) {
  in.part("all");
  in.read(tick_, steps_, last_message_, seats_);
}

}  // namespace tactus::simulator
