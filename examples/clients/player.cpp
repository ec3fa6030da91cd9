// Plays any sample game in either mode, by that game's own bot if it has one, with nothing but the client SDK.
// Usage: tactus-player [HOST:PORT [SECONDS [TOKEN]]]
#include <iostream>
#include <thread>

#include <tactus/client.hpp>

#include "arena.hpp"
#include "capture.hpp"
#include "hockey.hpp"
#include "skirmish.hpp"
#include "swarm.hpp"

int main(int count, char** arguments) try {
  using namespace std::chrono_literals;
  using namespace tactus;

  const std::vector games{GameType::of<swarm::Swarm>(), GameType::of<arena::Arena>(),
                          GameType::of<skirmish::Skirmish>(), GameType::of<hockey::Hockey>(),
                          GameType::of<capture::Capture>()};
  const std::chrono::seconds length{count > 2 ? std::strtol(arguments[2], nullptr, 10) : 10};
  Client client{{.server = count > 1 ? arguments[1] : "127.0.0.1:7777",
                 .token = count > 3 ? arguments[3] : "",
                 .games = games,
                 .network_thread = true}};

  Random random{1};
  int frames = 0;
  TimePoint next_turn;
  for (auto end = TimePoint::max(); client.state() != ClientState::closed && Clock::now() < end;) {
    const auto present = Clock::now() + 16ms;
    const auto& frame = client.frame(present);
    if (client.state() == ClientState::playing && frames++ == 0) end = present + length;
    const auto game = frames > 0 && present >= next_turn ? find_named(games, client.match()->game) : std::nullopt;
    if (game && games[*game].bot) {
      BotTurn turn{client.match()->player, frame.scene(), random};
      games[*game].bot(turn);
      client.set_input(turn.input);
      for (const auto& command : turn.commands) static_cast<void>(client.send_command(command));
      next_turn = present + from_seconds(turn.wait_seconds);
    }
    std::this_thread::sleep_until(present);
  }

  const auto stats = client.stats();
  std::cout << R"({"frames": )" << frames << R"(, "commands": )" << stats.commands_confirmed << R"(, "desyncs": )"
            << stats.desyncs << R"(, "ending": ")" << name_of(client.ending().reason) << "\"}\n";
  return client.state() == ClientState::playing && stats.desyncs == 0 ? 0 : 1;
} catch (const std::invalid_argument& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
