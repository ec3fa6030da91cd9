#include "fleet/fleet_member.hpp"

#include <gtest/gtest.h>

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

// A member beside an Agones that does at once what it is asked.
struct Fleet : ::testing::Test {
  void pass(Duration span = 1s) {
    for (const auto end = now + span; now < end; now += 500ms) {
      counter = member.recount(counter, rooms, now);
      member.counted(counter);
      ASSERT_TRUE(counter.count >= 0 && counter.count <= counter.capacity);

      const auto step = member.next_step(server, rooms, now);
      if (step == FleetMember::Step::exit) server.state = "Shutdown";
      if (step == FleetMember::Step::ready) ++readies;
      if (step == FleetMember::Step::ready && !lags) server.state = "Ready";
      if (step == FleetMember::Step::allocate) allocate(0);
      if (step != FleetMember::Step::none) member.took(step);
    }
  }

  void allocate(std::int64_t booked = 1) {
    server.state = "Allocated";
    server.last_allocated += "x";
    counter.count += booked;
  }
  void open_room() { rooms = {rooms.open + 1, rooms.ever + 1}; }
  [[nodiscard]] std::string seen() const { return server.state + " " + std::to_string(counter.count); }

  FleetMember member{30s, false};
  FleetMember::GameServer server{"Scheduled"};
  FleetMember::Counter counter{0, 3};
  FleetMember::Rooms rooms;
  TimePoint now;
  bool lags = false;
  int readies = 0;
};

TEST_F(Fleet, ABookingCountsUntilItsRoomOpensAndTheServerIsReadyAgainAfterTheLast) {
  pass();
  EXPECT_EQ(seen(), "Ready 0");
  allocate();
  allocate();
  pass(5s);
  open_room();
  pass();
  EXPECT_EQ(seen(), "Allocated 2");
  --rooms.open;
  pass(10s);
  EXPECT_EQ(seen(), "Allocated 1");
  open_room();
  pass(1h);
  EXPECT_EQ(seen(), "Allocated 1");
  --rooms.open;
  pass();
  EXPECT_EQ(seen(), "Ready 0");
}

TEST_F(Fleet, AnAllocationThatNobodyComesToIsGivenUpWhetherOrNotItBookedARoom) {
  for (const auto booked : {1, 0}) {
    pass();
    allocate(booked);
    pass(29s);
    EXPECT_EQ(seen(), "Allocated " + std::to_string(booked));
    pass(2s);
    EXPECT_EQ(seen(), "Ready 0");
  }
}

TEST_F(Fleet, RoomsThatCameWithoutAnAllocationAreProtectedAndCountedUpToTheCapacity) {
  pass();
  for (int count = 0; count < 5; ++count) open_room();
  pass(1min);
  EXPECT_EQ(seen(), "Allocated 3");
  rooms.open = 0;
  pass();
  EXPECT_EQ(seen(), "Ready 0");
}

TEST_F(Fleet, ReadyIsAskedForOnceHoweverLongTheStateLags) {
  lags = true;
  pass(10s);
  EXPECT_EQ(readies, 1);
  allocate();
  pass(60s);
  EXPECT_EQ(readies, 2);
}

TEST_F(Fleet, AServerThatIsToExitDoesSoOnlyAfterItsLastRoom) {
  member = {30s, true};
  pass(60s);
  allocate();
  open_room();
  pass(60s);
  EXPECT_EQ(seen(), "Allocated 1");
  --rooms.open;
  pass();
  EXPECT_EQ(counter.capacity, 0);
  allocate(0);  // it was already under way, and the sidecar has cut the count to the capacity
  pass(29s);
  EXPECT_EQ(seen(), "Allocated 0");
  pass(2s);
  EXPECT_EQ(seen(), "Shutdown 0");
}

TEST_F(Fleet, ARoomThatEmptiesEarlyLeavesTheServerAllocatedWhileItsTokensLast) {
  pass();
  allocate();
  open_room();
  pass();
  --rooms.open;
  pass(28s);
  EXPECT_EQ(seen(), "Allocated 0");
  pass(2s);
  EXPECT_EQ(seen(), "Ready 0");
}

TEST_F(Fleet, ASurplusServerShowsNoRoomFreeAndExitsAfterItsLast) {
  pass();
  allocate(2);
  open_room();
  open_room();
  server.is_surplus = true;
  pass(1h);
  EXPECT_EQ(counter, (FleetMember::Counter{2, 2}));
  --rooms.open;
  pass();
  EXPECT_EQ(counter, (FleetMember::Counter{1, 1}));
  --rooms.open;
  pass();
  EXPECT_EQ(seen(), "Shutdown 0");
}

}  // namespace
}  // namespace tactus::testing
