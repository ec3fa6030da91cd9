#include <cmath>
#include <map>

#include <tactus/random.hpp>

#include "play.hpp"

namespace tactus::testing {
namespace {

// The player runs at 6 a second, and each press fires a rocket, which flies at 30 a second and bursts 20 ticks later.
// A thing's level is the shots that it has fired, or the ticks that it has flown.
struct Rockets : ::testing::Test {
  static constexpr std::uint32_t slots = 8;
  static constexpr std::uint32_t first_slot = 2000;
  static constexpr int flight_ticks = 20;

  static EntityId rocket_id(std::int64_t shot) {
    return {first_slot + static_cast<std::uint32_t>(shot) % slots, static_cast<std::uint32_t>(shot)};
  }

  Rockets() {
    script.step = [this](Tick& tick) {
      for (auto& [shot, rocket] : flying) rocket = {rocket.place + 30 * tick.seconds(), rocket.age + 1};
      std::erase_if(flying, [](const auto& entry) { return entry.second.age >= flight_ticks; });
      for (const auto& input : tick.inputs()) {
        own += 6 * input.axes[forward] * tick.seconds();
        for (int press = 0; press < input.presses[0] && !is_jammed; ++press) flying[++shots] = {own};
      }
    };
    script.publish = [this](Scene& scene, std::int64_t tick) {
      scene.add(0, {0}, {.owner = 0}).set(position, own).set(level, static_cast<double>(shots));
      for (std::uint32_t index = 1; index <= crowd; ++index)
        scene.add(0, {index}).set(position, std::sin(static_cast<double>(tick * index)));
      for (const auto& [shot, rocket] : flying)
        scene.add(0, rocket_id(shot), {.owner = 0})
            .set(position, rocket.place)
            .set(level, rocket.age)
            .set(label, "hot");
    };
    game.predict = [](Prediction& step) {
      const auto* thing = step.scene().entity({0});
      if (thing == nullptr) return;
      for (const auto& rocket : step.scene().entities()) {
        if (rocket.id.index < first_slot) continue;
        step.edit(rocket)
            .set(position, rocket.number(position) + 30 * step.seconds())
            .set(level, rocket.number(level) + 1);
        if (rocket.integer(level) >= flight_ticks) step.despawn(rocket);
      }
      const auto place = thing->number(position) + 6 * step.input().axes[forward] * step.seconds();
      auto shot = thing->integer(level);
      for (int press = 0; press < step.input().presses[0]; ++press) {
        step.spawn(0, rocket_id(++shot), {.owner = 0}).set(position, place).set(label, "hot");
        step.play("flash", shot, "bright");
      }
      step.edit(*thing).set(position, place).set(level, static_cast<double>(shot));
    };
  }

  // What the frames showed of one rocket.
  struct Sight {
    int spawns = 0;
    int despawns = 0;
    int flashes = 0;
    int frames = 0;
    std::int64_t first_frame = 0;
    double from_muzzle = 0;
  };

  void watch(const Frame& frame) {
    ++frames;
    ASSERT_TRUE(std::ranges::is_sorted(frame.entities(), std::less_equal{}, [](auto& one) { return one.id.index; }));
    const auto& mine = *frame.own_entity();
    ASSERT_EQ(mine.id, EntityId{});
    if (mine.integer(level) < std::exchange(shots_shown, mine.integer(level))) ++shots_taken_back;
    for (const auto* rocket : frame.spawned()) {
      if (rocket->id.index < first_slot) continue;
      auto& sight = sights[rocket->id.generation];
      if (sight.spawns++ > 0) continue;
      sight.first_frame = frames;
      sight.from_muzzle = rocket->number(position) - mine.number(position);
    }
    for (const auto& gone : frame.despawned()) ++sights[gone.id.generation].despawns;
    for (const auto& rocket : frame.entities()) {
      if (rocket.id.index < first_slot) continue;
      ASSERT_EQ(rocket.text(label), "hot");
      ++sights[rocket.id.generation].frames;
    }
    for (const auto& effect : frame.effects()) {
      ASSERT_EQ(effect.name, "flash");
      ASSERT_EQ(effect.data, "bright");
      ++sights[effect.number].flashes;
    }
  }

  void play(const Link& link, const HarnessOptions& options = {}) {
    harness.emplace(game, options);
    const auto note = [this](Client&, const Frame& frame, TimePoint) {
      if (frame.own_entity() != nullptr) watch(frame);
    };
    player = &join_and_play(*harness, {.link = link, .display_hz = 120, .on_frame = note});
    harness->run_for(3s);
  }

  void fire(double direction) {
    player->client().set_input({.axes = {direction}, .buttons = 1});
    player->client().set_input({.axes = {direction}});
    first_frames.push_back(frames + 1);
  }

