#include "typed_script.hpp"

namespace tactus::testing {
namespace {

struct SpectatorDelay : InBothModes {
  static constexpr Duration delay = 4s;

  SpectatorDelay() {
    script.step = [](Tick& tick) {
      if (tick.number() % 60 == 0) tick.emit(std::to_string(tick.number()));
      if (tick.number() % 60 == 30) tick.emit_to(0, "private");
      for (const auto& command : tick.commands()) {
        if (command.data == "end") tick.end_match("over");
        tick.set_paused(command.data == "pause");
      }
    };
    script.publish = [](Scene& scene, std::int64_t tick) {
      scene.publish({0}, Rider{{static_cast<double>(tick) / 100, 0}, 0, {}, 7}, {.owner = 0});
      scene.publish({1}, Rider{}, {.hidden = true});
      scene.publish({2}, Rider{}, {.hidden = true});
      scene.show({2}, spectators);
    };
    game.features = {GameFeature::pause};
    game.moves_between_threads = true;
    game.filter_chat = [](auto&&...) {};
    start({.kinds = kinds_of<Rider>()},
          {.server = {.mode = GetParam(), .client_timeout = 2s, .spectator_delay = delay}});
    player = &watch([this](const Frame& frame) { newest_at.try_emplace(frame.newest_tick(), harness->now()); });
    harness->run_for(1s);
  }

  struct Viewer {
    HarnessPlayer* player = nullptr;
    Watcher watcher;
    std::vector<std::string> heard;
    std::int64_t newest = 0;
    double shown = 0;
    std::optional<double> first_shown;
    Duration least_delay = Duration::max();
  };

  // It would time out long before the delay is over, if it heard nothing.
  Viewer& spectate(const Link& link = Link::wifi()) {
    auto& viewer = viewers.emplace_back();
    const auto on_frame = [this, &viewer](Client& client, const Frame& frame, TimePoint present) {
      if (frame.entities().empty()) return;
      viewer.watcher.on_frame()(client, frame, present);
      viewer.newest = frame.newest_tick();
      viewer.shown = frame.render_tick();
      const auto live = newest_at.lower_bound(viewer.newest);
      if (live != newest_at.end()) viewer.least_delay = std::min(viewer.least_delay, harness->now() - live->second);
      ASSERT_EQ(frame.entities().size(), 2U);
      // A script saves nothing, so in lockstep it learns its tick from its first step.
      viewer.first_shown = viewer.first_shown.value_or(viewer.shown);
      if (viewer.shown >= *viewer.first_shown + 1) {
        ASSERT_NEAR(frame.entities()[0].read<Rider>().position.x, frame.render_tick() / 100, 1e-3);
      }
      ASSERT_EQ(frame.entities()[0].read<Rider>().gold, 0U);
      for (const auto& event : frame.events()) viewer.heard.emplace_back(event.data);
      for (const auto& message : frame.chat()) viewer.heard.push_back(message.text);
    };
    viewer.player = &harness->join({.client = {.spectate = true, .timeout = 1s}, .link = link, .on_frame = on_frame});
    return viewer;
  }

