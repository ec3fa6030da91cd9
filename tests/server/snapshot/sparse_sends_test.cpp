// What a client is shown when snapshots leave out ticks, or entities.

#include <set>

#include <tactus/random.hpp>

#include "play.hpp"

namespace tactus::testing {
namespace {

struct SparseSends : ::testing::Test {
  void watch(const ServerOptions& server, const Link& link,
             const std::function<void(Client&, const Frame&)>& each_frame) {
    Harness harness{game, {.server = server}};
    auto& player = harness.join({.link = link, .on_frame = [&](Client& client, const Frame& frame, TimePoint) {
                                   if (client.state() == ClientState::playing) return each_frame(client, frame);
                                   progress.insert(client.join_progress());
                                 }});
    harness.run_for(30s);
    EXPECT_EQ(player.client().state(), ClientState::playing);
  }

  Script script;
  GameType game = script.type();
  std::set<double> progress;
};

// At this rate, the client's baselines outlast its timeout.
TEST_F(SparseSends, LeaveNoEntityBehindThatWentWhileThePlayerWasAway) {
  bool is_there = true;
  script.publish = [&](Scene& scene, std::int64_t /*tick*/) {
    if (is_there) scene.add(0, {7});
  };
  Harness harness{game, {.server = {.send_rate = Rate{2}, .client_timeout = 2s}}};
  std::size_t shown = 0;
  auto& player =
      harness.join({.on_frame = [&](Client&, const Frame& frame, TimePoint) { shown = frame.entities().size(); }});
  harness.run_for(5s);
  ASSERT_EQ(shown, 1U);

  player.set_link(dead_link());
  harness.run_for(3s);
  is_there = false;
  harness.run_for(6s);
  player.set_link(Link::lan());
  harness.run_for(10s);
  EXPECT_EQ(player.client().state(), ClientState::playing);
  EXPECT_EQ(shown, 0U);
}

TEST_F(SparseSends, ShowNoEventBeforeTheStateOfItsTick) {
  script.step = [](Tick& tick) {
    if (tick.number() % 11 == 0) tick.emit("spawned");
  };
  script.publish = [](Scene& scene, std::int64_t tick) {
    Random random{static_cast<std::uint64_t>(tick)};
    for (std::uint32_t index = 0; index <= tick / 11; ++index)
      scene.add(0, {index}).set(position, random.between(-9, 9));
  };
  int events = 0;
  for (const auto& link : {Link::wifi(), Link{.latency = 25ms, .bytes_per_second = 4000}}) {
    watch({.send_rate = Rate{20}}, link, [&](Client&, const Frame& frame) {
      for (const auto& event : frame.events()) {
        EXPECT_NE(frame.scene().entity({static_cast<std::uint32_t>(event.tick / 11)}), nullptr);
        ++events;
      }
    });
  }
  EXPECT_GT(events, 300);
}

TEST_F(SparseSends, ShowEveryEntityOfAKindThatLingersEvenIfItsIndexIsUsedAgain) {
  game.schema.min_lifetime = {{"thing", 300ms}};
  // Each lives for two ticks. Every third is for another player's eyes.
  script.publish = [](Scene& scene, std::int64_t tick) {
    const auto number = static_cast<std::uint32_t>(tick / 3);
    if (tick % 3 == 0) return;
    const EntityId id{number / 2, number};
    scene.add(0, id, {.hidden = number % 3 > 0}).set(level, number).set(label, "spark");
    scene.show(id, number % 3 == 1 ? 0 : 1);
  };
  std::set<std::int64_t> seen;
  watch({.send_rate = Rate{10}}, Link::broadband(), [&](Client&, const Frame& frame) {
    EXPECT_LE(frame.entities().size(), 6U);
    for (const auto& entity : frame.entities()) {
      EXPECT_EQ(entity.text(label), "spark");
      seen.insert(entity.integer(level));
    }
  });
  for (std::int64_t number = 60; number < 550; ++number) EXPECT_EQ(seen.contains(number), number % 3 < 2) << number;
}

TEST_F(SparseSends, NeverBringBackALingeringEntityThatAnotherHasReplaced) {
  game.schema.min_lifetime = {{"thing", 500ms}};
  script.publish = [](Scene& scene, std::int64_t tick) {
    if (tick == 120 || tick == 126) scene.add(0, {5, static_cast<std::uint32_t>(tick)});
  };
  std::vector<std::uint32_t> shown{0};
  watch({.send_rate = Rate{20}}, Link::lan(), [&](Client&, const Frame& frame) {
    const auto generation = frame.entities().empty() ? 0 : frame.entities()[0].id.generation;
    if (generation != shown.back()) shown.push_back(generation);
  });
  EXPECT_THAT(shown, ElementsAre(0, 120, 126, 0));
}

TEST_F(SparseSends, BeginPlayWithTheFirstSceneWhole) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    for (std::uint32_t index = 0; index < 3000; ++index) scene.add(0, {index}).set(level, static_cast<double>(tick));
  };
  watch({.player_bytes_per_second = 32'000}, Link::wifi(),
        [](Client&, const Frame& frame) { ASSERT_EQ(frame.entities().size(), 3000U); });
  EXPECT_GT(progress.size(), 20U);
  EXPECT_GT(*progress.rbegin(), 0.9);
}

TEST_F(SparseSends, BeginPlayInAWorldThatNeverFits) {
  for (const std::int64_t lifetime : {30, 100'000}) {
    script.publish = [&](Scene& scene, std::int64_t tick) {
      for (std::uint32_t index = 0; index < 3000; ++index)
        scene.add(0, {index, static_cast<std::uint32_t>(tick / lifetime)});
    };
    watch({.send_rate = Rate{10}, .player_bytes_per_second = 4000}, Link::broadband(), [](Client&, const Frame&) {});
  }
}

TEST_F(SparseSends, LetSeenByGiveWhatTheClientDrew) {
  game.schema.max_rewind = 1s;
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.add(0, {0}).set(position, 0.1 * static_cast<double>(std::abs(tick % 14 - 7)));
  };
  std::vector<double> drawn;
  std::vector<double> judged;
  script.step = [&](Tick& tick) {
    for (const auto& input : tick.inputs()) {
      if (input.presses[0] > 0) judged.push_back(tick.seen_by(input).entities()[0].number(position));
    }
  };
  int frames = 0;
  watch({.send_rate = Rate{10}}, Link::wifi(), [&](Client& client, const Frame& frame) {
    const bool fires = ++frames % 13 == 0;
    client.set_input({.buttons = fires ? 1U : 0U});
    if (fires) drawn.push_back(frame.entities()[0].number(position));
  });
  ASSERT_GT(judged.size(), 130U);
  for (std::size_t shot = 0; shot < judged.size(); ++shot) EXPECT_NEAR(judged[shot], drawn[shot], 0.003) << shot;
}

}  // namespace
}  // namespace tactus::testing
