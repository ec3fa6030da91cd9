#include <deque>

#include "play.hpp"
#include "recording/replayer.hpp"
#include "scratch_folder.hpp"
#include "stopwatch_game.hpp"

namespace tactus::testing {
namespace {

struct Way {
  const char* name;
  Mode mode;
  Duration max_rollback;
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Way& way, std::ostream* out) { *out << way.name; }

class Pausing : public ::testing::TestWithParam<Way> {
 protected:
  struct Screen {
    HarnessPlayer* player = nullptr;
    Watcher watcher;
    double clock = 0;
    double speed = 1;
    bool paused = false;
    std::vector<std::string> events;
  };

  Screen& play(ClientOptions client = {}) {
    auto& screen = screens.emplace_back();
    client.max_rollback = GetParam().max_rollback;
    screen.player = &join_and_play(harness, {.client = client,
                                             .link = Link::wifi(),
                                             .on_frame = [&screen](Client& own, const Frame& frame, TimePoint present) {
                                               for (const auto& event : frame.events())
                                                 screen.events.emplace_back(event.data);
                                               if (own.state() != ClientState::playing) return;
                                               screen.watcher.on_frame()(own, frame, present);
                                               screen.clock = frame.room().number(clock_field);
                                               screen.speed = frame.speed();
                                               screen.paused = frame.paused();
                                             }});
    return screen;
  }

  void command(const Screen& screen, const char* text, Duration then = 1s) {
    ASSERT_EQ(screen.player->client().send_command(text), SendResult::queued);
    harness.run_for(then);
  }

  [[nodiscard]] const Stopwatch& game() const { return *harness.game<Stopwatch>(); }

  ScratchFolder folder;
  ClosedRoom closed;
  std::deque<Screen> screens;
  Harness harness{GameType::of<Stopwatch>(),
                  {.server = {.mode = GetParam().mode,
                              .send_rate = Rate{20},
                              .record = folder.path(),
                              .client_timeout = 2s,
                              .seat_grace = 5s,
                              .on_room_closed = [this](const ClosedRoom& room) { closed = room; }}}};
};
INSTANTIATE_TEST_SUITE_P(Each, Pausing,
                         ::testing::Values(Way{"snapshot", Mode::snapshot, 0s}, Way{"lockstep", Mode::lockstep, 0s},
                                           Way{"rollback", Mode::lockstep, 400ms}),
                         [](const auto& test) { return std::string{test.param.name}; });

TEST_P(Pausing, StepsOnlyForNewsAndBooksTheRestUntilAPlayerEndsIt) {
  auto& first = play();
  auto& second = play();
  harness.run_for(5s);
  command(first, "pause");
  const auto [number, seconds] = std::pair{game().number, game().seconds};
  const auto starved = second.watcher.seen.starved_frames;
  second.player->client().set_input({.buttons = 1});
  harness.run_for(30s);
  for (int count = 0; count < 5; ++count) command(second, "chat", 200ms);
  harness.run_for(1s);

  EXPECT_EQ(game().number, number + 5);
  EXPECT_EQ(game().seconds, seconds);
  EXPECT_NEAR(harness.metrics().value("tactus_paused_seconds_total"), 32.8, 0.2);
  expect_balance(harness.metrics());
  EXPECT_EQ(second.watcher.seen.starved_frames, starved);
  for (const auto& screen : screens) {
    EXPECT_TRUE(screen.paused && screen.speed == 0);
    EXPECT_NEAR(screen.clock, seconds, 0.002);
    EXPECT_THAT(screen.events, ElementsAre("pause", "chat", "chat", "chat", "chat", "chat"));
  }

  command(second, "go", 2s);
  second.watcher = {};
  harness.run_for(15s);
  second.watcher.expect_smooth(0.01);
  EXPECT_EQ(game().paused_steps, 6);
  EXPECT_EQ(game().presses, 1);
  EXPECT_NEAR(second.clock, game().seconds, 0.25);
  EXPECT_EQ(harness.metrics().value("tactus_lost_seconds_total") + harness.metrics().value("tactus_desyncs_total"), 0);

  const auto last = game().seconds;
  harness.stop_server();
  Replayer replayer{read_whole_file(closed.recording), {GameType::of<Stopwatch>()}};
  replayer.verify();
  EXPECT_EQ(dynamic_cast<const Stopwatch&>(replayer.simulation().game()).seconds, last);
}

TEST_P(Pausing, LetsPlayersAndSpectatorsInAndJobsFinish) {
  auto& first = play();
  command(first, "pause");
  play();
  play({.spectate = true});
  command(first, "job");
  for (const auto& screen : screens) {
    EXPECT_TRUE(screen.paused);
    EXPECT_NEAR(screen.clock, game().seconds, 0.002);
    EXPECT_EQ(screen.events.back(), "job done");
  }
}

TEST_P(Pausing, ShowsAnOldMatchToOneWhoJoinsInThePause) {
  auto& first = play();
  harness.run_for(30s);
  command(first, "pause");
  const auto& late = play();
  harness.run_for(1s);
  EXPECT_TRUE(late.paused);
  EXPECT_NEAR(late.clock, game().seconds, 0.002);
}

TEST_P(Pausing, GivesAStepThePressesThatCameBeforeItsCommand) {
  auto& screen = play();
  command(screen, "pause");
  for (int count = 1; count <= 10; ++count) {
    screen.player->client().set_input({.buttons = 1});
    screen.player->client().set_input({});
    command(screen, "chat");
    EXPECT_EQ(game().presses, count);
  }
}

TEST_P(Pausing, HoldsASeatForNoLongerAndEndsWithADrain) {
  auto& stayer = play();
  auto& leaver = play();
  leaver.player->pause(3s);
  harness.run_for(2900ms);
  EXPECT_TRUE(stayer.paused);
  harness.run_for(1s);
  EXPECT_FALSE(stayer.paused);
  leaver.player->pause(1h);
  harness.run_for(6s);
  EXPECT_TRUE(stayer.paused);
  harness.run_for(2s);
  EXPECT_FALSE(stayer.paused);

  command(stayer, "pause");
  harness.drain_server(1s);
  EXPECT_EQ(run_until_closed(harness, *stayer.player).reason, Reason::server_stopped);
}

TEST_P(Pausing, AndSpeedScaleTheSecondsAndNotTheTicks) {
  auto& screen = play();
  command(screen, "fast");
  const auto [number, seconds] = std::pair{game().number, game().seconds};
  harness.run_for(2s);
  EXPECT_EQ(game().number - number, 120);
  EXPECT_NEAR(game().seconds - seconds, 8, 1e-9);
  EXPECT_EQ(screen.speed, 4);
}

TEST(APause, ThatTheGameDidNotDeclareIsAnErrorThatSaysSo) {
  const Script script{.step = [](Tick& tick) { tick.set_paused(true); }};
  std::string error;
  Harness harness{script.type(), {.server = {.on_room_closed = [&](const ClosedRoom& room) { error = room.error; }}}};
  run_until_closed(harness, harness.join());
  EXPECT_THAT(error, HasSubstr("GameFeature::pause"));
}

}  // namespace
}  // namespace tactus::testing
