#include "placement/room_placement.hpp"

#include "play.hpp"

namespace tactus::testing {
namespace {

struct Placement : ::testing::Test {
  std::optional<std::size_t> place(std::string room, std::string player = "ada") {
    return directory.place({.subject = std::move(player), .room = std::move(room)}, now);
  }

  Script script;
  Settings settings{script.type(), {.threads = 3, .room_size = 2, .max_rooms = 30, .keys = {test_key}}};
  RoomPlacement directory{settings};
  TimePoint now;
};

TEST_F(Placement, SpreadsABurstOfNewRoomsAndKeepsEachRoomsPlayersTogether) {
  std::vector<std::size_t> threads;
  for (const auto* room : {"a", "b", "a", "c", "d", "b", "e", "f"}) threads.push_back(place(room).value());
  EXPECT_THAT(threads, ElementsAre(0, 1, 0, 2, 0, 1, 1, 2));
}

TEST_F(Placement, PutsANewRoomWhereTheLoadIsLeastButNotOnAThreadThatIsStuckOrFull) {
  directory.update(0, {.tenancy = {.keys = {room_key("old")}, .rooms = 1}, .load = 0.6});
  directory.update(1, {.tenancy = {.rooms = 9}, .load = 0.2});
  directory.update(2, {.load = 0, .stuck = true});
  EXPECT_EQ(place("new"), 1U);
  EXPECT_EQ(place("old"), 0U);

  directory.update(1, {.tenancy = {.rooms = 10}, .load = 0.2});
  EXPECT_EQ(place("newer"), 0U);
  directory.update(0, {.stuck = true});
  directory.update(1, {.stuck = true});
  EXPECT_EQ(place("newest"), std::nullopt);
}

TEST_F(Placement, RemembersARoomForAsLongAsPlayersKeepComing) {
  const auto thread = place("final").value();
  directory.update(thread, {.load = 0.5});
  for (int second = 0; second < 60; ++second, now += 1s) ASSERT_EQ(place("final"), thread);
}

TEST_F(Placement, CountsRoomsOnTheirWayAgainstAThreadsShare) {
  directory.update(0, {.tenancy = {.rooms = 9}});
  for (const std::size_t thread : {1U, 2U}) directory.update(thread, {.load = 0.5});
  EXPECT_EQ(place("a"), 0U);
  EXPECT_NE(place("b"), 0U);
  EXPECT_EQ(place(automatic_name(7, 2, 3)), 2U);
}

TEST_F(Placement, SendsTheNameOfAnEndedMatchToTheThreadThatWillRefuseIt) {
  directory.note_ended(2, room_key("final"));
  EXPECT_EQ(place("final"), 2U);
}

TEST_F(Placement, FillsUnnamedRoomsOneAtATimeAndReturnsAPlayerToTheirSeat) {
  std::vector<std::size_t> threads;
  for (const auto* player : {"a", "b", "c", "d", "e"}) threads.push_back(place("", player).value());
  EXPECT_THAT(threads, ElementsAre(0, 0, 1, 1, 2));

  now += 1min;
  directory.update(0, {.tenancy = {.keys = {player_key("a")}, .rooms = 1, .automatic_rooms = 1, .automatic_joins = 2}});
  directory.update(
      2, {.tenancy = {.rooms = 1, .automatic_rooms = 1, .free_automatic_seats = 1, .automatic_joins = 1}, .load = 0.5});
  EXPECT_EQ(place("", "f"), 2U);
  EXPECT_EQ(place("", "a"), 0U);
}

}  // namespace
}  // namespace tactus::testing
