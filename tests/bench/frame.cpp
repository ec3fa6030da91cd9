// Prints the median microseconds of `Client::frame` at 60 Hz, where each call takes in a snapshot and sends an input.
#include <fmt/core.h>

#include <cmath>
#include <thread>

#include <tactus/harness.hpp>
#include <tactus/server.hpp>

#include "bots/quantiles.hpp"
#include "swarm.hpp"

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

constexpr Duration period = Duration{1s} / 60;
constexpr int warm_frames = 180;

// As many move as in the default game, which is two in five.
ServerOptions with_entities(int count) {
  return {
      .listen = "127.0.0.1:0",
      .admin = {},
      .threads = 1,
      .game_options = {{"wanderers", std::to_string(count * 2 / 5 - 1)}, {"resting", std::to_string(count * 3 / 5)}}};
}

// `wait` lets a period pass, and returns the time.
template <class Wait>
double measure(Client& client, int entities, int frames, Wait wait) {
  Quantiles seconds;
  for (int count = -warm_frames; count < frames; ++count) {
    const auto present = wait() + period;
    const auto began = Clock::now();
    client.set_input({.axes = {std::sin(count / 20.0), std::cos(count / 20.0)}});
    const auto& frame = client.frame(present);
    if (count < 0) continue;
    seconds.add(to_seconds(Clock::now() - began));
    if (std::ssize(frame.scene().entities()) != entities) throw std::runtime_error{"a frame lacks entities"};
  }
  return 1e6 * seconds.at(0.5);
}

double in_the_harness(int entities) {
  Harness harness{GameType::of<swarm::Swarm>(), {.server = with_entities(entities)}};
  auto& player = harness.join();
  player.pause(1h);
  return measure(player.client(), entities, 3000, [&] {
    harness.run_for(period);
    return harness.now();
  });
}

double on_a_socket(int entities) {
  Server server{GameType::of<swarm::Swarm>(), with_entities(entities)};
  server.start();
  Client client{{.server = server.address()}};
  return measure(client, entities, 300, [next = Clock::now()]() mutable {
    std::this_thread::sleep_until(next += period);
    return next;
  });
}

}  // namespace
}  // namespace tactus::testing

int main() try {
  for (const int entities : {100, 2000}) {
    fmt::print("frame(), {} entities, in the harness {}\n", entities, tactus::testing::in_the_harness(entities));
    fmt::print("frame(), {} entities, on a socket after a sleep {}\n", entities,
               tactus::testing::on_a_socket(entities));
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
