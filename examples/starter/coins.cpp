#include "coins.hpp"

#include <algorithm>

namespace {

constexpr double metres_per_second = 5;
constexpr double reach = 0.7;

// One step of one runner. The server and the client's prediction share it.
Runner run(const Runner& runner, const Controls& controls, double seconds) {
  const auto to = runner.position + controls.move * (metres_per_second * seconds);
  return {{std::clamp(to.x, 0.0, side), std::clamp(to.y, 0.0, side)}};
}

}  // namespace

tactus::Schema Coins::schema() {
  return {.axes = tactus::axes_of<Controls>(),
          .kinds = tactus::kinds_of<Runner, Coin>(),
          .player = tactus::fields_of<Score>(),
          .events = tactus::kinds_of<PickedUp>()};
}

std::vector<tactus::GameOption> Coins::options() {
  return {tactus::GameOption::integer("goal", 1000, 1, 1'000'000, "Coins that win a match")};
}

Coins::Coins(const tactus::RoomSetup& setup)
    : goal_{static_cast<std::uint32_t>(setup.options.integer("goal"))}, random_{setup.seed}, seats_(setup.room_size) {
  for (auto& spot : spots_) drop_coin(spot);
}

// A new generation makes it a new entity, so clients do not slide the old coin to the new place.
void Coins::drop_coin(Spot& spot) {
  ++spot.generation;
  spot.coin.position = {random_.between(0, side), random_.between(0, side)};
}

void Coins::step(tactus::Tick& tick) {
  for (const auto& leave : tick.leaves()) seats_[leave.player].present = false;
  for (const auto& join : tick.joins()) {
    seats_[join.player] = {true, seats_[join.player].generation + 1, {{side / 2, side / 2}}};
  }
  for (const auto& input : tick.inputs()) {
    auto& seat = seats_[input.player];
    seat.runner = run(seat.runner, input.read<Controls>(), tick.seconds());
    for (auto& spot : spots_) {
      if ((spot.coin.position - seat.runner.position).length() > reach) continue;
      drop_coin(spot);
      tick.send_to(input.player, PickedUp{goal_ - ++seat.score.coins});
      if (seat.score.coins == goal_) return tick.end_match("player " + std::to_string(input.player) + " won");
    }
  }
}

void Coins::publish(tactus::Scene& scene) const {
  std::uint32_t index = 0;
  for (const auto& spot : spots_) scene.publish({index++, spot.generation}, spot.coin);
  for (tactus::PlayerId player = 0; const auto& seat : seats_) {
    if (seat.present) {
      scene.publish({index + player, seat.generation}, seat.runner, {.owner = player});
      scene.edit_player(player).set(seat.score);
    }
    ++player;
  }
}

void Coins::predict(tactus::Prediction& step) {
  const auto* own = step.scene().owned<Runner>(step.input().player);
  if (own != nullptr) step.edit(*own).set(run(own->read<Runner>(), step.input().read<Controls>(), step.seconds()));
}

// Heads for the nearest coin.
void Coins::bot(tactus::BotTurn& turn) {
  turn.wait_seconds = turn.random.between(0.05, 0.15);
  const auto* own = turn.scene.owned<Runner>(turn.player);
  if (own == nullptr) return;
  std::optional<tactus::Vector2> nearest;
  for (const auto& entity : turn.scene.entities()) {
    const auto coin = entity.as<Coin>();
    if (!coin) continue;
    const auto way = coin->position - own->read<Runner>().position;
    if (!nearest || way.length() < nearest->length()) nearest = way;
  }
  if (nearest) turn.set_controls(Controls{*nearest});
}

void Coins::save(tactus::Writer& out) const {
  out.part("all");
  out.write(random_, seats_, spots_);
}

void Coins::load(tactus::Reader& in) {
  const auto seats = seats_.size();
  in.part("all");
  in.read(random_, seats_, spots_);
  in.require(seats_.size() == seats, "it is of a room of another size");
}
