#include "capture.hpp"

#include "play.hpp"

namespace tactus::testing {
namespace {

// The player runs in circles, fires whenever it can, and uses the rockets that it finds.
TEST(Capture, ShowsEachOfAThousandRocketsAtTheMuzzleOnTheNextFrameAndOnlyOnce) {
  Harness harness{GameType::of<capture::Capture>()};
  std::map<std::uint32_t, int> spawns;
  std::vector<double> from_muzzle;
  int presses = 0;
  int flashes = 0;
  int late = 0;
  bool has_pressed = false;
  auto next_press = harness.now() + 3s;
  const auto on_frame = [&](Client& client, const Frame& frame, TimePoint present) {
    const auto* own = frame.scene().owned<capture::Runner>(0);
    if (own == nullptr) return;
    const auto runner = own->read<capture::Runner>();
    bool has_spawned = false;
    for (const auto* entity : frame.spawned()) {
      const auto rocket = entity->as<capture::Rocket>();
      if (!rocket || entity->owner != 0) continue;
      has_spawned = ++spawns[entity->id.generation] == 1;
      from_muzzle.push_back(std::abs((rocket->position - runner.position).length() - 0.7));
    }
    for (const auto& effect : frame.effects()) flashes += effect.as<capture::MuzzleFlash>() ? 1 : 0;
    if (std::exchange(has_pressed, false) && !has_spawned) ++late;

    Vector2 way = Vector2::towards(frame.render_tick() / 60);
    for (const auto& entity : frame.entities()) {
      if (const auto crate = entity.as<capture::Crate>(); crate && runner.inventory.empty())
        way = crate->position - runner.position;
    }
    if (!runner.inventory.empty() && present >= next_press &&
        (runner.ammunition == 0 || runner.inventory[0] == capture::Item::bandage)) {
      EXPECT_EQ(client.send(capture::Use{runner.inventory[0]}), SendResult::queued);
      next_press = present + 500ms;
    }
    capture::Controls controls{way * (1 / std::max(way.length(), 1.0)), (runner.position * -1).angle()};
    if (present >= next_press && runner.ammunition > 0 && presses < 1000) {
      client.set_controls(capture::Controls{controls.move, controls.aim, /*fire=*/true});
      next_press = present + 700ms;
      has_pressed = true;
      ++presses;
    }
    client.set_controls(controls);
  };
  harness.join({.link = Link::wifi(), .display_hz = 120, .on_frame = on_frame});
  ASSERT_TRUE(harness.run_until([&] { return presses == 1000; }, 1h));
  harness.run_for(2s);

  RecordProperty("furthest_from_muzzle", std::to_string(std::ranges::max(from_muzzle)));
  EXPECT_EQ(late, 0);
  EXPECT_EQ(flashes, 1000);
  EXPECT_EQ(spawns.size(), 1000U);
  EXPECT_EQ(from_muzzle.size(), 1000U) << "none comes twice";
  EXPECT_LT(std::ranges::max(from_muzzle), 0.5);
}

TEST(Capture, IsPlayedToItsEndByBotsInBothModes) {
  for (const auto mode : {Mode::snapshot, Mode::lockstep}) {
    Harness harness{GameType::of<capture::Capture>(),
                    {.server = {.mode = mode, .game_options = {{"captures_to_win", "2"}}}}};
    int captures = 0;
    int carried_frames = 0;
    const auto on_frame = [&](Client&, const Frame& frame, TimePoint) {
      for (const auto& event : frame.events()) captures += event.as<capture::Captured>() ? 1 : 0;
      for (const auto& flag : frame.entities()) {
        if (flag.parent() == nullptr) continue;
        ASSERT_NEAR((flag.world().position - flag.parent()->world().position).length(), 0.8, 1e-6);
        ++carried_frames;
      }
    };
    auto& player =
        harness.join({.client = {.max_rollback = 150ms}, .link = Link::wifi(), .bot = true, .on_frame = on_frame});
    for (int count = 0; count < 3; ++count) harness.join({.link = Link::broadband(), .bot = true});
    ASSERT_TRUE(harness.run_until([&] { return player.client().state() == ClientState::closed; }, 10min));
    harness.run_for(100ms);

    EXPECT_THAT(player.client().ending().text, HasSubstr("winner"));
    EXPECT_THAT(captures, ::testing::AnyOf(2, 3));
    EXPECT_GT(carried_frames, 300);
    EXPECT_EQ(player.client().stats().desyncs, 0U);
  }
}

}  // namespace
}  // namespace tactus::testing
