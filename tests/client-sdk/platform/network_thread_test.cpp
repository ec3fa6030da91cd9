#include <tactus/server.hpp>

#include "play.hpp"
#include "real_time.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

// Tally, for a client: it fails the test if any thread but the test's own touches it.
class Confined final : public Game {
 public:
  Confined(const RoomSetup& setup, std::thread::id owner) : tally_{setup}, owner_{owner} { check(); }
  Confined(const Confined&) = delete;
  Confined& operator=(const Confined&) = delete;
  ~Confined() override { check(); }

  void step(Tick& tick) override {
    check();
    tally_.step(tick);
  }
  void publish(Scene& scene) const override {
    check();
    tally_.publish(scene);
  }
  void save(Writer& out) const override { tally_.save(out); }
  void load(Reader& in) override { tally_.load(in); }

 private:
  void check() const { EXPECT_EQ(std::this_thread::get_id(), owner_); }

  Tally tally_;
  std::thread::id owner_;
};

class NetworkThread : public ::testing::TestWithParam<Mode> {};
INSTANTIATE_TEST_SUITE_P(InEachMode, NetworkThread, ::testing::Values(Mode::snapshot, Mode::lockstep),
                         [](const auto& test) { return test.param == Mode::snapshot ? "snapshot" : "lockstep"; });

TEST_P(NetworkThread, KeepsASessionWhoseGameStopsCallingAndLeavesItsFrameAlone) {
  Server server{GameType::of<Tally>(),
                {.listen = "127.0.0.1:0", .admin = "", .mode = GetParam(), .client_timeout = 2s}};
  server.start();
  auto game = GameType::of<Tally>();
  const auto owner = std::this_thread::get_id();
  game.create = [owner](const RoomSetup& setup) { return std::make_unique<Confined>(setup, owner); };
  game.predict = [owner](Prediction&) { EXPECT_EQ(std::this_thread::get_id(), owner); };
  Client client{{.server = server.address(), .games = {game}, .network_thread = true}};
  const auto run_ticks = [&](double count) {
    const auto until = server.metrics().value("tactus_ticks_total") + count;
    return eventually([&] { return server.metrics().value("tactus_ticks_total") > until; });
  };

  // It joins, and in lockstep gets its state, with no call from here.
  ASSERT_TRUE(run_ticks(30));
  ASSERT_TRUE(reaches(client, ClientState::playing));
  const auto& frame = client.frame(Clock::now());
  const auto clock = frame.room().number(clock_field);
  ASSERT_EQ(client.send_command("meanwhile"), SendResult::queued);
  ASSERT_TRUE(run_ticks(180));
  EXPECT_EQ(frame.room().number(clock_field), clock);
  EXPECT_EQ(client.stats().commands_confirmed, 1U);

  std::vector<std::string> events;
  ASSERT_EQ(client.send_command("end"), SendResult::queued);
  EXPECT_TRUE(eventually([&] {
    const auto& next = client.frame(Clock::now());
    EXPECT_NEAR(next.room().number(clock_field), next.render_tick(), 0.001);
    for (const auto& event : next.events()) events.emplace_back(event.data);
    return client.state() == ClientState::closed;
  }));
  EXPECT_THAT(events, ::testing::IsSupersetOf({"meanwhile", "end"}));
  EXPECT_EQ(client.ending().reason, Reason::match_over);
}

}  // namespace
}  // namespace tactus::testing
