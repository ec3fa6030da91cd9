// Real threads, sockets and time.
#include <httplib.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <future>
#include <thread>

#include <tactus/server.hpp>

#include "net/address.hpp"
#include "play.hpp"
#include "real_time.hpp"

namespace tactus::testing {
namespace {

std::ptrdiff_t server_threads() {
  return std::ranges::count_if(std::filesystem::directory_iterator{"/proc/self/task"}, [](const auto& task) {
    std::string name;
    std::ifstream{task.path() / "comm"} >> name;
    return name.starts_with("tactus-");
  });
}

std::pair<int, std::string> get(const Server& server, const char* path) {
  const auto admin = parse_address(server.admin_address()).value();
  const auto response = httplib::Client{admin.host, admin.port}.Get(path);
  return response ? std::pair{response->status, response->body} : std::pair{0, std::string{}};
}

std::string port_of(const std::string& address) { return address.substr(address.rfind(':')); }

struct RealServer : ::testing::Test {
  void TearDown() override {
    server.reset();
    EXPECT_TRUE(eventually([] { return server_threads() == 0; }));
  }

  void start() {
    server.emplace(script.type(), options);
    server->start();
  }

  Client connect(std::string room = {}) {
    Client client{{.server = server->address(), .room = std::move(room), .connect_timeout = 30s}};
    EXPECT_TRUE(reaches(client, ClientState::playing));
    return client;
  }

  Script script;
  ServerOptions options{.listen = "127.0.0.1:0", .admin = "127.0.0.1:0"};
  std::optional<Server> server;
};

TEST_F(RealServer, StartsAndStopsAnyNumberOfTimesInAnyOrder) {
  server.emplace(script.type(), options);
  EXPECT_FALSE(server->stop().stuck);
  for (int round = 0; round < 3; ++round) {
    server->start();
    const auto address = server->address();
    server->start();
    EXPECT_EQ(server->address(), address);
    EXPECT_TRUE(server->running());
    auto client = connect();

    EXPECT_FALSE(server->stop(30s).stuck);
    EXPECT_FALSE(server->stop().stuck);
    EXPECT_FALSE(server->running());
    EXPECT_TRUE(eventually([] { return server_threads() == 0; }));
    EXPECT_TRUE(reaches(client, ClientState::closed));
    EXPECT_EQ(client.ending().reason, Reason::server_stopped);
  }
}

TEST_F(RealServer, TakesStartsAndStopsFromManyThreadsAtOnce) {
  server.emplace(script.type(), options);
  const auto churn = [&] {
    for (int round = 0; round < 5; ++round) {
      server->start();
      expect_balance(server->metrics());
      EXPECT_FALSE(server->stop(30s).stuck);
    }
  };
  { const std::array threads{std::jthread{churn}, std::jthread{churn}, std::jthread{churn}}; }
  EXPECT_FALSE(server->running());
}

TEST_F(RealServer, StopsFromInsideAStepAndFromTheHookThenStartsAgain) {
  std::atomic<std::thread::id> tick_thread;
  std::atomic<int> hooks_elsewhere = 0;
  script.step = [&](Tick& tick) {
    tick_thread = std::this_thread::get_id();
    server->start();
    if (!tick.commands().empty()) server->stop();
  };
  options.on_room_closed = [&](const ClosedRoom&) {
    server->stop();
    if (std::this_thread::get_id() != tick_thread) ++hooks_elsewhere;
  };
  start();
  auto client = connect();
  ASSERT_EQ(client.send_command("stop"), SendResult::queued);
  EXPECT_TRUE(reaches(client, ClientState::closed));
  EXPECT_TRUE(eventually([] { return server_threads() == 0; }));
  EXPECT_EQ(hooks_elsewhere, 1);

  server->start();
  const auto again = connect();
  server->stop(30s);
  EXPECT_EQ(hooks_elsewhere, 2);
}

TEST_F(RealServer, StillAnswersAndCanBeStoppedWhenAStepNeverReturns) {
  std::promise<void> release;
  script.step = [released = release.get_future().share()](Tick& tick) {
    if (!tick.commands().empty()) released.wait();
  };
  // The thread that is left behind owns the options, so this breaks only when it has ended.
  auto alive = std::make_shared<std::promise<void>>();
  const auto ended = alive->get_future();
  options.log = [alive = std::move(alive)](const LogEntry&) {};
  options.stuck_after = 300ms;
  start();
  options.log = nullptr;
  auto client = connect("the \"deep\" end");
  EXPECT_TRUE(eventually([&] { return get(*server, "/healthz").first == 200; }));
  ASSERT_EQ(client.send_command("hang"), SendResult::queued);

  EXPECT_TRUE(eventually([&] {
    client.poll();
    const auto [status, text] = get(*server, "/healthz");
    return status == 503 && text.find(R"(in room "the \"deep\" end")") != std::string::npos;
  }));
  EXPECT_EQ(get(*server, "/readyz").first, 503);
  EXPECT_TRUE(
      eventually([&] { return get(*server, "/incidents").second.find(R"("cause":"stuck")") != std::string::npos; }));
  EXPECT_THAT(get(*server, "/metrics").second, HasSubstr("\ntactus_rooms 1\n"));
  EXPECT_THAT(server->stop(200ms).stuck.value_or(""), HasSubstr("deep"));

  Server successor{script.type(), {.listen = server->address(), .admin = server->admin_address()}};
  EXPECT_NO_THROW(successor.start());
  release.set_value();
  server.reset();
  EXPECT_EQ(ended.wait_for(30s), std::future_status::ready);
}

TEST_F(RealServer, NamesAPortThatIsTakenEvenByAnotherTactus) {
  start();
  Server same_game_port{script.type(), {.listen = server->address(), .admin = ""}};
  EXPECT_THAT([&] { same_game_port.start(); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(server->address())));
  Server same_admin_port{script.type(), {.listen = "127.0.0.1:0", .admin = server->admin_address()}};
  EXPECT_THAT([&] { same_admin_port.start(); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(server->admin_address())));
  EXPECT_FALSE(same_admin_port.running());
}

TEST_F(RealServer, IsNotOpenBeyondLoopbackUnlessAsked) {
  options.listen = "0.0.0.0:0";
  EXPECT_THROW(Server(script.type(), options), std::invalid_argument);
}

// The client takes datagrams only from the address that it contacted.
TEST_F(RealServer, RepliesFromTheAddressThatWasContacted) {
  options.keys = {test_key};
  const bool has_ipv6 = std::ifstream{"/proc/net/if_inet6"}.peek() != EOF;
  for (const auto& [listen, host] : {std::pair{"0.0.0.0:0", "127.0.0.2"},
                                     {"[::]:0", "127.0.0.3"},
                                     {"[::]:0", "[::1]"},
                                     {"127.0.0.1:0", "localhost"}}) {
    if (listen[0] == '[' && !has_ipv6) continue;
    options.listen = listen;
    start();
    Client client{{.server = host + port_of(server->address()),
                   .token = mint_token(test_key, {.player = "ada"}),
                   .connect_timeout = 30s}};
    EXPECT_TRUE(reaches(client, ClientState::playing)) << listen << " from " << host;
  }
}

TEST_F(RealServer, LeavesSignalsAlone) {
  const auto before = std::signal(SIGPIPE, SIG_DFL);
  start();
  EXPECT_EQ(std::signal(SIGPIPE, before), SIG_DFL);
}

}  // namespace
}  // namespace tactus::testing
