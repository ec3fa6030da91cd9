#include "skirmish.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <utility>

#include <tactus/math.hpp>

namespace skirmish {
namespace {

// In metres and seconds.
constexpr float side = 256;
constexpr float cell_size = 2;
constexpr float speed = 5;
constexpr float elbow_room = 1;
constexpr float least_push = 0.1F;  // or crowds would never settle
constexpr float reach = 2;
constexpr float arrived = 3;
constexpr double camp_distance = 90;
constexpr double camp_size = 14;
constexpr double think_seconds = 0.1;

constexpr std::uint8_t full_health = 100;
constexpr std::uint8_t damage = 4;
// In a crush, a unit minds only this many others a cell, which bounds the cost of a step.
constexpr int max_neighbours = 12;
constexpr std::uint32_t nobody = UINT32_MAX;

bool on_the_field(float position) { return position >= 0 && position < side; }
float keep_on_the_field(float position) { return std::clamp(position, 0.0F, side - 0.01F); }
std::size_t cell_of(float position) { return static_cast<std::size_t>(position / cell_size); }
std::uint8_t metres(double position) { return static_cast<std::uint8_t>(std::clamp(position, 0.0, 255.0)); }

}  // namespace

tactus::Schema Skirmish::schema() {
  using tactus::Field;
  return {
      .kinds = {{"unit",
                 {Field::scalar("x", 0, side, 0.01), Field::scalar("y", 0, side, 0.01), Field::angle("heading", 256),
                  Field::integer("health", 0, full_health), Field::integer("selected", 0, 1)}}},
      .player = {Field::integer("kills", 0, UINT32_MAX)}};
}

std::vector<tactus::GameOption> Skirmish::options() {
  return {tactus::GameOption::integer("units", 2000, 1, 200'000, "Units, shared among the armies")};
}

// About twice a second, orders the units around one of its own to somewhere near the middle.
void Skirmish::bot(tactus::BotTurn& turn) {
  auto& random = turn.random;
  double centre_x = side / 2;
  double centre_y = side / 2;
  std::uint32_t own = 0;
  for (const auto& unit : turn.scene.entities()) {
    if (unit.owner != turn.player || random.below(++own) != 0) continue;
    centre_x = unit.number(x);
    centre_y = unit.number(y);
  }
  const auto half = random.between(4, 16);
  const Order order{metres(centre_x - half), metres(centre_y - half),         metres(centre_x + half),
                    metres(centre_y + half), metres(random.between(48, 208)), metres(random.between(48, 208))};
  turn.commands.emplace_back(reinterpret_cast<const char*>(&order), sizeof order);
  turn.wait_seconds = random.between(0.3, 0.7);
}

Skirmish::Skirmish(const tactus::RoomSetup& setup)
    : random_{setup.seed},
      units_(static_cast<std::size_t>(setup.options.integer("units"))),
      kills_(setup.room_size),
      think_ticks_{std::max<std::int64_t>(setup.rate.slots_in(tactus::from_seconds(think_seconds)), 1)},
      first_in_cell_(grid_side * grid_side),
      next_in_cell_(units_.size()) {
  for (std::size_t index = 0; index < units_.size(); ++index) respawn(index);
}

// The camps lie on a circle.
void Skirmish::respawn(std::size_t index) {
  const auto bearing = 2 * std::numbers::pi * static_cast<double>(army_of(index)) / static_cast<double>(kills_.size());
  const auto near = [&](double offset) {
    return static_cast<float>(side / 2 + camp_distance * offset + random_.between(-camp_size, camp_size));
  };
  auto& unit = units_[index];
  unit.x = unit.goal_x = near(tactus::cos(bearing));
  unit.y = unit.goal_y = near(tactus::sin(bearing));
  unit.speed_x = unit.speed_y = 0;
  unit.health = full_health;
  unit.selected = false;
  ++unit.lives;
}

void Skirmish::step(tactus::Tick& tick) {
  for (const auto& join : tick.joins()) kills_[join.player] = 0;
  for (const auto& command : tick.commands()) {
    Order order{};
    if (command.data.size() != sizeof order) continue;
    std::memcpy(&order, command.data.data(), sizeof order);
    obey(command.player, order);
  }

  sort_into_grid();
  // Units think in turns, ten times a second each, and keep their course in between.
  for (auto number = tick.number() - tick.ticks(); number < tick.number(); ++number) {
    const auto stride = static_cast<std::size_t>(think_ticks_);
    for (auto index = static_cast<std::size_t>(number % think_ticks_); index < units_.size(); index += stride) {
      if (units_[index].health > 0) think(index);
    }
  }

  const auto seconds = static_cast<float>(tick.seconds());
  for (std::size_t index = 0; index < units_.size(); ++index) {
    auto& unit = units_[index];
    unit.x = keep_on_the_field(unit.x + unit.speed_x * seconds);
    unit.y = keep_on_the_field(unit.y + unit.speed_y * seconds);
    if (unit.health == 0) respawn(index);
  }
}

void Skirmish::obey(tactus::PlayerId player, const Order& order) {
  const auto within = [](float position, int low, int high) {
    return static_cast<int>(position) >= low && static_cast<int>(position) <= high;
  };
  for (std::size_t index = player; index < units_.size(); index += kills_.size()) {
    auto& unit = units_[index];
    unit.selected = within(unit.x, order.left, order.right) && within(unit.y, order.top, order.bottom);
    if (!unit.selected) continue;
    unit.goal_x = order.goal_x;
    unit.goal_y = order.goal_y;
  }
}

void Skirmish::sort_into_grid() {
  std::ranges::fill(first_in_cell_, nobody);
  for (std::uint32_t index = 0; index < units_.size(); ++index) {
    auto& first = first_in_cell_[cell_of(units_[index].y) * grid_side + cell_of(units_[index].x)];
    next_in_cell_[index] = std::exchange(first, index);
  }
}

// A unit stands to fight while an enemy is in reach, and otherwise makes for its goal. Either way it gives way to
// others.
void Skirmish::think(std::size_t index) {
  auto& unit = units_[index];
  float push_x = 0;
  float push_y = 0;
  Unit* enemy = nullptr;

  const auto mind = [&](std::uint32_t other_index) {
    auto& other = units_[other_index];
    const auto dx = unit.x - other.x;
    const auto dy = unit.y - other.y;
    const auto squared = dx * dx + dy * dy;
    if (other_index == index || other.health == 0 || squared > reach * reach) return;
    if (enemy == nullptr && army_of(other_index) != army_of(index)) enemy = &other;
    if (squared >= elbow_room * elbow_room || squared < 1e-8F) return;
    const auto strength = elbow_room / std::sqrt(squared) - 1;
    push_x += dx * strength;
    push_y += dy * strength;
  };
  for (auto row = cell_of(keep_on_the_field(unit.y - reach)); row <= cell_of(keep_on_the_field(unit.y + reach));
       ++row) {
    for (auto column = cell_of(keep_on_the_field(unit.x - reach)); column <= cell_of(keep_on_the_field(unit.x + reach));
         ++column) {
      auto other = first_in_cell_[row * grid_side + column];
      for (int minded = 0; other != nobody && minded < max_neighbours; other = next_in_cell_[other], ++minded)
        mind(other);
    }
  }

  const auto to_x = unit.goal_x - unit.x;
  const auto to_y = unit.goal_y - unit.y;
  const auto distance = std::sqrt(to_x * to_x + to_y * to_y);
  if (enemy == nullptr && distance > arrived) {
    push_x += to_x / distance;
    push_y += to_y / distance;
    unit.heading = static_cast<float>(tactus::atan2(to_y, to_x));
  }
  const auto pace = push_x * push_x + push_y * push_y < least_push * least_push ? 0 : speed;
  unit.speed_x = std::clamp(push_x, -1.0F, 1.0F) * pace;
  unit.speed_y = std::clamp(push_y, -1.0F, 1.0F) * pace;

  if (enemy == nullptr) return;
  enemy->health -= std::min(enemy->health, damage);
  if (enemy->health == 0) ++kills_[army_of(index)];
}

void Skirmish::publish(tactus::Scene& scene) const {
  for (std::uint32_t index = 0; index < units_.size(); ++index) {
    const auto& unit = units_[index];
    scene.add(0, {index, unit.lives}, {.owner = static_cast<tactus::PlayerId>(army_of(index))})
        .set(x, unit.x)
        .set(y, unit.y)
        .set(heading, unit.heading)
        .set(health, unit.health)
        .set(selected, unit.selected ? 1 : 0);
  }
  for (const auto& player : scene.players()) {
    if (player.id < kills_.size()) scene.edit_player(player.id).set(kills, kills_[player.id]);
  }
}

void Skirmish::save(tactus::Writer& out) const {
  out.part("random");
  out.write(random_);
  out.part("kills");
  out.write(kills_);
  out.part("units");
  out.write(units_);
}

void Skirmish::load(tactus::Reader& in) {
  const auto armies = kills_.size();
  in.part("random");
  in.read(random_);
  in.part("kills");
  in.read(kills_);
  in.part("units");
  in.read(units_);
  in.require(kills_.size() == armies && units_.size() == next_in_cell_.size(), "it is of a match of another size");
  in.require(std::ranges::all_of(units_,
                                 [](const Unit& unit) {
                                   return on_the_field(unit.x) && on_the_field(unit.y) && on_the_field(unit.goal_x) &&
                                          on_the_field(unit.goal_y) && std::abs(unit.speed_x) <= speed &&
                                          std::abs(unit.speed_y) <= speed;
                                 }),
             "a unit is off the field, or too fast");
}

}  // namespace skirmish
