// What is shown: interpolation, and the lives of entities.
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "play.hpp"
#include "swarm.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

using std::numbers::pi;

// Swarm, keeping the exact state of every tick.
class Witnessed final : public Game {
 public:
  using Bodies = std::map<std::uint32_t, std::array<double, 3>>;

  static Schema schema() { return swarm::Swarm::schema(); }
  static std::vector<GameOption> options() { return swarm::Swarm::options(); }
  static std::vector<GameMetric> metrics() { return swarm::Swarm::metrics(); }
  explicit Witnessed(const RoomSetup& setup) : swarm_{setup} {}

  void step(Tick& tick) override {
    swarm_.step(tick);
    Scene scene{schema_};
    swarm_.publish(scene);
    auto& bodies = truth[tick.number()];
    for (const auto& entity : scene.entities())
      bodies[entity.id.index] = {entity.number(0), entity.number(1), entity.number(2)};
  }
  void publish(Scene& scene) const override { swarm_.publish(scene); }

  std::map<std::int64_t, Bodies> truth;

 private:
  Schema schema_ = schema();
  swarm::Swarm swarm_;
};

class EachLink : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Rendering, EachLink, ::testing::Values("lan", "broadband", "wifi", "bad"),
                         [](const auto& test) { return std::string{test.param}; });

// A client interpolates between the ticks that it received. So for every frame there must be one pair of ticks around
// its render time whose true states, interpolated, give every field of every entity to within half a step of the
// schema.
TEST_P(EachLink, ShowsTheServersStateInterpolatedToWithinTheSchemasPrecision) {
  Harness harness{GameType::of<Witnessed>()};
  const auto link = Link::named(GetParam()).value();
  for (int bot = 0; bot < 3; ++bot) join_and_play(harness, {.link = link, .bot = true});
  const auto& truth = harness.game<Witnessed>()->truth;

  const auto matches = [&](const Frame& frame, std::int64_t from, std::int64_t to) {
    if (!truth.contains(from) || !truth.contains(to)) return false;
    const auto fraction =
        from == to ? 0 : (frame.render_tick() - static_cast<double>(from)) / static_cast<double>(to - from);
    return std::ranges::all_of(frame.entities(), [&](const Entity& entity) {
      const auto& a = truth.at(from).at(entity.id.index);
      const auto& b = truth.at(to).at(entity.id.index);
      const auto turn = std::remainder(b[2] - a[2], 2 * pi);
      // Rounding decides which way a half turn goes.
      const auto heading_error = std::remainder(entity.number(2) - a[2] - fraction * turn, 2 * pi);
      return std::abs(entity.number(0) - std::lerp(a[0], b[0], fraction)) <= 0.005 + 1e-9 &&
             std::abs(entity.number(1) - std::lerp(a[1], b[1], fraction)) <= 0.005 + 1e-9 &&
             (std::abs(heading_error) <= pi / 4096 + 1e-9 || std::abs(turn) > pi - 2 * pi / 4096);
    });
  };

  int frames = 0;
  int from_adjacent_ticks = 0;
  const auto check_from = harness.now() + 2s;
  const auto check = [&](Client&, const Frame& frame, TimePoint present) {
    if (present < check_from) return;
    ASSERT_EQ(frame.entities().size(), 94U);
    const auto below = static_cast<std::int64_t>(std::floor(frame.render_tick()));
    const auto above = static_cast<std::int64_t>(std::ceil(frame.render_tick()));
    ++frames;
    for (std::int64_t missing = 0; missing < 30; ++missing) {
      for (std::int64_t before = 0; before <= missing; ++before) {
        if (!matches(frame, below - before, above + missing - before)) continue;
        from_adjacent_ticks += missing == 0 ? 1 : 0;
        return;
      }
    }
    FAIL() << "no two ticks explain the frame at " << frame.render_tick();
  };
  harness.join({.link = link, .display_hz = 144, .bot = true, .on_frame = check});
  harness.run_for(22s);

  EXPECT_GT(frames, 2800);
  EXPECT_GE(from_adjacent_ticks, frames * (1 - 4 * link.loss));
}

