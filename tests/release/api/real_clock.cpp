// Servers and clients on loopback. Every wait is for a condition, so a busy machine only makes it longer.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include <tactus/client.hpp>
#include <tactus/run.hpp>
#include <tactus/server.hpp>
#include <tactus/token.hpp>

#include "checks.hpp"
#include "probe.hpp"

namespace release {
namespace {

template <class Condition>
bool eventually(const Condition& condition) {
  for (const auto give_up = Clock::now() + 60s; Clock::now() < give_up; std::this_thread::sleep_for(5ms)) {
    if (condition()) return true;
  }
  return false;
}

void check_run() {
  const std::array probe{"release_api", "check", "--game", "probe", "--ticks", "60"};
  EXPECT(run<Bare, Probe>(probe.size(), probe.data()) == 0);
  EXPECT(run<Bare>(probe.size(), probe.data()) == 2);
  const std::array first{"release_api", "check"};
  EXPECT(run({GameType::of<Bare>(), GameType::of<Probe>()}, first.size(), first.data()) == 1);
}

void check_server_and_client() {
  // Never started, as the default ports may be somebody's.
  Server idle{GameType::of<Bare>()};
  EXPECT(!idle.running() && idle.address().empty() && idle.admin_address().empty() && !idle.stop(1s).stuck);
  EXPECT_THROWS(std::invalid_argument, Server{GameType::of<Bare>(), {.mode = Mode::lockstep}});
  EXPECT_THROWS(std::invalid_argument, Client{{.server = "no port"}});

  Server server{GameType::of<Probe>(),
                {.listen = "127.0.0.1:0", .admin = "127.0.0.1:0", .threads = 1, .keys = {generate_key()}}};
  server.start();
  EXPECT(server.running() && server.address().starts_with("127.0.0.1:") &&
         server.admin_address().starts_with("127.0.0.1:"));
  const auto key = generate_key();
  server.set_keys({key});

  Client stranger{{.server = server.address(), .connect_timeout = 60s}};
  Client client{std::move(stranger)};
  EXPECT(eventually([&] {
    client.poll();
    return client.ending().reason == Reason::wrong_key;
  }));
  client = Client{{.server = server.address(),
                   .token = mint_token(key, {.player = "ada", .room = "r"}),
                   .predict = Probe::predict,
                   .network_thread = true,
                   .connect_timeout = 60s}};
  EXPECT(eventually([&] { return client.frame(Clock::now()).own_entity() != nullptr; }));
  client.set_input({.axes = {1}});
  EXPECT(eventually([&] {
    const auto* own = client.frame(Pace{.present = Clock::now()}).own_entity();
    return own != nullptr && own->number(Probe::x) > 0.1 && own->text(Probe::label) == "guessed";
  }));
  EXPECT(eventually([&] { return server.metrics().value("tactus_clients") == 1 && server.rooms().size() == 1; }));
  EXPECT(server.rooms()[0].name == "r");

  server.drain(200ms);
  EXPECT(eventually([&] {
    client.poll();
    return client.state() == ClientState::closed && !server.running();
  }));
  const StopResult stopped = server.stop();
  EXPECT(client.ending().text == "drained" && !stopped.stuck);
}

}  // namespace

void check_on_real_clock() {
  check_run();
  check_server_and_client();
}

void check_c_program(std::string program) {
  Server server{GameType::of<Probe>(), {.listen = "127.0.0.1:0", .admin = "", .threads = 1}};
  server.start();
  auto address = server.address();
  const std::array<char*, 3> arguments{program.data(), address.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  EXPECT(posix_spawn(&child, program.c_str(), nullptr, nullptr, arguments.data(), environ) == 0);
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
  EXPECT(eventually([&] { return server.metrics().value("tactus_rooms_closed_total", "match_over") == 1; }));
}

}  // namespace release
