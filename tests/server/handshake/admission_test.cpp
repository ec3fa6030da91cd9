// A busy tick thread opens no more rooms.
#include "play.hpp"

namespace tactus::testing {
namespace {

PlayerOptions in_room(int number) { return {.client = {.room = "room " + std::to_string(number)}}; }

// Joins room after room, and returns how many opened before one was refused.
int fill(Harness& harness, Duration interval) {
  for (int number = 0; number < 10; ++number) {
    auto& client = harness.join(in_room(number)).client();
    harness.run_for(interval);
    if (client.state() != ClientState::closed) continue;
    EXPECT_EQ(client.ending().reason, Reason::overloaded);
    return number;
  }
  return 10;
}

TEST(Admission, RefusesNewRoomsPastTheSetLoadSoThatRunningOnesKeepTheirRate) {
  for (const Duration interval : {300ms, 3000ms}) {
    const Script script;
    Harness harness{script.type(), {.server = {.max_load = 0.5}}};
    harness.set_step_cost(2500us);  // 15% a room
    EXPECT_EQ(fill(harness, interval), 4);

    join_and_play(harness, in_room(0));
    harness.run_for(5s);
    EXPECT_EQ(harness.metrics().value("tactus_joins_refused_total", "overloaded"), 1);
    EXPECT_EQ(harness.metrics().value("tactus_lost_seconds_total"), 0);

    harness.set_step_cost(1ms);
    harness.run_for(3s);
    join_and_play(harness, in_room(9));
  }
}

TEST(Admission, RefusesALargeRoomThatWouldNotFitEvenBelowTheSetLoad) {
  for (const Duration interval : {300ms, 3000ms}) {
    const Script script;
    Harness harness{script.type()};
    harness.set_step_cost(6ms);  // 36% a room
    EXPECT_EQ(fill(harness, interval), 2);
    harness.run_for(5s);
    EXPECT_EQ(harness.metrics().value("tactus_lost_seconds_total"), 0);
  }
}

TEST(Admission, LetsANewRoomTickInTheGapThatAnOldOneLeft) {
  std::vector<std::int64_t> ticks;  // the older the room, the higher
  const Script script{.step = [&](Tick& tick) { ticks.push_back(tick.number()); }};
  Harness harness{script.type()};
  harness.set_step_cost(600us);  // two rooms a group
  auto& first = join_and_play(harness, in_room(0));
  for (int number = 1; number < 6; ++number) {
    harness.run_for(1s);
    join_and_play(harness, in_room(number));
  }
  first.client().leave();
  ASSERT_TRUE(harness.run_until([&] { return harness.rooms().size() == 5; }));
  join_and_play(harness, in_room(6));

  harness.set_step_cost(1500us);  // now each room finds the next one due
  harness.run_for(1s);
  const auto last_step = std::span{ticks}.last(6);
  const auto [newest, oldest] = std::ranges::minmax_element(last_step);
  EXPECT_EQ((newest - oldest + 6) % 6, 1);
}

TEST(Admission, HasNoLimitAtALoadOfOne) {
  const Script script;
  Harness harness{script.type(), {.server = {.max_load = 1}}};
  harness.set_step_cost(2500us);
  EXPECT_EQ(fill(harness, 500ms), 10);
}

TEST(Admission, IsNotFooledByManyJoinsAtOnce) {
  const Script script;
  Harness harness{script.type(), {.server = {.max_load = 0.5}}};
  harness.set_step_cost(2500us);
  for (int number = 0; number < 20; ++number) harness.join(in_room(number));
  harness.run_for(5s);
  EXPECT_EQ(harness.metrics().value("tactus_rooms"), 4);
  EXPECT_EQ(harness.metrics().value("tactus_lost_seconds_total"), 0);
}

}  // namespace
}  // namespace tactus::testing
