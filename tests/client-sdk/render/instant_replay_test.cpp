#include <tactus/offline.hpp>

#include "typed_script.hpp"

namespace tactus::testing {
namespace {

struct KillCam : InBothModes {
  // The player's own entity is at a tenth of the tick. Another lasts from tick 200 to 260, and then an event comes.
  KillCam() {
    script.step = [](Tick& tick) {
      if (tick.number() == 260) tick.emit("boom");
    };
    script.publish = [](Scene& scene, std::int64_t tick) {
      scene.publish({0}, Rider{{static_cast<double>(tick) / 10, 0}, 0, {}, 7}, {.owner = 0});
      if (tick >= 200 && tick < 260) scene.publish({1}, Rider{});
    };
    game.predict = [](Prediction& step) {
      const auto* own = step.scene().entity({0});
      auto rider = own->read<Rider>();
      rider.position.x += 0.1;
      step.edit(*own).set(rider);
    };
  }
};
INSTANTIATE_TEST_SUITE_P(Each, KillCam, both_modes, mode_name);

TEST_P(KillCam, ShowsTheLastSecondsAgainWithTheirEventsWhileTheMatchGoesOn) {
  auto& player = join_and_play(start({.kinds = kinds_of<Rider>()}, options()),
                               {.client = {.replay_time = 3s}, .link = Link::broadband(), .display_hz = 144});
  ASSERT_TRUE(harness->run_until([&] { return frame_of(player).render_tick() > 280; }));

  std::vector<std::string> story;
  for (double tick = 180; tick < 275; tick += 0.4) {
    harness->run_for(5ms);
    const auto& frame = player.client().replay_frame(tick);
    ASSERT_NEAR(frame.render_tick(), tick, 1e-9);
    ASSERT_NEAR(frame.own_entity()->read<Rider>().position.x, tick / 10, 0.002)
        << "it is not ahead, as when it is live";
    ASSERT_EQ(frame.own_entity()->read<Rider>().gold, 7U);
    const auto note = [&](std::string_view what) {
      story.push_back(std::string{what} + std::to_string(std::lround(tick / 4) * 4));
    };
    for (const auto* entity : frame.spawned()) note(entity->id.index == 0 ? "begins at " : "comes at ");
    if (!frame.despawned().empty()) note("goes at ");
    for (const auto& event : frame.events()) note(std::string{event.data} + " at ");
  }
  EXPECT_THAT(story, ::testing::UnorderedElementsAre("begins at 180", "comes at 200", "goes at 260", "boom at 260"));

  const auto now = frame_of(player).render_tick();
  EXPECT_NEAR(player.client().replay_frame(0).render_tick(), now - 180, 2);
  EXPECT_TRUE(player.client().replay_frame(0).events().empty());
  EXPECT_TRUE(player.client().replay_frame(1e300).events().empty()) << "a jump plays nothing that it passes";
  EXPECT_NEAR(player.client().replay_frame(1e300).render_tick(), now, 1);
}

TEST_P(KillCam, NeedsAReplayTimeAndIsEmptyBeforeTheJoin) {
  start({.kinds = kinds_of<Rider>()}, options());
  EXPECT_THROW(harness->join().client().replay_frame(0), std::logic_error);
  EXPECT_TRUE(harness->join({.client = {.replay_time = 1s}}).client().replay_frame(NAN).entities().empty());
  EXPECT_THROW(harness->join({.client = {.replay_time = 61s}}), std::invalid_argument);
}

}  // namespace
}  // namespace tactus::testing
