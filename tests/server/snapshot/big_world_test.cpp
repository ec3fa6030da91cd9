// Views, priorities, budgets and congestion.
#include <cmath>
#include <set>

#include <tactus/random.hpp>

#include "play.hpp"
#include "scenes/spatial_grid.hpp"

namespace tactus::testing {
namespace {

// Things on a line, a metre apart from 0, which move unpredictably. Each one's level is the tick of its state.
void add_restless(Scene& scene, std::int64_t tick, std::uint32_t count) {
  Random random{static_cast<std::uint64_t>(tick)};
  for (std::uint32_t index = 0; index < count; ++index) {
    scene.add(0, {index}, {.place = Place{1.0 * index, 0}})
        .set(position, random.between(-1, 1))
        .set(level, static_cast<double>(tick));
  }
}

// What one client is sent and shown.
struct Audit {
  [[nodiscard]] HarnessOptions options(ServerOptions server = {}) {
    return {.server = std::move(server), .on_datagram = [this](Direction direction, std::string_view datagram) {
              if (direction == Direction::to_server) return;
              bytes += static_cast<double>(datagram.size());
              largest = std::max(largest, datagram.size());
            }};
  }

  [[nodiscard]] PlayerOptions player(const Link& link = Link::lan()) {
    return {.link = link, .on_frame = [this](Client&, const Frame& frame, TimePoint) {
              shown.clear();
              for (const auto& entity : frame.scene().entities()) {
                shown.insert(entity.id.index);
                levels[entity.id.index].insert(entity.integer(level));
              }
            }};
  }

  // Forgets what came before, and returns the bytes a second.
  double measure(Harness& harness, Duration span) {
    bytes = 0;
    levels.clear();
    harness.run_for(span);
    return bytes / to_seconds(span);
  }
  [[nodiscard]] double updates(std::uint32_t index) { return static_cast<double>(levels[index].size()) - 1; }

  double bytes = 0;
  std::size_t largest = 0;
  std::set<std::uint32_t> shown;
  std::map<std::uint32_t, std::set<std::int64_t>> levels;
};

class BigWorld : public ::testing::Test {
 protected:
  Script script;
  Audit audit;
};

TEST_F(BigWorld, AViewHoldsWhatIsNearOwnedOrNowhere) {
  script.publish = [](Scene& scene, std::int64_t) {
    scene.add(0, {0}, {.place = Place{3, 4}});
    scene.add(0, {1}, {.place = Place{8, 8}});
    scene.add(0, {2}, {.owner = 0, .place = Place{900, 0}});
    scene.add(0, {3});
    scene.add(0, {4}, {.hidden = true, .place = Place{1, 0}});
    for (const auto index : {5U, 6U}) {
      scene.add(0, {index}, {.hidden = true, .place = Place{index == 5 ? 1.0 : 50.0, 0}});
      scene.show({index}, 0);
    }
    scene.add(0, {7}, {.place = Place{INFINITY, NAN}});
    scene.set_view(0, {0, 0}, 10);
  };
  Harness harness{script.type()};
  Audit without_view;
  join_and_play(harness, audit.player());
  join_and_play(harness, without_view.player());
  harness.run_for(1s);
  EXPECT_THAT(audit.shown, ElementsAre(0, 2, 3, 5));
  EXPECT_THAT(without_view.shown, ElementsAre(0, 1, 2, 3, 7));
}

TEST_F(BigWorld, AnEntityOnTheEdgeOfAViewDoesNotFlicker) {
  double distance = 0;
  script.publish = [&](Scene& scene, std::int64_t) {
    scene.add(0, {0}, {.place = Place{0, distance}}).set(position, distance);
    scene.set_view(0, {0, 0}, 100);
  };
  Harness harness{script.type()};
  distance = 105;
  join_and_play(harness, audit.player(Link::wifi()));
  for (const auto& [at, is_shown] : {std::pair{105, false}, {99, true}, {109, true}, {111, false}, {101, false}}) {
    distance = at;
    harness.run_for(1s);
    EXPECT_EQ(audit.shown.contains(0), is_shown) << at;
  }
}

TEST_F(BigWorld, AMovingViewEndsWithJustWhatIsInItOverABadLink) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    add_restless(scene, tick, 400);
    scene.set_view(0, {static_cast<double>(std::min<std::int64_t>(tick, 300)), 0}, 5);
  };
  Harness harness{script.type()};
  join_and_play(harness, audit.player(Link::bad()));
  harness.run_for(8s);
  EXPECT_THAT(audit.shown, ElementsAre(295, 296, 297, 298, 299, 300, 301, 302, 303, 304, 305));
}

TEST_F(BigWorld, BytesFollowWhatAPlayerSeesAndNotTheWorld) {
  const auto rate_with = [&](std::uint32_t count) {
    script.publish = [=](Scene& scene, std::int64_t tick) {
      add_restless(scene, tick, count);
      scene.set_view(0, {0, 0}, 50);
    };
    Harness harness{script.type(), audit.options()};
    join_and_play(harness, audit.player());
    harness.run_for(1s);
    return audit.measure(harness, 1s);
  };
  const auto small = rate_with(100);
  EXPECT_GT(small, 5000);
  EXPECT_EQ(rate_with(3000), small);
}

