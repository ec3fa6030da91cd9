#include "hockey.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <tactus/math.hpp>

namespace hockey {
namespace {

// In metres and seconds.
constexpr double side = 24;
constexpr double goal_width = 7;
constexpr double skater_radius = 0.8;
constexpr double puck_radius = 0.45;
constexpr double stick_reach = 2;
constexpr double acceleration = 45;
constexpr double shot_speed = 22;
constexpr double skater_drag = 4;
constexpr double puck_drag = 0.6;
constexpr double bounce = 0.85;
constexpr double celebration = 0.3;
constexpr double celebration_speed = 0.25;

// Skaters are entities by their seat.
constexpr std::uint32_t puck_index = tactus::max_room_size;
constexpr std::uint32_t posts_per_goal = 15;

Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }
Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }
Vector operator*(Vector a, double factor) { return {a.x * factor, a.y * factor}; }
double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y; }
double length(Vector a) { return tactus::hypot(a.x, a.y); }
Vector unit(Vector a) { return length(a) > 0 ? a * (1 / length(a)) : Vector{1, 0}; }

std::size_t team_of(tactus::PlayerId player) { return player % 2U; }
Vector goal_of(std::size_t defenders) { return {defenders == 0 ? 0 : side, side / 2}; }
Vector place_of(const tactus::Entity& entity) { return {entity.number(x), entity.number(y)}; }

Vector starting_place(tactus::PlayerId player) {
  const auto row = player / 2U % 5;
  return {team_of(player) == 0 ? side / 4 : 3 * side / 4, side / 2 + (row % 2 == 0 ? 2.0 * row : -2.0 * (row + 1))};
}

void bounce_off_boards(double& place, double& velocity, double size) {
  if (place >= size && place <= side - size) return;
  velocity = std::copysign(velocity, side / 2 - place) * bounce;
  place = std::clamp(place, size, side - size);
}

// The first takes this share of the push, and the second the rest. Returns whether they touch.
template <class Body>
bool collide(Body& first, Body& second, double distance, double share) {
  const auto apart = first.place - second.place;
  const auto overlap = distance - length(apart);
  if (overlap <= 0) return false;
  const auto normal = unit(apart);
  const auto push = (1 + bounce) * std::max(dot(second.velocity - first.velocity, normal), 0.0);
  first = {first.place + normal * (overlap * share), first.velocity + normal * (push * share)};
  second = {second.place - normal * (overlap * (1 - share)), second.velocity - normal * (push * (1 - share))};
  return true;
}

}  // namespace

tactus::Schema Hockey::schema() {
  using tactus::Field;
  const std::vector disc{Field::scalar("x", -1, side + 1, 0.005), Field::scalar("y", -1, side + 1, 0.005),
                         Field::scalar("radius", 0, 1, 0.05)};
  auto skater_fields = disc;
  skater_fields.push_back(Field::angle("heading", 256));
  const auto count = [](const char* field) { return Field::integer(field, 0, UINT32_MAX); };
  return {.axes = {Field::scalar("right", -1, 1, 0.125), Field::scalar("down", -1, 1, 0.125)},
          .buttons = {"shoot"},
          .kinds = {{"skater", skater_fields}, {"puck", disc}, {"post", disc}},
          .room = {Field::scalar("size_m", 0, side, 1), count("left_goals"), count("right_goals")},
          .player = {Field::integer("team", 0, 1), count("goals"), count("shots")}};
}

std::vector<tactus::GameOption> Hockey::options() {
  return {tactus::GameOption::integer("goals_to_win", 0, 0, 1000, "Ends the match; 0 for never")};
}

// Skates round to the far side of the puck from the goal that it attacks, and shoots from there.
void Hockey::bot(tactus::BotTurn& turn) {
  turn.wait_seconds = turn.random.between(0.08, 0.2);
  const auto* self = turn.scene.entity_of(turn.player);
  const auto* target = turn.scene.entity({puck_index});
  if (self == nullptr || target == nullptr) return;

  const auto to_goal = unit(goal_of(1 - team_of(turn.player)) - place_of(*target));
  const auto to_puck = place_of(*target) - place_of(*self);
  const bool is_behind = dot(unit(to_puck), to_goal) > 0.8;
  const auto way = unit(is_behind ? to_puck : to_puck - to_goal * stick_reach);
  turn.input.axes[0] = way.x + turn.random.between(-0.2, 0.2);
  turn.input.axes[1] = way.y + turn.random.between(-0.2, 0.2);
  turn.input.buttons[0] = length(to_puck) < stick_reach + 0.5 && turn.random.chance(is_behind ? 0.7 : 0.15);
}

Hockey::Hockey(const tactus::RoomSetup& setup)
    : goals_to_win_{static_cast<std::uint32_t>(setup.options.integer("goals_to_win"))} {
  face_off();
}

void Hockey::step(tactus::Tick& tick) {
  follow_players(tick);
  if (tick.paused()) return;

  for (const auto& input : tick.inputs()) {
    auto& player = skaters_[input.player];
    const Vector stick{input.axes[0], input.axes[1]};
    player.body.velocity =
        player.body.velocity + stick * (acceleration * tick.seconds() / std::max(length(stick), 1.0));
    if (length(stick) > 0) player.heading = tactus::atan2(stick.y, stick.x);
    if (input.presses[0] > 0) shoot(tick, input.player, player);
  }
  move(tick.seconds());

  if (celebration_seconds_ > 0) {
    celebration_seconds_ -= tick.seconds();
    if (celebration_seconds_ > 0) return;
    tick.set_speed(1);
    face_off();
  } else if (std::abs(puck_.place.y - side / 2) < goal_width / 2 &&
             std::abs(puck_.place.x - side / 2) >= side / 2 - puck_radius) {
    score(tick, puck_.place.x < side / 2 ? 1 : 0);
  }
}

