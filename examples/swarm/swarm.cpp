#include "swarm.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <thread>

#include <tactus/math.hpp>

namespace swarm {
namespace {

using std::numbers::pi;

constexpr double max_size_m = 10'000;
constexpr double avatar_speed = 6;

// The drills. They cost time and change nothing.
void waste_time(tactus::Duration busy, tactus::Duration sleep) {
  if (busy > tactus::Duration{}) {
    for (const auto until = tactus::Clock::now() + busy; tactus::Clock::now() < until;) {
    }
  }
  std::this_thread::sleep_for(sleep);
}

}  // namespace

tactus::Schema Swarm::schema() {
  using tactus::Field;
  const std::vector body{Field::scalar("x", 0, max_size_m, 0.01), Field::scalar("y", 0, max_size_m, 0.01),
                         Field::angle("heading", 4096)};
  return {.axes = {Field::scalar("move_x", -1, 1, 1.0 / 127), Field::scalar("move_y", -1, 1, 1.0 / 127)},
          .kinds = {{"avatar", body}, {"wanderer", body}, {"rock", body}}};
}

std::vector<tactus::GameOption> Swarm::options() {
  using tactus::GameOption;
  return {GameOption::integer("wanderers", 30, 0, 100'000, "Entities that wander"),
          GameOption::integer("resting", 60, 0, 100'000, "Entities that never move"),
          GameOption::number("size_m", 200, 10, max_size_m, "The side of the square"),
          GameOption::number("view_m", 0, 0, 2 * max_size_m, "How far a player sees; 0 for everything"),
          GameOption::number("match_seconds", 0, 0, 86'400, "Ends each match after this long; 0 for never"),
          GameOption::number("busy_ms", 0, 0, 3'600'000, "A drill: burns CPU in each step"),
          GameOption::number("sleep_ms", 0, 0, 3'600'000, "A drill: sleeps in each step"),
          GameOption::text("drill_room", "", "Confines those drills to the room with this name")};
}

std::vector<tactus::GameMetric> Swarm::metrics() {
  using tactus::GameMetric;
  return {GameMetric::counter("echoes", "Commands sent back as events."),
          GameMetric::gauge("wanderers", "Entities that wander.")};
}

Swarm::Swarm(const tactus::RoomSetup& setup)
    : size_{setup.options.number("size_m")},
      view_{setup.options.number("view_m")},
      match_seconds_{setup.options.number("match_seconds")},
      busy_{tactus::from_seconds(setup.options.number("busy_ms") / 1000)},
      sleep_{tactus::from_seconds(setup.options.number("sleep_ms") / 1000)},
      random_{setup.seed},
      avatars_(setup.room_size),
      wanderers_(static_cast<std::size_t>(setup.options.integer("wanderers"))),
      rocks_(static_cast<std::size_t>(setup.options.integer("resting"))) {
  if (const auto& only = setup.options.text("drill_room"); !only.empty() && only != setup.room) busy_ = sleep_ = {};
  for (auto& one : wanderers_) one.body = random_body();
  for (auto& one : rocks_) one = random_body();
}

Swarm::Body Swarm::random_body() {
  return {random_.between(0, size_), random_.between(0, size_), random_.between(0, 2 * pi)};
}

void Swarm::step(tactus::Tick& tick) {
  for (const auto& leave : tick.leaves()) avatars_[leave.player].present = false;
  for (const auto& join : tick.joins())
    avatars_[join.player] = {random_body(), avatars_[join.player].generation + 1, true};
  for (const auto& input : tick.inputs()) steer(avatars_[input.player].body, input, tick.seconds());
  for (const auto& command : tick.commands()) tick.emit_to(command.player, command.data);
  {
    const auto span = tick.span("wander");
    for (auto& one : wanderers_) wander(one, tick.seconds());
  }
  tick.count(echo_count, static_cast<double>(tick.commands().size()));
  tick.set_gauge(wanderer_count, static_cast<double>(wanderers_.size()));

  seconds_ += tick.seconds();
  if ((match_seconds_ > 0 && seconds_ >= match_seconds_) || tick.closing_in() == 0) {
    tick.end_match(R"({"players":)" + std::to_string(tick.inputs().size()) + "}");
  }
  if (busy_ + sleep_ == tactus::Duration{}) return;
  const auto span = tick.span("drill");
  waste_time(busy_, sleep_);
}

void Swarm::steer(Body& body, const tactus::PlayerInput& input, double seconds) const {
  const auto length = std::sqrt(input.axes[move_x] * input.axes[move_x] + input.axes[move_y] * input.axes[move_y]);
  if (length == 0) return;
  body.heading = tactus::atan2(input.axes[move_y], input.axes[move_x]);
  body.x = std::clamp(body.x + input.axes[move_x] / length * avatar_speed * seconds, 0.0, size_);
  body.y = std::clamp(body.y + input.axes[move_y] / length * avatar_speed * seconds, 0.0, size_);
}

void Swarm::wander(Wanderer& one, double seconds) {
  if ((one.seconds_left -= seconds) <= 0) {
    one.speed = random_.between(1, 6);
    one.turn_rate = random_.between(-2, 2);
    one.seconds_left = random_.between(0.5, 2);
  }
  auto& body = one.body;
  body.heading += one.turn_rate * seconds;
  if (std::abs(body.heading) > pi) body.heading = std::remainder(body.heading, 2 * pi);
  body.x += tactus::cos(body.heading) * one.speed * seconds;
  body.y += tactus::sin(body.heading) * one.speed * seconds;

  const auto bounce = [&](double& position, double reflected_heading) {
    const auto wall = std::clamp(position, 0.0, size_);
    if (wall == position) return;
    position = std::clamp(2 * wall - position, 0.0, size_);
    body.heading = reflected_heading;
  };
  bounce(body.x, pi - body.heading);
  bounce(body.y, -body.heading);
}

void Swarm::publish(tactus::Scene& scene) const {
  const auto add = [&](Kind kind, tactus::EntityId id, const Body& body, tactus::EntityTraits&& traits = {}) {
    if (view_ > 0) traits.place = {body.x, body.y};
    scene.add(kind, id, traits).set(x, body.x).set(y, body.y).set(heading, body.heading);
  };
  std::uint32_t index = 0;
  for (const auto& one : avatars_) {
    const auto player = static_cast<tactus::PlayerId>(index);
    if (one.present) add(avatar, {index, one.generation}, one.body, {.owner = player});
    if (one.present && view_ > 0) scene.set_view(player, {one.body.x, one.body.y}, view_);
    ++index;
  }
  if (view_ > 0) scene.set_view(tactus::spectators, {size_ / 2, size_ / 2}, view_);
  for (const auto& one : wanderers_) add(wanderer, {index++}, one.body);
  for (const auto& one : rocks_) add(rock, {index++}, one);
}

// The rocks never change, so the seed that made them says all there is to say.
void Swarm::save(tactus::Writer& out) const {
  out.part("match");
  out.write(random_, seconds_);
  out.part("avatars");
  out.write(avatars_);
  out.part("wanderers");
  out.write(wanderers_);
}

void Swarm::load(tactus::Reader& in) {
  const auto seats = avatars_.size();
  in.part("match");
  in.read(random_, seconds_);
  in.part("avatars");
  in.read(avatars_);
  in.require(avatars_.size() == seats, "it is of a room of another size");
  in.part("wanderers");
  in.read(wanderers_);
}

}  // namespace swarm