TEST_F(BigWorld, ABudgetHoldsAndNearEntitiesUpdateMostAndNoneStarves) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    add_restless(scene, tick, 2000);
    scene.set_view(0, {0, 0}, 2000);
  };
  Harness harness{script.type(), audit.options({.player_bytes_per_second = 64'000})};
  join_and_play(harness, audit.player(Link::broadband()));
  harness.run_for(3s);

  const auto rate = audit.measure(harness, 4s);
  EXPECT_LE(rate, 64'000 * 1.01);
  EXPECT_GE(rate, 64'000 * 0.9);
  EXPECT_LE(audit.largest, 1200U);
  EXPECT_GT(audit.updates(10), 6 * audit.updates(1990));
  for (std::uint32_t index = 0; index < 2000; ++index) ASSERT_GE(audit.updates(index), 2) << index;
  EXPECT_GT(harness.metrics().value("tactus_deferred_snapshots_total"), 200);
  EXPECT_EQ(harness.metrics().value("tactus_congested_snapshots_total"), 0);
}

TEST_F(BigWorld, EntitiesTakeTurnsByPriorityAndAPlayersOwnNeverWaits) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    add_restless(scene, tick, 300);
    scene.add(0, {300}, {.priority = 4}).set(level, static_cast<double>(tick));
    scene.add(0, {301}, {.owner = 0, .priority = 0.01F}).set(level, static_cast<double>(tick));
  };
  Harness harness{script.type(), audit.options({.player_bytes_per_second = 8000})};
  join_and_play(harness, audit.player());
  harness.run_for(4s);
  audit.measure(harness, 5s);
  EXPECT_NEAR(audit.updates(300) / audit.updates(150), 4, 1);
  EXPECT_GE(audit.updates(301), 295);
}

TEST_F(BigWorld, APlayersOwnArmyStarvesNothingElseEvenWhenHeadersUseUpTheBudget) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    for (std::uint32_t index = 0; index < 100; ++index)
      scene.add(0, {index}, {.owner = index < 90 ? 0 : 1}).set(level, static_cast<double>(tick));
  };
  Harness harness{script.type(), audit.options({.tick_rate = Rate{240}, .player_bytes_per_second = 4000})};
  join_and_play(harness, audit.player());
  harness.run_for(1s);
  audit.measure(harness, 2s);
  for (std::uint32_t index = 0; index < 100; ++index) ASSERT_GE(audit.updates(index), 5) << index;
}

TEST(PlaceGrids, FindAllThatIsNearAndLittleElseWhereverOnePointIsParked) {
  Random random{1};
  std::vector<SpatialGrid::Point> points{{1e12, -1e12}};
  for (std::uint32_t id = 1; id < 5000; ++id)
    points.push_back({random.between(-500, 500), random.between(-500, 500), id});
  SpatialGrid grid;
  grid.build(points, 30);
  for (std::size_t index = 0; index < 100; ++index) {
    const auto centre = points[index];
    const auto is_near = [&](const SpatialGrid::Point& point) {
      return std::hypot(point.x - centre.x, point.y - centre.y) <= 30;
    };
    std::vector<SpatialGrid::Point> found;
    grid.search(centre.x, centre.y, 30, [&](const SpatialGrid::Point& point) { found.push_back(point); });
    EXPECT_EQ(std::ranges::count_if(found, is_near), std::ranges::count_if(points, is_near));
    EXPECT_LT(found.size(), 120U);
  }
}

TEST_F(BigWorld, ABudgetBacksOffFromACongestedLinkAndReturns) {
  script.publish = [](Scene& scene, std::int64_t tick) { add_restless(scene, tick, 600); };
  Harness harness{script.type(), audit.options({.player_bytes_per_second = 100'000})};
  auto& player = join_and_play(harness, audit.player(Link::broadband()));
  harness.run_for(2s);
  const auto free_rate = audit.measure(harness, 1s);
  ASSERT_GT(free_rate, 80'000);

  auto narrow = Link::broadband();
  narrow.bytes_per_second = 30'000;
  narrow.queue = 1s;
  player.set_link(narrow);
  harness.run_for(8s);
  Duration longest{};
  audit.bytes = 0;
  for (int tenth = 0; tenth < 200; ++tenth) {
    harness.run_for(100ms);
    longest = std::max(longest, player.client().stats().round_trip);
  }
  EXPECT_LT(longest, 300ms);
  EXPECT_NEAR(audit.bytes / 20, 26'000, 4000);
  EXPECT_GT(harness.metrics().value("tactus_congested_snapshots_total"), 1000);

  player.set_link(Link::broadband());
  harness.run_for(10s);
  EXPECT_GT(audit.measure(harness, 1s), 0.95 * free_rate);
}

TEST_F(BigWorld, JitterAndLightLossAreNotCongestion) {
  script.publish = [](Scene& scene, std::int64_t tick) { add_restless(scene, tick, 400); };
  Harness harness{script.type(), audit.options({.player_bytes_per_second = 40'000})};
  join_and_play(harness, audit.player(Link::wifi()));
  EXPECT_GT(audit.measure(harness, 20s), 38'000);
  EXPECT_EQ(harness.metrics().value("tactus_congested_snapshots_total"), 0);
}

}  // namespace
}  // namespace tactus::testing