  HarnessPlayer* player = nullptr;
  std::map<std::int64_t, TimePoint> newest_at;  // when the player first had each tick
  std::deque<Viewer> viewers;
};
INSTANTIATE_TEST_SUITE_P(Each, SpectatorDelay, both_modes, mode_name);

TEST_P(SpectatorDelay, HoldsBackAllThatASpectatorIsSentAndLeavesItSmooth) {
  auto& first = spectate();
  harness->run_for(delay - 100ms);
  EXPECT_EQ(first.player->client().match(), nullptr);
  EXPECT_EQ(harness->rooms().at(0).spectators, 1U);
  ASSERT_EQ(player->client().send_chat({"gg"}), SendResult::queued);
  harness->run_for(2s);
  auto& second = spectate();
  harness->run_for(1s);
  EXPECT_EQ(second.player->client().state(), ClientState::playing) << "only the first has to wait";
  EXPECT_THAT(first.heard, ElementsAre("120", "180"));
  harness->run_for(3s);
  EXPECT_THAT(first.heard, ElementsAre("120", "180", "240", "gg", "300", "360"));

  harness->run_for(10s);
  for (const auto& viewer : viewers) {
    EXPECT_GT(viewer.least_delay, delay - 40ms);
    EXPECT_LT(viewer.least_delay, delay + 100ms);
    EXPECT_EQ(viewer.player->client().stats().desyncs, 0U);
    viewer.watcher.expect_smooth(0.02);
  }
}

TEST_P(SpectatorDelay, PlaysOnToTheEndAfterTheRoomHasClosed) {
  auto& viewer = spectate();
  harness->run_for(6s);
  ASSERT_EQ(player->client().send_command("end"), SendResult::queued);
  run_until_closed(*harness, *player);
  const auto ended_at = harness->now();
  EXPECT_TRUE(harness->rooms().empty());

  EXPECT_EQ(run_until_closed(*harness, *viewer.player).text, "over");
  EXPECT_NEAR(to_seconds(harness->now() - ended_at), to_seconds(delay), 0.4);
  harness->run_for(100ms);
  EXPECT_EQ(viewer.newest, frame_of(*player).newest_tick());
  EXPECT_EQ(viewer.heard.back(), "420");
  viewer.watcher.expect_smooth(0.05);
}

TEST_P(SpectatorDelay, HoldsThroughAPauseAStallAndAnOutage) {
  auto& viewer = spectate();
  harness->run_for(5s);
  ASSERT_EQ(player->client().send_command("pause"), SendResult::queued);
  harness->run_for(2s);
  ASSERT_EQ(player->client().send_command("go on"), SendResult::queued);
  harness->run_for(3s);
  EXPECT_TRUE(frame_of(*viewer.player).paused());
  harness->stall_server(800ms);
  harness->run_for(6s);
  viewer.player->set_link(dead_link());
  harness->run_for(1500ms);
  viewer.player->set_link(Link::wifi());
  harness->run_for(5s);

  EXPECT_EQ(viewer.player->client().state(), ClientState::playing);
  EXPECT_GT(viewer.least_delay, delay - 100ms) << "it counts from when a tick was due, which a catch-up is after";
  EXPECT_NEAR(static_cast<double>(frame_of(*player).newest_tick() - viewer.newest), 60 * to_seconds(delay), 10);
}

TEST_P(SpectatorDelay, BeginsAgainOnlyAfterHalfAMinuteWithoutSpectators) {
  for (const auto gap : {35s, 10s, 35s}) {
    harness->run_for(gap);
    EXPECT_EQ(harness->rooms().at(0).spectators, 0U);
    auto& viewer = spectate();
    harness->run_for(1s);
    EXPECT_EQ(viewer.player->client().state(), gap < 30s ? ClientState::playing : ClientState::connecting);
    harness->run_for(5s);
    EXPECT_EQ(viewer.player->client().state(), ClientState::playing);
    EXPECT_GT(viewer.least_delay, delay - 40ms);
    viewer.player->client().leave();
  }
}

TEST_P(SpectatorDelay, ShowsAPauseToWhoeverComesInIt) {
  ASSERT_EQ(player->client().send_command("pause"), SendResult::queued);
  harness->run_for(1s);
  auto& viewer = spectate();
  harness->run_for(delay + 1s);
  EXPECT_EQ(viewer.newest, frame_of(*player).newest_tick());
  EXPECT_TRUE(frame_of(*viewer.player).paused());
  EXPECT_THAT(viewer.heard, ElementsAre());

  ASSERT_EQ(player->client().send_command("go on"), SendResult::queued);
  harness->run_for(delay + 1500ms);
  EXPECT_THAT(viewer.heard, ElementsAre("120"));
  EXPECT_EQ(viewer.player->client().stats().desyncs, 0U);
}

TEST_P(SpectatorDelay, HoldsUpNeitherAHandOverNorAStop) {
  auto& viewer = spectate();
  harness->run_for(5s);
  const auto heir = harness->add_server();
  harness->hand_over_server(heir);
  harness->run_for(1s);
  EXPECT_EQ(player->client().stats().hand_overs, 1U);
  EXPECT_EQ(viewer.player->client().ending().reason, Reason::moved);

  harness->use_server(heir);
  auto& again = spectate();
  harness->run_for(5s);
  EXPECT_EQ(again.player->client().state(), ClientState::playing);
  harness->stop_server();
  harness->run_for(500ms);
  EXPECT_EQ(again.player->client().ending().reason, Reason::server_stopped);
}

using DelayedRoom = TypedScript;

TEST_F(DelayedRoom, ThatIsTooLargeToKeepWholeStillEndsOnItsLastScene) {
  constexpr std::int64_t last_tick = 207;
  script.step = [](Tick& tick) {
    if (tick.number() == last_tick) tick.end_match("over");
  };
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.publish({0}, Rider{{static_cast<double>(tick), 0}});
    for (std::uint32_t index = 1; index < 1000; ++index) scene.publish({index}, Rider{});
  };
  join_and_play(start({.kinds = kinds_of<Rider>()}, {.server = {.spectator_delay = 100s}}));
  std::set<std::int64_t> ticks;
  const auto look = [&](Client&, const Frame& frame, TimePoint) { ticks.insert(frame.newest_tick()); };
  auto& viewer = harness->join({.client = {.spectate = true}, .on_frame = look});
  harness->run_for(105s);
  EXPECT_EQ(viewer.client().ending().text, "over");
  EXPECT_EQ(frame_of(viewer).entities()[0].read<Rider>().position.x, last_tick);
  EXPECT_LT(ticks.size(), last_tick / 3);
}

TEST_F(DelayedRoom, GoesOnIfTheGameFailsOnlyForItsSpectators) {
  auto& player = join_and_play(start({}, {.server = {.mode = Mode::lockstep, .spectator_delay = 1s}}));
  harness->run_for(1s);
  script.open = [](const RoomSetup&) { throw std::runtime_error{"there can be only one"}; };
  EXPECT_EQ(run_until_closed(*harness, harness->join({.client = {.spectate = true}})).reason, Reason::room_crashed);
  harness->run_for(1s);
  EXPECT_EQ(player.client().state(), ClientState::playing);
}

}  // namespace
}  // namespace tactus::testing
