#include "capture.hpp"

#include <algorithm>
#include <string>

namespace capture {
namespace {

using tactus::EntityId;
using tactus::PlayerId;

constexpr double run_speed = 6;
constexpr double rocket_speed = 24;
constexpr double reload_time = 0.4;
constexpr double muzzle_length = 0.7;
constexpr double reach = 1;  // of a runner's hands, and of a rocket's fuse
constexpr Vector2 on_the_back{-0.8, 0};

// The flags and the crates come first. Then each seat has an index for its runner, and those for its rockets.
constexpr std::uint32_t first_crate_index = 2;
std::uint32_t runner_index(PlayerId player) { return 8 + player * (1 + Capture::rockets_per_player); }
EntityId rocket_id(PlayerId player, std::uint32_t shot) {
  return {runner_index(player) + 1 + shot % Capture::rockets_per_player, shot};
}

Team team_of(PlayerId player) { return player % 2 == 0 ? Team::red : Team::blue; }
std::size_t index_of(Team team) { return static_cast<std::size_t>(team); }
Vector2 base_of(Team team) { return {(team == Team::red ? -1 : 1) * (half_side - 3), 0}; }
bool is_near(Vector2 one, Vector2 other) { return (one - other).length() < reach; }

Vector2 inside(Vector2 place) {
  return {std::clamp(place.x, -half_side, half_side), std::clamp(place.y, -half_side, half_side)};
}

// The server and the prediction share these two. The first returns the rocket, if it fires one.
std::optional<Rocket> run(Runner& runner, const Controls& controls, double seconds) {
  runner.position =
      inside(runner.position + controls.move * (run_speed * seconds / std::max(controls.move.length(), 1.0)));
  runner.heading = controls.aim;
  runner.reload_seconds = std::max(runner.reload_seconds - seconds, 0.0);
  // Less than a step is left, however the wire has rounded it.
  if (!controls.fire || runner.reload_seconds > 0.002 || runner.ammunition == 0) return std::nullopt;
  runner.reload_seconds = reload_time;
  --runner.ammunition;
  ++runner.shots;
  const auto direction = Vector2::towards(runner.heading);
  return Rocket{inside(runner.position + direction * muzzle_length), direction * rocket_speed};
}

// False once it has reached a wall.
bool move(Rocket& rocket, double seconds) {
  const auto next = rocket.position + rocket.velocity * seconds;
  return (rocket.position = inside(next)) == next;
}

void use(Runner& runner, Item item) {
  const auto held = std::ranges::find(runner.inventory, item);
  if (held == runner.inventory.end()) return;
  runner.inventory.erase(held);
  if (item == Item::rockets) runner.ammunition = max_ammunition;
  if (item == Item::bandage) runner.health = full_health;
}

}  // namespace

tactus::Schema Capture::schema() {
  return {.axes = tactus::axes_of<Controls>(),
          .buttons = tactus::buttons_of<Controls>(),
          .kinds = tactus::kinds_of<Runner, Rocket, Flag, Crate>(),
          .player = tactus::fields_of<Score>(),
          .commands = tactus::kinds_of<Use>(),
          .events = tactus::kinds_of<Captured, Blast>()};
}

std::vector<tactus::GameOption> Capture::options() {
  return {tactus::GameOption::integer("captures_to_win", 0, 0, 1'000'000, "Ends the match; 0 for never")};
}

Capture::Capture(const tactus::RoomSetup& setup)
    : captures_to_win_{static_cast<std::uint32_t>(setup.options.integer("captures_to_win"))},
      random_{setup.seed},
      seats_(setup.room_size),
      flags_{{{base_of(Team::red), Team::red}, {base_of(Team::blue), Team::blue}}} {
  for (auto& seat : seats_) seat.runner.inventory.reserve(max_items);
  for (auto& spot : crates_) restock(spot);
}

EntityId Capture::runner_id(PlayerId player) const { return {runner_index(player), seats_[player].generation}; }

void Capture::restock(CrateSpot& spot) {
  const auto somewhere = [&] { return random_.between(-half_side / 2, half_side / 2); };
  spot = {spot.generation + 1, {{somewhere(), somewhere()}, random_.chance(0.6) ? Item::rockets : Item::bandage}};
}

void Capture::drop_flag(PlayerId player) {
  for (auto& flag : flags_) {
    if (flag.carrier == runner_id(player)) flag = {seats_[player].runner.position, flag.team};
  }
}

void Capture::respawn(PlayerId player) {
  auto& runner = seats_[player].runner;
  runner.team = team_of(player);
  runner.position = base_of(runner.team) + Vector2{0, random_.between(-10, 10)};
  runner.health = full_health;
  runner.ammunition = max_ammunition;
  runner.inventory.clear();
  ++seats_[player].respawns;
}

void Capture::step(tactus::Tick& tick) {
  for (const auto& leave : tick.leaves()) {
    drop_flag(leave.player);
    seats_[leave.player].present = false;
    seats_[leave.player].shots = {};
  }
  for (const auto& join : tick.joins()) {
    auto& seat = seats_[join.player];
    seat.present = true;
    seat.score = {};
    ++seat.generation;
    respawn(join.player);
  }
  for (const auto& command : tick.commands()) {
    if (const auto wish = command.as<Use>()) use(seats_[command.player].runner, wish->item);
  }
  for (const auto& input : tick.inputs()) {
    auto& seat = seats_[input.player];
    for (auto& shot : seat.shots) fly(tick, input.player, shot);
    if (const auto rocket = run(seat.runner, input.read<Controls>(), tick.seconds()))
      seat.shots[seat.runner.shots % rockets_per_player] = {seat.runner.shots, rocket};
    pick_up(tick, input.player);
  }
}

void Capture::predict(tactus::Prediction& step) {
  const auto player = step.input().player;
  for (const auto& entity : step.scene().entities()) {
    if (entity.owner != player) continue;
    if (auto rocket = entity.as<Rocket>()) {
      move(*rocket, step.seconds()) ? void(step.edit(entity).set(*rocket)) : step.despawn(entity);
    } else if (auto runner = entity.as<Runner>()) {
      if (const auto fired = run(*runner, step.input().read<Controls>(), step.seconds())) {
        step.spawn(rocket_id(player, runner->shots), *fired, {.owner = player});
        step.play(runner->shots, MuzzleFlash{fired->position});
      }
      step.edit(entity).set(*runner);
    }
  }
}

void Capture::fly(tactus::Tick& tick, PlayerId shooter, Shot& shot) {
  if (!shot.rocket) return;
  const bool flies_on = move(*shot.rocket, tick.seconds());
  const auto victim = std::ranges::find_if(seats_, [&](const Seat& seat) {
    return seat.present && seat.runner.team != team_of(shooter) && is_near(seat.runner.position, shot.rocket->position);
  });
  if (flies_on && victim == seats_.end()) return;

  tick.send(Blast{std::exchange(shot.rocket, std::nullopt)->position});
  if (victim == seats_.end() || --victim->runner.health > 0) return;
  ++seats_[shooter].score.kills;
  drop_flag(static_cast<PlayerId>(victim - seats_.begin()));
  respawn(static_cast<PlayerId>(victim - seats_.begin()));
}

// A runner takes the other team's flag, and sends its own home.
void Capture::pick_up(tactus::Tick& tick, PlayerId player) {
  auto& [present, generation, respawns, runner, score, shots] = seats_[player];
  for (auto& spot : crates_) {
    if (runner.inventory.size() == max_items || !is_near(runner.position, spot.crate.position)) continue;
    runner.inventory.push_back(spot.crate.item);
    restock(spot);
  }
  for (auto& flag : flags_) {
    const bool touches = !flag.carrier && is_near(runner.position, flag.position);
    const bool scores = flag.carrier == runner_id(player) && is_near(runner.position, base_of(runner.team));
    if (touches && flag.team != runner.team) {
      flag = {on_the_back, flag.team, runner_id(player)};
    } else if (scores || (touches && flag.position != base_of(flag.team))) {
      flag = {base_of(flag.team), flag.team};
      ++flag_returns_[index_of(flag.team)];
    }
    if (!scores) continue;
    ++score.captures;
    tick.send(Captured{player, runner.team});
    if (++captures_[index_of(runner.team)] == captures_to_win_)
      tick.end_match(runner.team == Team::red ? R"({"winner":"red"})" : R"({"winner":"blue"})");
  }
}

void Capture::publish(tactus::Scene& scene) const {
  for (std::uint32_t index = 0; index < flags_.size(); ++index)
    scene.publish({index}, flags_[index], {.teleports = flag_returns_[index]});
  for (auto index = first_crate_index; const auto& [generation, crate] : crates_)
    scene.publish({index++, generation}, crate);
  for (PlayerId player = 0; player < static_cast<PlayerId>(seats_.size()); ++player) {
    const auto& seat = seats_[player];
    if (!seat.present) continue;
    scene.publish(runner_id(player), seat.runner, {.owner = player, .teleports = seat.respawns});
    scene.edit_player(player).set(seat.score);
    for (const auto& [number, rocket] : seat.shots) {
      if (rocket) scene.publish(rocket_id(player, number), *rocket, {.owner = player});
    }
  }
}

void Capture::filter_chat(tactus::ChatMessage& message, std::vector<PlayerId>& recipients) const {
  if (message.channel != team_channel) return;
  std::erase_if(recipients, [&](PlayerId player) {
    return player >= seats_.size() || seats_[player].runner.team != seats_[message.from].runner.team;
  });
}

// Goes for the other flag, or home with it, and fires at the nearest enemy.
void Capture::bot(tactus::BotTurn& turn) {
  turn.wait_seconds = turn.random.between(0.1, 0.3);
  const auto* own = turn.scene.owned<Runner>(turn.player);
  if (own == nullptr) return;
  const auto self = own->read<Runner>();

  auto goal = base_of(self.team);
  std::optional<Vector2> enemy;
  for (const auto& entity : turn.scene.entities()) {
    const auto place = entity.world().position;
    const auto offset = Vector2{place.x, place.y} - self.position;
    const auto flag = entity.as<Flag>();
    const auto runner = entity.as<Runner>();
    if (flag && flag->team != self.team && flag->carrier != own->id) goal = {place.x, place.y};
    if (entity.is<Crate>() && self.inventory.empty() && offset.length() < 5) goal = {place.x, place.y};
    if (runner && runner->team != self.team && (!enemy || offset.length() < enemy->length())) enemy = offset;
  }
  const auto course = (goal - self.position).angle() + turn.random.between(-0.6, 0.6);
  const bool fires = enemy && enemy->length() < 12 && turn.random.chance(0.3);
  turn.set_controls(Controls{Vector2::towards(course), fires ? enemy->angle() : course, fires});
  if (self.ammunition == 0 || self.health == 1) turn.send(Use{self.health == 1 ? Item::bandage : Item::rockets});
}

void Capture::save(tactus::Writer& out) const {
  out.part("all");
  out.write(random_, seats_, flags_, flag_returns_, captures_, crates_);
}

void Capture::load(tactus::Reader& in) {
  const auto seats = seats_.size();
  in.part("all");
  in.read(random_, seats_, flags_, flag_returns_, captures_, crates_);
  in.require(seats_.size() == seats, "it is of a room of another size");
  const auto is_sound = [](const Seat& seat) {
    return seat.runner.team <= Team::blue && seat.runner.inventory.size() <= max_items;
  };
  in.require(std::ranges::all_of(seats_, is_sound), "a runner cannot be");
  in.require(flags_[0].team == Team::red && flags_[1].team == Team::blue, "a flag is of the wrong team");
}

}  // namespace capture