struct Rendering : ::testing::Test {
  // Calls the check with every frame of play.
  HarnessPlayer& watch(const Link& link, const std::function<void(const Frame&)>& check, HarnessOptions options = {}) {
    harness.emplace(script.type(), std::move(options));
    return join_and_play(
        *harness,
        {.link = link, .display_hz = 240, .on_frame = [=, this](Client& client, const Frame& frame, TimePoint present) {
           watcher.on_frame()(client, frame, present);
           if (client.state() == ClientState::playing) check(frame);
         }});
  }

  // Loses the packets of one tick.
  void lose_tick(HarnessPlayer& player, std::int64_t lost) {
    script.step = [&player, lost](Tick& tick) { player.set_link(tick.number() == lost ? dead_link() : Link::bad()); };
  }

  Script script;
  Watcher watcher;
  std::optional<Harness> harness;
};

TEST_F(Rendering, ReportsTheDelayThatTheServersClockShows) {
  std::map<std::int64_t, TimePoint> stepped;
  script.step = [&](Tick& tick) { stepped[tick.number()] = harness->now(); };
  double true_delay = 0;
  watch(Link::wifi(), [&](const Frame& frame) {
    const auto [tick, time] = *stepped.rbegin();
    true_delay = (static_cast<double>(tick) - frame.render_tick()) / 60 + to_seconds(harness->now() - time) - 0.04;
  });
  harness->run_for(20s);
  EXPECT_NEAR(to_seconds(watcher.delay), true_delay, 0.002);
}

TEST_F(Rendering, InterpolatesAcrossALowerSendRate) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    EXPECT_EQ(tick % 3, 0);
    scene.edit_room().set(clock_field, static_cast<double>(tick));
  };
  watch(Link::broadband(),
        [](const Frame& frame) { ASSERT_NEAR(frame.room().number(clock_field), frame.render_tick(), 0.001); },
        {.server = {.send_rate = Rate{20}}});
  const auto before = harness->metrics().value("tactus_datagrams_total", "out");
  harness->run_for(60s);
  EXPECT_NEAR(harness->metrics().value("tactus_datagrams_total", "out") - before, 1200, 100);
  watcher.expect_smooth(0.01);
}

TEST_F(Rendering, ShowsASceneOfManyDatagramsWhole) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    for (std::uint32_t index = 0; index < 1500; ++index)
      scene.add(0, {index}).set(position, static_cast<double>(tick) + index / 8.0);
  };
  std::size_t largest = 0;
  int frames = 0;
  const auto check = [&](const Frame& frame) {
    if (++frames % 16 != 0 || frame.render_tick() < 120) return;
    ASSERT_EQ(frame.entities().size(), 1500U);
    for (const auto& entity : frame.entities())
      ASSERT_NEAR(entity.number(position), frame.render_tick() + entity.id.index / 8.0, 0.001);
  };
  watch(Link::lan(), check,
        {.server = {.max_datagram_bytes = 900},
         .on_datagram = [&](Direction, std::string_view data) { largest = std::max(largest, data.size()); }});
  harness->run_for(4s);
  EXPECT_EQ(largest, 900U);
  EXPECT_GT(harness->metrics().value("tactus_datagrams_total", "out"), 4 * 150);
}

TEST_F(Rendering, NeverSlidesAcrossATeleportWhosePacketIsLost) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.add(0, {0}, {.teleports = tick >= 400}).set(position, tick >= 400 ? 500 : 0);
  };
  std::set<double> places;
  lose_tick(watch(Link::bad(), [&](const Frame& frame) { places.insert(frame.entities()[0].number(position)); }), 400);
  harness->run_for(8s);
  EXPECT_THAT(places, ElementsAre(0, 500));
}

