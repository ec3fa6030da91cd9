#include "bots/bot.hpp"

#include <algorithm>
#include <numbers>

namespace tactus {

void take_turn(const GameType* game, BotTurn& turn) {
  if (game != nullptr && game->bot) return game->bot(turn);

  const auto& schema = turn.scene.schema();
  auto& random = turn.random;
  for (std::size_t index = 0; index < schema.axes.size(); ++index) {
    const auto& axis = schema.axes[index];
    const bool is_angle = axis.type == Field::Type::angle;
    turn.input.axes[index] = is_angle ? random.between(0, 2 * std::numbers::pi) : random.between(axis.min, axis.max);
  }
  for (std::size_t index = 0; index < schema.buttons.size(); ++index) turn.input.buttons[index] = random.chance(0.3);
  turn.wait_seconds = random.between(0.2, 1);
  if (random.chance(turn.wait_seconds)) turn.commands.emplace_back("ping");
}

const GameType* Bot::find_game(const Match& match) const noexcept {
  const auto game = std::ranges::find_if(
      *games_, [&](const GameType& type) { return type.name == match.game && type.schema == match.schema; });
  return game == games_->end() ? nullptr : &*game;
}

bool Bot::looks(const Match& match) const noexcept {
  const auto* game = find_game(match);
  return game != nullptr && game->bot;
}

void Bot::act(Client& client, const Frame& frame, TimePoint now) {
  if (client.state() != ClientState::playing || !is_due(now)) return;
  const auto& match = *client.match();
  BotTurn turn{match.player, frame.scene(), random_};
  take_turn(find_game(match), turn);
  client.set_input(turn.input);
  // A bot whose queue is full says less, as a player would.
  for (const auto& command : turn.commands) static_cast<void>(client.send_command(command));
  next_turn_ = now + from_seconds(std::clamp(turn.wait_seconds, 0.0, 3600.0));
}

}  // namespace tactus
