// Plays in a terminal: WASD steers, space stops and Q leaves.
// Usage: coins_client [HOST:PORT [TOKEN]]
#include <iostream>
#include <thread>

#include <tactus/client.hpp>

#include "coins.hpp"
#include "keyboard.hpp"

namespace {

using namespace std::chrono_literals;

constexpr std::size_t rows = 20;

void steer(tactus::Client& client, char key) {
  if (key == 'q' || key == Keyboard::interrupt) client.leave();
  if (std::string_view{"wasd "}.find(key) == std::string_view::npos) return;
  const auto axis = [&](char less, char more) { return key == more ? 1.0 : key == less ? -1.0 : 0.0; };
  client.set_controls(Controls{{axis('a', 'd'), axis('w', 's')}});
}

void draw(const tactus::Frame& frame, tactus::PlayerId self) {
  std::vector<std::string> lines(rows + 1, std::string(2 * rows + 1, '.'));
  const auto mark = [&](tactus::Vector2 place, char sign) {
    const auto cell = [](double metres, double cells) { return static_cast<std::size_t>(metres / side * cells); };
    lines.at(cell(place.y, rows)).at(cell(place.x, 2 * rows)) = sign;
  };
  for (const auto& entity : frame.entities()) {
    if (const auto coin = entity.as<Coin>()) mark(coin->position, '$');
    if (const auto runner = entity.as<Runner>()) mark(runner->position, entity.owner == self ? '@' : 'o');
  }
  std::string picture = "\x1b[H\x1b[J";
  for (const auto& line : lines) picture += line + '\n';
  if (const auto* own = frame.scene().player(self)) picture += "Score: " + std::to_string(own->read<Score>().coins);
  for (const auto& event : frame.events()) {
    if (event.as<PickedUp>()) picture += '\a';
  }
  std::cout << picture << std::endl;
}

}  // namespace

int main(int argc, char** argv) try {
  Keyboard keyboard;
  tactus::Client client({.server = argc > 1 ? argv[1] : "127.0.0.1:7777",
                         .token = argc > 2 ? argv[2] : "",
                         .game = std::string{Coins::name},
                         .games = {tactus::GameType::of<Coins>()}});
  while (client.state() != tactus::ClientState::closed) {
    while (const auto key = keyboard.next()) steer(client, *key);
    const auto present = tactus::Clock::now() + 33ms;  // a real game asks its display
    const auto& frame = client.frame(present);
    if (client.state() == tactus::ClientState::playing) draw(frame, client.match()->player);
    std::this_thread::sleep_until(present);
  }
  const auto& [reason, text] = client.ending();
  std::cout << tactus::describe(reason) << (text.empty() ? "" : ": ") << text << '\n';
  return reason == tactus::Reason::left || reason == tactus::Reason::match_over ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