TEST_F(Rendering, TurnsTheShortWayRoundAndDoesNotSpinForANegatedQuaternion) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    const double sign = tick % 2 == 0 ? 1 : -1;
    // The largest component changes with every tick too.
    const Rotation turn{0, 0, -sign * std::sin(pi / 4 + sign / 100), sign * std::cos(pi / 4 + sign / 100)};
    scene.add(0, {0}).set(heading, (tick % 2 == 0 ? 359 : 1) * pi / 180).set(spin, turn);
  };
  std::set<double> headings;
  watch(Link::lan(), [&](const Frame& frame) {
    const auto& thing = frame.entities()[0];
    headings.insert(thing.number(heading));
    ASSERT_LT(std::abs(std::remainder(thing.number(heading), 2 * pi)), 1.1 * pi / 180);
    ASSERT_NEAR(thing.rotation(spin).z * thing.rotation(spin).w, -0.5, 0.001);
  });
  harness->run_for(1s);
  EXPECT_GT(headings.size(), 4U);
}

TEST(Starving, HoldsOrCarriesOnForAsLongAsTheGameAsks) {
  for (const auto mode : {Mode::snapshot, Mode::lockstep}) {
    for (const auto limit : {0ms, 100ms}) {
      Harness harness{GameType::of<Tally>(), {.server = {.mode = mode}}};
      double overshoot = 0;
      const auto check = [&](Client& client, const Frame& frame, TimePoint) {
        if (client.state() != ClientState::playing) return;
        ASSERT_NEAR(frame.entities()[0].number(position), frame.render_tick(), 0.01);
        overshoot = frame.render_tick() - static_cast<double>(frame.newest_tick());
      };
      auto& player = join_and_play(harness, {.client = {.max_extrapolation = limit}, .on_frame = check});
      harness.run_for(200ms);
      player.set_link(dead_link());
      harness.run_for(300ms);
      EXPECT_NEAR(overshoot, 60 * to_seconds(limit), 1e-9);
      player.set_link(Link::lan());
      harness.run_for(100ms);
      EXPECT_LT(overshoot, 0);
    }
  }
}

TEST(Starving, ExtrapolatesNeitherATeleportNorAnIntegerNorARest) {
  Script script;
  script.publish = [](Scene& scene, std::int64_t tick) {
    const auto now = static_cast<double>(tick);
    scene.add(0, {0}, {.teleports = static_cast<std::uint8_t>(tick)}).set(position, now);
    scene.add(0, {1}).set(level, now).set(heading, now / 2);
    scene.add(0, {2}).set(position, std::min(now, 20.0));
  };
  Harness harness{script.type()};
  auto& player = join_and_play(harness, {.client = {.max_extrapolation = 1s}});
  harness.run_for(1s);
  player.set_link(dead_link());
  harness.run_for(2s);

  const auto& frame = player.client().frame(harness.now());
  EXPECT_TRUE(frame.starved());
  EXPECT_NEAR(frame.entities()[0].number(position), static_cast<double>(frame.newest_tick()), 0.001);
  EXPECT_EQ(frame.entities()[1].integer(level), frame.newest_tick());
  EXPECT_NEAR(std::remainder(frame.entities()[1].number(heading) - frame.render_tick() / 2, 2 * pi), 0, 0.1);
  EXPECT_NEAR(frame.entities()[2].number(position), 20, 0.001);
}

TEST_F(Rendering, TellsApartTwoEntitiesThatShareAnIndex) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.add(0, {3, tick >= 400}).set(position, tick >= 400 ? 500 : 0);
  };
  std::set<std::pair<std::uint32_t, double>> seen;
  lose_tick(watch(Link::bad(),
                  [&](const Frame& frame) {
                    ASSERT_EQ(frame.entities().size(), 1U);
                    seen.emplace(frame.entities()[0].id.generation, frame.entities()[0].number(position));
                  }),
            400);
  harness->run_for(8s);
  EXPECT_THAT(seen, ElementsAre(std::pair{0U, 0.0}, std::pair{1U, 500.0}));
}

