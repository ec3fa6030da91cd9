#include <map>

#include <tactus/offline.hpp>

#include "arena.hpp"
#include "play.hpp"

namespace tactus::testing {
namespace {

using ::testing::IsEmpty;

// A game that publishes whatever the test last said, played offline one tick at a time.
struct FrameChanges : ::testing::Test {
  using Indices = std::vector<std::uint32_t>;

  const Frame& show(std::function<void(Scene&)> publish) {
    script.publish = [publish = std::move(publish)](Scene& scene, std::int64_t) { publish(scene); };
    return client.frame(now += 50ms);
  }

  static Indices indices(std::span<const Entity* const> entities) {
    Indices list;
    for (const auto* entity : entities) list.push_back(entity->id.index);
    return list;
  }

  Script script;
  TimePoint now;
  OfflineRoom room{script.type(), {.clock = [this] { return now; }}};
  Client client = room.join();
};

TEST_F(FrameChanges, ListWhatSpawnedChangedAndDespawnedAndNothingThatStoodStill) {
  EXPECT_THAT(show([](Scene&) {}).spawned(), IsEmpty());
  const auto& first = show([](Scene& scene) {
    for (std::uint32_t index = 0; index < 9; ++index) scene.add(0, {index}).set(label, "a");
  });
  EXPECT_EQ(first.spawned().size(), 9U);
  EXPECT_THAT(first.changed(), IsEmpty());

  const auto later = [](Scene& scene) {
    scene.add(0, {0}).set(label, "a");
    scene.add(0, {1}).set(label, "a").set(position, 1);
    scene.add(0, {2}).set(label, "b");
    scene.add(0, {3}).set(label, "a").set(spin, {1, 0, 0, 0});
    scene.add(0, {4}, {.owner = 0}).set(label, "a");
    scene.add(0, {5}, {.teleports = 1}).set(label, "a");
    scene.add(0, {6, 1}).set(label, "a");
    scene.add(0, {7}).set(label, "a");
    scene.add(0, {20});
  };
  const auto& second = show(later);
  EXPECT_THAT(indices(second.changed()), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(indices(second.spawned()), ElementsAre(6, 20));
  ASSERT_EQ(second.despawned().size(), 2U);
  EXPECT_EQ(second.despawned()[0].id, EntityId{6});
  EXPECT_EQ(second.despawned()[1].id, EntityId{8});

  const auto& third = show(later);
  EXPECT_TRUE(third.spawned().empty() && third.changed().empty() && third.despawned().empty());
  EXPECT_EQ(show([](Scene&) {}).despawned().size(), 9U);
}

TEST_F(FrameChanges, CoverTheFramesThatWereNotAsked) {
  show([](Scene&) {});
  EXPECT_THAT(indices(show([](Scene& scene) { scene.add(0, {1}); }).spawned()), ElementsAre(1));
  show([](Scene& scene) { scene.add(0, {2}); });
  const auto& frame = show([](Scene& scene) { scene.add(0, {2}); });
  EXPECT_THAT(indices(frame.spawned()), ElementsAre(2));
  EXPECT_EQ(frame.despawned().size(), 1U);
}

// Keeps a scene from the lists alone, as an engine would.
struct EngineScene {
  void follow(const Frame& frame) {
    for (const auto& gone : frame.despawned()) ASSERT_EQ(objects.erase(gone.id.index), 1U);
    for (const auto* entity : frame.spawned()) ASSERT_TRUE(objects.emplace(entity->id.index, entity->number(0)).second);
    for (const auto* entity : frame.changed()) objects.at(entity->id.index) = entity->number(0);
    changes += frame.changed().size();
    despawns += frame.despawned().size();
    ASSERT_EQ(objects.size(), frame.entities().size());
    for (const auto& entity : frame.entities()) ASSERT_EQ(objects.at(entity.id.index), entity.number(0));
  }

  std::map<std::uint32_t, double> objects;
  std::size_t changes = 0;
  std::size_t despawns = 0;
};

TEST(AnEngineThatFollowsTheLists, HasEachFrameInBothModesAndWithRollback) {
  for (const auto& [mode, max_rollback] :
       {std::pair{Mode::snapshot, 0ms}, {Mode::lockstep, 0ms}, {Mode::lockstep, 300ms}}) {
    EngineScene engine;
    Harness harness{GameType::of<arena::Arena>(), {.server = {.mode = mode, .game_options = {{"pillars", "0"}}}}};
    harness.join({.client = {.max_rollback = max_rollback},
                  .link = Link::wifi(),
                  .on_frame = [&](Client&, const Frame& frame, TimePoint) { engine.follow(frame); }});
    auto& other = join_and_play(harness);
    other.client().set_input({.axes = {1}});
    harness.run_for(2s);
    other.client().leave();
    harness.run_for(2s);
    EXPECT_GT(engine.changes, 10U);
    EXPECT_GT(engine.despawns, 0U);
  }
}

}  // namespace
}  // namespace tactus::testing
