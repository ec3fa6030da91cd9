#include "arena.hpp"

#include <algorithm>
#include <numbers>

namespace arena {
namespace {

using std::numbers::pi;
using tactus::PlayerId;

constexpr double run_speed = 6;
constexpr double reload_time = 0.2;
constexpr int max_pillars = 16;

// The server and the prediction share this, so that they differ only where a packet does.
Point run(Point from, Point wish, double seconds) {
  const auto to = from + wish * (run_speed * seconds / std::max(wish.length(), 1.0));
  const auto inside = [](double value) { return std::clamp(value, fighter_radius, side - fighter_radius); };
  return {inside(to.x), inside(to.y)};
}

}  // namespace

tactus::Schema Arena::schema() {
  return {.axes = tactus::axes_of<Controls>(),
          .buttons = tactus::buttons_of<Controls>(),
          .kinds = tactus::kinds_of<Body, Pillar>(),
          .room = tactus::fields_of<Ground>(),
          .player = tactus::fields_of<Score>(),
          .max_rewind = std::chrono::milliseconds{500}};
}

std::vector<tactus::GameOption> Arena::options() {
  using tactus::GameOption;
  return {GameOption::integer("pillars", 12, 0, max_pillars, "Pillars, which block moves, shots and sight"),
          GameOption::integer("kills_to_win", 0, 0, 1'000'000, "Ends the match; 0 for never")};
}

// Each pillar has a cell of a grid to itself, so there is always a way between them.
Arena::Arena(const tactus::RoomSetup& setup)
    : kills_to_win_{static_cast<std::uint32_t>(setup.options.integer("kills_to_win"))},
      random_{setup.seed},
      fighters_(setup.room_size) {
  constexpr double cell = side / 4;
  auto wanted = setup.options.integer("pillars");
  for (int place = 0; place < max_pillars; ++place) {
    if (!random_.chance(wanted / static_cast<double>(max_pillars - place))) continue;
    const auto within = [&](int number) { return cell * (number + random_.between(0.35, 0.65)); };
    pillars_.push_back({{{within(place % 4), within(place / 4)}, random_.below(121) / 100.0 + 1}});
    --wanted;
  }
  witnesses_.reserve(setup.room_size + 1);
}

void Arena::spawn(Fighter& one) {
  one.body.centre = {random_.between(1, side - 1), random_.between(1, side - 1)};
  for (const auto& obstacle : pillars_) one.body.centre = obstacle.push_out(one.body.centre, fighter_radius);
  one.body.health = full_health;
  ++one.respawns;
}

void Arena::step(tactus::Tick& tick) {
  for (const auto& leave : tick.leaves()) fighters_[leave.player].present = false;
  for (const auto& join : tick.joins()) {
    auto& one = fighters_[join.player];
    spawn(one = {.present = true, .generation = one.generation + 1});
  }
  // Shots leave from where the shooter stood as they pressed, which is before this step's move.
  for (const auto& input : tick.inputs()) {
    auto& one = fighters_[input.player];
    const auto controls = input.read<Controls>();
    one.body.heading = controls.aim;
    one.reload_seconds = std::max(one.reload_seconds - tick.seconds(), 0.0);
    if (one.reload_seconds == 0 && controls.fire) shoot(tick, input);
  }
  for (const auto& input : tick.inputs()) {
    auto& place = fighters_[input.player].body.centre;
    place = run(place, input.read<Controls>().move, tick.seconds());
    for (const auto& obstacle : pillars_) place = obstacle.push_out(place, fighter_radius);
  }
  if (tick.closing_in() == 0) {
    const auto rank = [](const Fighter& one) { return std::pair{one.present, one.score.kills}; };
    const auto best = std::ranges::max_element(fighters_, {}, rank);
    tick.end_match(tactus::to_bytes(Result{static_cast<PlayerId>(best - fighters_.begin())}));
  }
}

void Arena::predict(tactus::Prediction& step) {
  const auto* own = step.scene().entity_of(step.input().player);
  if (own == nullptr) return;
  const auto controls = step.input().read<Controls>();
  auto body = own->read<Body>();
  body.heading = controls.aim;
  body.centre = run(body.centre, controls.move, step.seconds());
  for (const auto& entity : step.scene().entities()) {
    if (const auto pillar = entity.as<Pillar>()) body.centre = pillar->push_out(body.centre, fighter_radius);
  }
  step.edit(*own).set(body);
}

void Arena::shoot(tactus::Tick& tick, const tactus::PlayerInput& input) {
  auto& shooter = fighters_[input.player];
  shooter.reload_seconds = reload_time;
  ++shooter.score.shots;

  const auto direction = Point::towards(shooter.body.heading);
  const auto to_wall = [](double from, double pace) {
    return pace == 0 ? 2 * side : ((pace > 0 ? side : 0) - from) / pace;
  };
  auto reach = std::min(to_wall(shooter.body.centre.x, direction.x), to_wall(shooter.body.centre.y, direction.y));
  const tactus::Entity* struck = nullptr;
  for (const auto& entity : tick.seen_by(input).entities()) {
    const auto distance = entity.read<Pillar>().hit_by(shooter.body.centre, direction);
    if (entity.owner == input.player || !distance || *distance >= reach) continue;
    reach = *distance;
    struck = &entity;
  }

  const bool at_fighter = struck != nullptr && struck->owner && *struck->owner < fighters_.size();
  const auto& victim = at_fighter ? fighters_[*struck->owner] : shooter;

  // A tracer gives away both its ends, so apart from those two it goes only to those who see both.
  witnesses_.assign(1, tactus::spectators);
  for (const auto& other : tick.inputs()) {
    const auto& viewer = fighters_[other.player];
    const bool involved = &viewer == &shooter || &viewer == &victim;
    if (involved || (sees(viewer, shooter) && sees(viewer, victim))) witnesses_.push_back(other.player);
  }
  tick.send_to(witnesses_, Tracer{shooter.body.centre, shooter.body.centre + direction * reach});

  // Whoever has left or respawned since is no longer the one who was seen.
  if (at_fighter && victim.present && victim.generation == struck->id.generation &&
      victim.respawns == struck->teleports) {
    wound(tick, input.player, *struck->owner);
  }
}

void Arena::wound(tactus::Tick& tick, PlayerId shooter, PlayerId victim) {
  ++fighters_[shooter].score.hits;
  if (--fighters_[victim].body.health > 0) return;
  ++fighters_[victim].score.deaths;
  spawn(fighters_[victim]);
  tick.send(Kill{shooter, victim});
  if (++fighters_[shooter].score.kills == kills_to_win_) tick.end_match(tactus::to_bytes(Result{shooter}));
}

// Pillars count as a little thinner, so that a fighter appears as their edge comes round one.
bool Arena::sees(const Fighter& viewer, const Fighter& other) const noexcept {
  const auto offset = other.body.centre - viewer.body.centre;
  const auto distance = offset.length();
  return distance == 0 || std::ranges::none_of(pillars_, [&](const Circle& obstacle) {
           const Circle core{obstacle.centre, obstacle.radius - fighter_radius};
           return core.hit_by(viewer.body.centre, offset * (1 / distance)).value_or(distance) < distance;
         });
}

void Arena::publish(tactus::Scene& scene) const {
  scene.edit_room().set(Ground{});
  const auto seats = static_cast<PlayerId>(fighters_.size());
  for (PlayerId player = 0; player < seats; ++player) {
    const auto& one = fighters_[player];
    if (!one.present) continue;
    const tactus::EntityId id{player, one.generation};
    scene.publish(id, one.body, {.owner = player, .teleports = one.respawns, .hidden = true});
    scene.edit_player(player).set(one.score);

    scene.show(id, tactus::spectators);
    for (PlayerId viewer = 0; viewer < seats; ++viewer) {
      if (viewer != player && fighters_[viewer].present && sees(fighters_[viewer], one)) scene.show(id, viewer);
    }
  }
  for (std::uint32_t index = seats; const auto& pillar : pillars_) scene.publish({index++}, pillar);
}

// Circles the nearest fighter in sight and fires at it, not very well; with none in sight, wanders.
void Arena::bot(tactus::BotTurn& turn) {
  turn.wait_seconds = turn.random.between(0.2, 0.6);
  auto course = turn.random.between(0, 2 * pi);
  Controls controls{.aim = course};
  if (const auto* own = turn.scene.entity_of(turn.player)) {
    std::optional<Point> nearest;
    for (const auto& entity : turn.scene.entities()) {
      const auto offset = entity.read<Pillar>().centre - own->read<Body>().centre;
      if (entity.is<Body>() && &entity != own && (!nearest || offset.length() < nearest->length())) nearest = offset;
    }
    if (nearest) {
      controls.aim = nearest->angle() + turn.random.between(-0.1, 0.1);
      controls.fire = turn.random.chance(0.4);
      course = nearest->angle() + turn.random.between(-2, 2);
    }
  }
  controls.move = Point::towards(course);
  turn.set_controls(controls);
  if (turn.random.chance(turn.wait_seconds)) turn.commands.emplace_back("ping");
}

// The pillars never change, so the seed that made them says all there is to say.
void Arena::save(tactus::Writer& out) const {
  out.part("fighters");
  out.write(random_, fighters_);
}

void Arena::load(tactus::Reader& in) {
  const auto seats = fighters_.size();
  in.part("fighters");
  in.read(random_, fighters_);
  in.require(fighters_.size() == seats, "it is of a room of another size");
}

}  // namespace arena
