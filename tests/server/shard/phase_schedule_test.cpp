#include "shard/phase_schedule.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace tactus {
namespace {

using namespace std::chrono_literals;
using Groups = std::vector<std::size_t>;

// Each group begins a millisecond after the one before.
constexpr Duration period = 16ms;

Groups place(PhaseSchedule& times, int rooms, Duration cost) {
  Groups groups;
  for (int room = 0; room < rooms; ++room) times.add(groups.emplace_back(times.group_with_time()), cost);
  return groups;
}

TEST(PhaseSchedule, FillsAGroupUntilItsWorkReachesTheNext) {
  PhaseSchedule times{period};
  EXPECT_EQ(place(times, 9, 250us), (Groups{0, 0, 0, 0, 1, 1, 1, 1, 2}));
}

TEST(PhaseSchedule, SkipsTheGroupsThatAHeavyRoomRunsInto) {
  PhaseSchedule times{period};
  EXPECT_EQ(place(times, 4, 2500us), (Groups{0, 2, 5, 7}));
}

TEST(PhaseSchedule, FillsTheGapThatAClosedRoomLeft) {
  PhaseSchedule times{period};
  times.add(0, 1ms);
  times.add(2, 1ms);
  EXPECT_EQ(place(times, 2, 1ms), (Groups{1, 3}));
}

TEST(PhaseSchedule, SpreadsRoomsOverAStepThatIsFull) {
  PhaseSchedule times{period};
  place(times, 16, 1ms);
  EXPECT_EQ(place(times, 3, 1ms), (Groups{0, 1, 2}));
}

}  // namespace
}  // namespace tactus