TEST_F(Rendering, ShowsASpawnADespawnAndAnEventWhenRenderTimeReachesTheirTick) {
  script.publish = [](Scene& scene, std::int64_t tick) { scene.add(0, {tick >= 300 ? 1U : 0U}); };
  script.step = [](Tick& tick) {
    if (tick.number() == 300) tick.emit("bang");
  };
  double previous = 0;
  int events = 0;
  watch(Link::lan(), [&](const Frame& frame) {
    ASSERT_EQ(frame.entities().size(), 1U);
    ASSERT_EQ(frame.entities()[0].id.index, frame.render_tick() >= 300 ? 1U : 0U);
    ASSERT_EQ(frame.events().size(),
              std::exchange(previous, frame.render_tick()) < 300 && frame.render_tick() >= 300 ? 1U : 0U);
    events += static_cast<int>(frame.events().size());
  });
  harness->run_for(6s);
  EXPECT_EQ(events, 1);
}

TEST_F(Rendering, RestsWhereTheServerHasItAndStartsAgainWithoutCreeping) {
  const auto place = [](double tick) { return std::min(tick, 300.0) + std::max(tick - 4000, 0.0); };
  script.publish = [&](Scene& scene, std::int64_t tick) {
    scene.add(0, {0}).set(position, place(static_cast<double>(tick)));
  };
  auto& player = watch(Link::bad(), [&](const Frame& frame) {
    if (frame.render_tick() < 330) return;
    ASSERT_NEAR(frame.entities()[0].number(position), place(frame.render_tick()), 0.001);
  });
  lose_tick(player, 300);
  harness->run_for(60s);
  lose_tick(player, 4001);
  harness->run_for(10s);
  EXPECT_GT(harness->rooms().at(0).tick, 4100);
}

TEST_F(Rendering, ClampsAndCountsValuesThatDoNotFit) {
  script.publish = [](Scene& scene, std::int64_t) {
    scene.add(0, {0}).set(position, NAN).set(heading, INFINITY).set(spin, Rotation{0, 0, 0, 0}).set(level, 1e30);
  };
  watch(Link::lan(), [](const Frame& frame) {
    const auto& entity = frame.entities()[0];
    ASSERT_EQ(entity.number(position), 0);
    ASSERT_EQ(entity.number(heading), 0);
    ASSERT_EQ(entity.rotation(spin).w, 1);
    ASSERT_EQ(entity.integer(level), 1'000'000);
  });
  harness->run_for(1s);
  EXPECT_EQ(harness->metrics().value("tactus_clamped_values_total"),
            4 * harness->metrics().value("tactus_ticks_total"));
}

TEST_F(Rendering, GivesTheRoomsAndThePlayersFieldsAndTheOwnEntity) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.edit_room().set(clock_field, static_cast<double>(tick));
    scene.edit_player(1).set(score_field, -7);
    scene.add(0, {5}, {.owner = 1}).set(label, "theirs");
    scene.add(0, {6}, {.owner = 0}).set(label, "mine");
  };
  std::vector<std::string> roster;
  watch(Link::lan(), [&](const Frame& frame) {
    ASSERT_NEAR(frame.room().number(clock_field), frame.render_tick(), 0.001);
    ASSERT_EQ(frame.own_entity()->text(label), "mine");
    roster.clear();
    for (const auto& player : frame.players())
      roster.push_back(std::string{player.name} + ' ' + std::to_string(player.integer(score_field)));
  });
  auto& second = join_and_play(*harness, {.client = {.name = "<b>\"Zo\xC3\xAB\"\n"}});
  harness->run_for(1s);
  EXPECT_THAT(roster, ElementsAre("player 0", "<b>\"Zo\xC3\xAB\"\n -7"));

  second.client().leave();
  harness->run_for(1s);
  EXPECT_THAT(roster, ElementsAre("player 0"));
}

TEST_F(Rendering, NeverGoesBackWhateverThePresentTimes) {
  harness.emplace(script.type());
  auto& client = join_and_play(*harness, {.display_hz = 0}).client();
  double previous = 0;
  for (int round = 0; round < 100; ++round) {
    harness->run_for(20ms);
    for (const auto present :
         {harness->now(), harness->now(), harness->now() - 1s, TimePoint::max(), TimePoint::min()}) {
      const auto render = client.frame(present).render_tick();
      ASSERT_GE(render, std::exchange(previous, render));
    }
  }
  EXPECT_GT(previous, 60);
}

}  // namespace
}  // namespace tactus::testing
