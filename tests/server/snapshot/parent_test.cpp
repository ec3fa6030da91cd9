#include "typed_script.hpp"

namespace tactus::testing {
namespace {

struct Parents : InBothModes {};
INSTANTIATE_TEST_SUITE_P(Each, Parents, both_modes, mode_name);

std::vector<std::uint32_t> indices_in(const Frame& frame) {
  std::vector<std::uint32_t> indices;
  for (const auto& entity : frame.entities()) indices.push_back(entity.id.index);
  return indices;
}

TEST_P(Parents, HideTheirChildrenFromWhoeverCannotSeeThem) {
  script.publish = [](Scene& scene, std::int64_t) {
    scene.publish({3}, Rider{.mount = EntityId{2}});
    scene.publish({2}, Rider{.mount = EntityId{1}});
    scene.publish({1}, Rider{}, {.owner = 0, .hidden = true});
    scene.show({1}, 1);
    scene.publish({4}, Rider{.mount = EntityId{1}}, {.hidden = true});
    for (const PlayerId viewer : {PlayerId{1}, PlayerId{2}}) scene.show({4}, viewer);
    scene.publish({5}, Rider{.mount = EntityId{1}}, {.owner = 2});
    scene.publish({6}, Rider{.mount = EntityId{1, 9}});
    scene.publish({7}, Rider{});
  };
  start({.kinds = kinds_of<Rider>()}, options());
  const std::array players{&join_and_play(*harness), &join_and_play(*harness), &join_and_play(*harness)};
  EXPECT_THAT(indices_in(frame_of(*players[0])), ElementsAre(1, 2, 3, 5, 7));
  EXPECT_THAT(indices_in(frame_of(*players[1])), ElementsAre(1, 2, 3, 4, 5, 7));
  EXPECT_THAT(indices_in(frame_of(*players[2])), ElementsAre(7));
}

TEST_P(Parents, InACycleCloseTheirRoomWithTheFieldsName) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.publish({0}, Rider{.mount = EntityId{1}});
    scene.publish({1}, Rider{.mount = tick > 60 ? std::optional{EntityId{0}} : std::nullopt});
  };
  std::string error;
  auto wanted = options();
  wanted.server.on_room_closed = [&](const ClosedRoom& room) { error = room.error; };
  start({.kinds = kinds_of<Rider>()}, wanted);
  const auto ending = run_until_closed(*harness, join_and_play(*harness));
  harness.reset();
  // In lockstep, only the clients publish.
  EXPECT_THAT(error + ending.text, HasSubstr(R"("mount" of the "rider" with index 0 leads to a cycle)"));
}

TEST_P(Parents, AreChangedWithoutAChildSlidingBetweenThem) {
  script.publish = [](Scene& scene, std::int64_t tick) {
    scene.publish({0}, Rider{{100, 0}});
    scene.publish({1}, tick / 20 % 2 == 0 ? Rider{{101, 0}} : Rider{{1, 0}, 0, EntityId{0}});
  };
  auto wanted = options();
  wanted.server.send_rate = Rate{20};
  start({.kinds = kinds_of<Rider>()}, wanted);
  std::set<bool> mounted;
  const auto look = [&](const Frame& frame) {
    ASSERT_NEAR(frame.entities()[1].world().position.x, 101, 1e-9);
    mounted.insert(frame.entities()[1].parent() != nullptr);
  };
  watch(look, {.link = Link::wifi(), .display_hz = 144});
  harness->run_for(5s);
  EXPECT_EQ(mounted.size(), 2U);
}

using Children = TypedScript;

TEST_F(Children, CostNoByteWhileTheirParentIsHiddenOrOutOfView) {
  const auto bytes_received = [&](std::uint32_t riders, bool by_view) {
    script.publish = [=](Scene& scene, std::int64_t tick) {
      scene.set_view(0, {0, 0}, 10);
      scene.publish({0}, Rider{}, {.hidden = !by_view, .place = Place{by_view ? 50.0 : 0.0, 0}});
      for (std::uint32_t index = 1; index <= riders; ++index)
        scene.publish({index}, Rider{{std::sin(tick * index), 0}, 0, EntityId{index - 1}}, {.place = Place{}});
    };
    auto& player = join_and_play(start({.kinds = kinds_of<Rider>()}));
    harness->run_for(2s);
    return player.client().stats().bytes_received;
  };
  for (const bool by_view : {false, true})
    EXPECT_EQ(bytes_received(max_ancestors, by_view), bytes_received(0, by_view));
}

TEST_F(Children, StayInTheirSeatsUnderATightBudget) {
  constexpr std::uint32_t vehicles = 300;
  script.publish = [](Scene& scene, std::int64_t tick) {
    for (std::uint32_t index = 0; index < vehicles; ++index) {
      const auto turn = static_cast<double>(tick) / 60 + index;
      const EntityId vehicle{vehicles + index, static_cast<std::uint32_t>((tick + index) / 240)};
      scene.publish({index}, Rider{{0, 1}, 0, vehicle}, {.priority = 4});
      scene.publish(vehicle, Rider{Vector2::towards(turn) * 30, turn});
    }
  };
  start({.kinds = kinds_of<Rider>()}, {.server = {.player_bytes_per_second = 8000}});
  int riders_seen = 0;
  const auto look = [&](const Frame& frame) {
    for (const auto& rider : frame.entities()) {
      if (rider.id.index >= vehicles) continue;
      ASSERT_NE(rider.parent(), nullptr);
      ASSERT_NEAR((rider.world().position - rider.parent()->world().position).length(), 1, 1e-9);
      ++riders_seen;
    }
  };
  watch(look, {.link = Link::wifi()});
  harness->run_for(6s);
  EXPECT_GT(riders_seen, 20'000);
  EXPECT_GT(harness->metrics().value("tactus_deferred_snapshots_total"), 300);
}

TEST_F(Children, CostEvenTheirOwnerNoByteWhileTheirParentIsHiddenOrMissing) {
  const auto bytes_received = [&](std::optional<EntityId> mount) {
    script.publish = [=](Scene& scene, std::int64_t tick) {
      scene.publish({0}, Rider{}, {.hidden = true});
      if (mount)
        scene.publish({1}, Rider{{std::sin(tick), 0}, 0, mount, static_cast<std::uint32_t>(tick)}, {.owner = 0});
    };
    auto& player = join_and_play(start({.kinds = kinds_of<Rider>()}));
    harness->run_for(2s);
    return player.client().stats().bytes_received;
  };
  for (const auto mount : {EntityId{0}, EntityId{9}}) EXPECT_EQ(bytes_received(mount), bytes_received(std::nullopt));
}

}  // namespace
}  // namespace tactus::testing