  void fire_while_running(int count) {
    Random random{1};
    for (int shot = 0; shot < count; ++shot) {
      fire(shot / 10 % 2 == 0 ? 1 : -1);
      harness->run_for(from_seconds(random.between(0.1, 0.3)));
    }
    harness->run_for(2s);
  }

  // Within the flight of a frame, and the run of a tick.
  void expect_each_once_from_the_muzzle() {
    ASSERT_EQ(sights.size(), first_frames.size());
    for (const auto& [shot, sight] : sights) {
      SCOPED_TRACE(shot);
      EXPECT_EQ(sight.first_frame, first_frames[static_cast<std::size_t>(shot - 1)]);
      EXPECT_LT(std::abs(sight.from_muzzle), 0.5);
      EXPECT_EQ(sight.spawns, 1);
      EXPECT_EQ(sight.despawns, 1);
      EXPECT_EQ(sight.flashes, 1);
    }
    EXPECT_EQ(shots_taken_back, 0);
  }

  struct Rocket {
    double place = 0;
    int age = 0;
  };

  Script script;
  GameType game = script.type();
  double own = 0;
  std::int64_t shots = 0;
  bool is_jammed = false;
  std::uint32_t crowd = 0;
  std::map<std::int64_t, Rocket> flying;

  std::int64_t frames = 0;
  std::int64_t shots_shown = 0;
  int shots_taken_back = 0;
  std::vector<std::int64_t> first_frames;  // after each press
  std::map<std::int64_t, Sight> sights;
  std::optional<Harness> harness;
  HarnessPlayer* player = nullptr;
};

TEST_F(Rockets, LeaveTheMuzzleOnTheNextFrameAndAreDrawnOnceInAThousandShotsOnWifi) {
  play(Link::wifi());
  fire_while_running(1000);
  expect_each_once_from_the_muzzle();
}

TEST_F(Rockets, AreDrawnOnceThoughTheirWholeLifeIsShorterThanTheRoundTrip) {
  play({.latency = 250ms, .jitter = 10ms});
  fire_while_running(30);
  expect_each_once_from_the_muzzle();
}

TEST_F(Rockets, AreDrawnOnceAtALowSendRate) {
  play(Link::wifi(), {.server = {.send_rate = Rate{20}}});
  fire_while_running(200);
  expect_each_once_from_the_muzzle();
}

TEST_F(Rockets, LeaveNoGapThoughTheirPartOfASnapshotIsLost) {
  crowd = 500;
  play(Link::wifi());
  fire_while_running(60);
  expect_each_once_from_the_muzzle();
}

TEST_F(Rockets, AreMovedAndNotUndoneWhenTheirPressIsLate) {
  bool is_deaf = false;
  const auto cut_the_way_up = [&](Direction way, std::string_view) {
    if (player != nullptr)
      player->set_link({.latency = 30ms, .loss = is_deaf && way == Direction::to_server ? 1.0 : 0});
  };
  play({.latency = 30ms}, {.on_datagram = cut_the_way_up});
  is_deaf = true;
  fire(0);
  harness->run_for(400ms);
  EXPECT_EQ(shots, 0);
  is_deaf = false;
  harness->run_for(2s);
  EXPECT_EQ(shots, 1);
  expect_each_once_from_the_muzzle();
  player = nullptr;
  harness.reset();
}

TEST_F(Rockets, GoSoonIfTheServerDoesNotFireThem) {
  is_jammed = true;
  play({.latency = 30ms});
  fire(0);
  harness->run_for(2s);
  EXPECT_EQ(sights[1].spawns, 1);
  EXPECT_EQ(sights[1].despawns, 1);
  EXPECT_LT(sights[1].frames, 120 * 0.25);
  EXPECT_EQ(shots_shown, 0);
  EXPECT_EQ(player->client().stats().mispredictions, 1U);
}

TEST_F(Rockets, ComeBackIfTheServerDoesNotDespawnThem) {
  script.publish = [](Scene& scene, std::int64_t) {
    scene.add(0, {0}, {.owner = 0});
    scene.add(0, rocket_id(1)).set(label, "hot");
  };
  game.predict = [](Prediction& step) {
    if (step.input().presses[0] > 0) step.despawn(*step.scene().entity(rocket_id(1)));
  };
  play({.latency = 50ms});
  fire(0);
  harness->run_for(20ms);
  EXPECT_EQ(sights[1].despawns, 1);
  harness->run_for(200ms);
  EXPECT_EQ(sights[1].spawns, 2);
  EXPECT_EQ(sights[1].despawns, 1);
}

TEST_F(Rockets, OfAnUnknownKindEndTheSessionAndNotTheProgram) {
  game.predict = [](Prediction& step) { step.spawn(7, {1}); };
  harness.emplace(game);
  EXPECT_THAT(run_until_closed(*harness, harness->join()).text, HasSubstr("no kind 7"));
}

}  // namespace
}  // namespace tactus::testing