// The command "pause" stops the match or lets it go on. It goes on too when a player leaves, who may have stopped it.
void Hockey::follow_players(tactus::Tick& tick) {
  bool paused = tick.paused() && tick.leaves().empty();
  for (const auto& command : tick.commands()) paused = paused != (command.data == "pause");
  tick.set_paused(paused);

  for (const auto& leave : tick.leaves()) skaters_.erase(leave.player);
  for (const auto& join : tick.joins())
    skaters_[join.player] = {.body = {starting_place(join.player)},
                             .joined = static_cast<std::uint32_t>(tick.number())};
}

// A sound is due at once, and little is lost if a rollback takes it back.
void Hockey::shoot(tactus::Tick& tick, tactus::PlayerId player, Skater& shooter) {
  ++shooter.shots;
  const auto to_puck = puck_.place - shooter.body.place;
  if (length(to_puck) > stick_reach) return;
  puck_.velocity = unit(to_puck) * shot_speed;
  last_touch_ = player;
  tick.emit("shot by " + std::to_string(player));
}

void Hockey::move(double seconds) {
  const auto glide = [seconds](Body& body, double drag) {
    body.velocity = body.velocity * tactus::exp(-drag * seconds);
    body.place = body.place + body.velocity * seconds;
  };
  const auto keep_in = [](Body& body, double size) {
    bounce_off_boards(body.place.x, body.velocity.x, size);
    bounce_off_boards(body.place.y, body.velocity.y, size);
  };

  glide(puck_, puck_drag);
  for (auto& [id, player] : skaters_) glide(player.body, skater_drag);
  for (auto first = skaters_.begin(); first != skaters_.end(); ++first) {
    auto& body = first->second.body;
    for (auto second = std::next(first); second != skaters_.end(); ++second)
      collide(body, second->second.body, 2 * skater_radius, 0.5);
    if (collide(body, puck_, skater_radius + puck_radius, 0.1)) last_touch_ = first->first;
  }
  for (auto& [id, player] : skaters_) keep_in(player.body, skater_radius);
  keep_in(puck_, puck_radius);
}

// Nobody wants to cheer a goal that never was, so this event waits for the server.
void Hockey::score(tactus::Tick& tick, std::size_t scoring_team) {
  ++goals_[scoring_team];
  const auto scorer = last_touch_ ? skaters_.find(*last_touch_) : skaters_.end();
  if (scorer != skaters_.end() && team_of(scorer->first) == scoring_team) ++scorer->second.goals;

  const auto standing = std::to_string(goals_[0]) + ":" + std::to_string(goals_[1]);
  tick.emit_verified("goal! " + standing);
  if (goals_[scoring_team] == goals_to_win_) tick.end_match(standing);
  puck_.velocity = {};
  celebration_seconds_ = celebration;
  tick.set_speed(celebration_speed);
}

void Hockey::face_off() {
  puck_ = {{side / 2, side / 2}};
  for (auto& [id, player] : skaters_) player.body = {starting_place(id)};
  last_touch_.reset();
  ++face_offs_;
}

void Hockey::publish(tactus::Scene& scene) const {
  const auto add_disc = [&](Kind kind, tactus::EntityId id, const tactus::EntityTraits& traits, Vector place,
                            double size) {
    return scene.add(kind, id, traits).set(x, place.x).set(y, place.y).set(radius, size);
  };
  for (const auto& [id, player] : skaters_) {
    add_disc(skater, {id, player.joined}, {.owner = id, .teleports = face_offs_}, player.body.place, skater_radius)
        .set(heading, player.heading);
    scene.edit_player(id).set(team, static_cast<double>(team_of(id))).set(goals, player.goals).set(shots, player.shots);
  }
  add_disc(puck, {puck_index}, {.teleports = face_offs_}, puck_.place, puck_radius);
  for (std::uint32_t index = 0; index < 2 * posts_per_goal; ++index) {
    const auto across = goal_width * (index % posts_per_goal / (posts_per_goal - 1.0) - 0.5);
    add_disc(post, {puck_index + 1 + index}, {}, goal_of(index / posts_per_goal) + Vector{0, across}, 0.25);
  }
  scene.edit_room().set(size_m, side).set(left_goals, goals_[0]).set(right_goals, goals_[1]);
}

void Hockey::save(tactus::Writer& out) const {
  out.part("skaters");
  out.write(skaters_);
  out.part("puck");
  out.write(puck_, last_touch_);
  out.part("score");
  out.write(goals_, face_offs_, celebration_seconds_);
}

void Hockey::load(tactus::Reader& in) {
  in.part("skaters");
  in.read(skaters_);
  in.require(skaters_.empty() || skaters_.rbegin()->first < puck_index, "a skater has no seat");
  in.part("puck");
  in.read(puck_, last_touch_);
  in.part("score");
  in.read(goals_, face_offs_, celebration_seconds_);
}

}  // namespace hockey
