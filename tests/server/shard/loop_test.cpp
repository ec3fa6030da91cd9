#include <map>

#include "play.hpp"

namespace tactus::testing {
namespace {

class AnHour : public ::testing::TestWithParam<std::pair<const char*, std::int64_t>> {};

TEST_P(AnHour, RunsExactlyTheTicksDueThoughEveryWakeUpIsLate) {
  const auto rate = Rate::parse(GetParam().first).value();
  Script script;
  std::int64_t steps = 0;
  script.step = [&](Tick& tick) { ASSERT_EQ(tick.number(), ++steps); };
  Harness harness{script.type(), {.server = {.tick_rate = rate, .send_rate = Rate{1}}, .wake_jitter = 2ms}};
  join_and_play(harness, {.display_hz = 1});

  // The metrics are as of the server's last turn, so this lands within a slot of the room's first hour.
  harness.run_for(1h - from_seconds(harness.metrics().value("tactus_elapsed_seconds_total")) - 1s);
  ASSERT_TRUE(harness.run_until([&] { return steps == GetParam().second; }));

  const auto metrics = harness.metrics();
  const auto last_slot = to_seconds(rate.span_of(steps));
  EXPECT_NEAR(last_slot, 3600, 1 / rate.hertz());
  EXPECT_NEAR(metrics.value("tactus_elapsed_seconds_total"), last_slot + 0.001, 0.001);
  EXPECT_EQ(harness.rooms().at(0).ledger.due, steps);
  EXPECT_EQ(metrics.value("tactus_lost_seconds_total"), 0);
  EXPECT_EQ(metrics.value("tactus_tick_overruns_total"), 0);
  EXPECT_GT(metrics.value("tactus_tick_lateness_seconds_sum"), 0.0009 * static_cast<double>(steps));
  expect_balance(metrics);
}

INSTANTIATE_TEST_SUITE_P(Loop, AnHour,
                         ::testing::Values(std::pair{"30", 108'000}, std::pair{"60", 216'000}, std::pair{"64", 230'400},
                                           std::pair{"128", 460'800}, std::pair{"60000/1001", 215'784}),
                         [](const auto& test) { return std::to_string(test.param.second) + "Ticks"; });

struct Step {
  std::int64_t ticks;
  std::int64_t backlog;
  TimePoint time;
};

// One room with one player, and a record of its steps.
struct Loop : ::testing::Test {
  HarnessPlayer& start(HarnessOptions options = {}, PlayerOptions player = {}) {
    script.step = [this](Tick& tick) {
      steps.push_back({tick.ticks(), tick.backlog(), harness->now()});
      also(tick);
    };
    harness.emplace(script.type(), std::move(options));
    auto& joined = join_and_play(*harness, std::move(player));
    harness->run_for(1s);
    run_steps(1);
    steps = {steps.back()};
    return joined;
  }

  void run_steps(std::size_t count) {
    const auto wanted = steps.size() + count;
    EXPECT_TRUE(harness->run_until([&] { return steps.size() >= wanted; }));
  }

  [[nodiscard]] double metric(const char* name, const char* label = "") const {
    return harness->metrics().value(name, label);
  }
  [[nodiscard]] Ledger ledger() const { return harness->rooms().at(0).ledger; }

  Script script;
  std::function<void(Tick&)> also = [](Tick&) {};
  std::vector<Step> steps;
  std::optional<Harness> harness;
};

TEST_F(Loop, ShedsWhatSlowStepsCannotCoverAndThenReturnsToTheGrid) {
  start();
  harness->set_step_cost(25ms);
  harness->run_for(10s);
  EXPECT_NEAR(static_cast<double>(steps.size()), 400, 2);
  EXPECT_NEAR(metric("tactus_lost_seconds_total", "game"), 3.3, 0.07);
  EXPECT_EQ(metric("tactus_lost_seconds_total"), metric("tactus_lost_seconds_total", "game"));
  EXPECT_EQ(metric("tactus_tick_overruns_total", "game"), static_cast<double>(steps.size() - 1));
  for (const auto& step : steps) ASSERT_LT(step.backlog, 5);
  expect_balance(harness->metrics());

  harness->set_step_cost(1ms);
  run_steps(5);
  EXPECT_EQ(steps.back().backlog, 0);
  run_steps(1);
  const auto since_first = steps.back().time - steps.front().time;
  EXPECT_NEAR(std::remainder(to_seconds(since_first) * 60, 1), 0, 1e-6);
}

TEST_F(Loop, RunsFiveTicksAfterATenSecondStallAndLosesTheRest) {
  auto& player = start();
  harness->stall_server(10s + 1us);
  run_steps(6);

  for (std::size_t index = 1; index <= 5; ++index) {
    EXPECT_EQ(steps[index].time, steps[0].time + 10s + 1us);
    EXPECT_EQ(steps[index].backlog, 5 - static_cast<std::int64_t>(index));
  }
  EXPECT_LE(std::chrono::abs(steps[6].time - steps[0].time - Rate{60}.span_of(601)), 1ns);
  EXPECT_EQ(ledger().lost, 595);
  EXPECT_NEAR(metric("tactus_lost_seconds_total", "suspended"), 595 / 60.0, 1e-8);
  EXPECT_EQ(metric("tactus_tick_overruns_total", "suspended"), 4);
  EXPECT_EQ(metric("tactus_catch_up_ticks_total"), 4);
  EXPECT_EQ(player.client().stats().server_lost, Rate{60}.span_of(595));
  expect_balance(harness->metrics());
}

TEST_F(Loop, MergesTheCatchUpIntoOneStepThatAdvancesTheTickNumberAsFar) {
  start({.server = {.merge_catch_up = true}});
  const auto before = harness->rooms().at(0).tick;
  harness->stall_server(10s + 1us);
  run_steps(2);

  EXPECT_EQ(steps[1].ticks, 5);
  EXPECT_EQ(steps[2].ticks, 1);
  EXPECT_EQ(harness->rooms().at(0).tick, before + 6);
  EXPECT_EQ(ledger().lost, 595);
}

TEST_F(Loop, TimesNobodyOutForItsOwnStall) {
  auto& player = start({.server = {.max_catch_up = 1000, .client_timeout = 2s}}, {.client = {.timeout = 60s}});
  // Even if all that the client sent meanwhile is gone, as it is when the socket overflows.
  player.set_link(dead_link());
  harness->stall_server(30s);
  harness->run_for(30s + 500ms);
  player.set_link(Link::lan());
  harness->run_for(5s);

  EXPECT_EQ(metric("tactus_disconnects_total"), 0);
  EXPECT_EQ(player.client().state(), ClientState::playing);
}

TEST_F(Loop, IgnoresTheWallClock) {
  Watcher watcher;
  auto options = with_token({.player = "ada", .expires = std::chrono::system_clock::time_point{1'000'000'060s}});
  options.on_frame = watcher.on_frame();
  auto& player = start({.server = {.keys = {test_key}}}, options);
  for (const Duration shift : {1h, -2h}) {
    harness->shift_wall_clock(shift);
    harness->run_for(5s + 1ms);
  }
  EXPECT_EQ(steps.size(), 601U);
  EXPECT_EQ(player.client().state(), ClientState::playing);
  watcher.expect_smooth();
}

TEST_F(Loop, BooksAForgivenBacklogAsPausedAndTellsTheClients) {
  auto& player = start();
  harness->set_step_cost(2s);
  also = [](Tick& tick) { tick.forgive_backlog(); };
  run_steps(1);
  harness->set_step_cost(0s);
  also = [](Tick&) {};
  run_steps(10);

  EXPECT_EQ(steps[2].backlog, 0);
  EXPECT_NEAR(static_cast<double>(ledger().paused), 120, 1);
  EXPECT_EQ(ledger().lost, 0);
  EXPECT_EQ(metric("tactus_tick_overruns_total"), 0);
  EXPECT_EQ(player.client().stats().server_paused, Rate{60}.span_of(ledger().paused));
  expect_balance(harness->metrics());
}

TEST_F(Loop, OffersIdleTimeOnlyWhenThereIsSome) {
  std::vector<Duration> offers;
  script.idle = [&](Duration available) { offers.push_back(available); };
  start();
  harness->set_step_cost(10ms);
  offers.clear();
  run_steps(10);
  ASSERT_EQ(offers.size(), 10U);
  EXPECT_GT(offers.back(), 5ms);
  EXPECT_LT(offers.back(), Rate{60}.span_of(1) - 10ms);

  harness->set_step_cost(20ms);
  run_steps(10);
  EXPECT_EQ(offers.size(), 10U);
}

TEST(Rooms, TakeTurnsToCatchUpAndBlameEachOtherForACrowdedThread) {
  Script script;
  std::vector<std::int64_t> backlogs;
  script.step = [&](Tick& tick) { backlogs.push_back(tick.backlog()); };
  Harness harness{script.type(), {.server = {.room_size = 1}}};
  for (int room = 0; room < 3; ++room) join_and_play(harness);

  backlogs.clear();
  harness.stall_server(1s);
  ASSERT_TRUE(harness.run_until([&] { return backlogs.size() == 15; }));
  EXPECT_THAT(backlogs, ElementsAre(4, 4, 4, 3, 3, 3, 2, 2, 2, 1, 1, 1, 0, 0, 0));

  harness.run_for(1s);
  harness.set_step_cost(8ms);
  harness.run_for(5s);
  const auto metrics = harness.metrics();
  EXPECT_GT(metrics.value("tactus_tick_overruns_total", "other_rooms"), 500);
  EXPECT_GT(metrics.value("tactus_lost_seconds_total", "other_rooms"), 4);
  EXPECT_EQ(metrics.value("tactus_lost_seconds_total", "game"), 0);
  expect_balance(metrics);
}

TEST(Rooms, OneThatThrowsClosesAloneAndItsPlayersAreTold) {
  Script script;
  script.step = [](Tick& tick) {
    if (!tick.commands().empty()) throw std::runtime_error{"secret detail"};
  };
  std::vector<ClosedRoom> closed;
  Harness harness{script.type(),
                  {.server = {.on_room_closed = [&](const ClosedRoom& room) { closed.push_back(room); }}}};
  auto& doomed = join_and_play(harness, {.client = {.room = "doomed"}, .link = Link::wifi()});
  auto& other = join_and_play(harness, {.client = {.room = "other"}});
  const auto before = harness.rooms().at(1).ledger.run;

  ASSERT_EQ(doomed.client().send_command("boom"), SendResult::queued);
  harness.run_for(5s);

  EXPECT_EQ(doomed.client().ending().reason, Reason::room_crashed);
  EXPECT_EQ(doomed.client().ending().text, "");
  ASSERT_EQ(closed.size(), 1U);
  EXPECT_EQ(closed[0].error, "secret detail");
  EXPECT_EQ(other.client().state(), ClientState::playing);
  EXPECT_EQ(harness.rooms().at(0).ledger.run, before + 300);
  EXPECT_EQ(harness.metrics().value("tactus_rooms_closed_total", "room_crashed"), 1);
  expect_balance(harness.metrics());
}

// Every frame's render tick, less the first tick.
std::vector<double> render_ticks(HarnessOptions options) {
  Script script;
  std::vector<double> ticks;
  const auto first = static_cast<double>(options.first_tick);
  Harness harness{script.type(), std::move(options)};
  harness.join(
      {.link = Link::wifi(), .display_hz = 144, .on_frame = [&](Client& client, const Frame& frame, TimePoint) {
         if (client.state() == ClientState::playing) ticks.push_back(frame.render_tick() - first);
       }});
  harness.run_for(10s);
  expect_balance(harness.metrics());
  return ticks;
}

TEST(Uptime, OfFourHundredDaysIsAsPreciseAsTheFirstMinute) {
  const auto fresh = render_ticks({});
  ASSERT_GT(fresh.size(), 1000U);
  EXPECT_EQ(render_ticks({.uptime = 24h * 400}), fresh);
  EXPECT_THAT(render_ticks({.uptime = 24h * 400, .first_tick = 400LL * 86'400 * 60}),
              ::testing::Pointwise(::testing::DoubleNear(1e-5), fresh));
}

class Wrap : public ::testing::TestWithParam<int> {};

TEST_P(Wrap, IsCrossedWithoutAHitch) {
  const auto boundary = std::int64_t{1} << GetParam();
  Script script;
  std::int64_t presses = 0;
  script.step = [&](Tick& tick) {
    for (const auto& input : tick.inputs()) presses += input.presses[0];
    for (const auto& command : tick.commands()) tick.emit(command.data);
  };
  script.publish = [&](Scene& scene, std::int64_t tick) {
    scene.add(0, {0}).set(position, static_cast<double>(tick - boundary));
  };

  // A nonce that came twice would show as a packet number that does not follow the one before.
  std::map<Direction, std::uint16_t> numbers;
  const auto check_number = [&](Direction direction, std::string_view datagram) {
    if (datagram[0] == 0) return;
    const auto number = static_cast<std::uint16_t>(static_cast<std::uint8_t>(datagram[4]) << 8U |
                                                   static_cast<std::uint8_t>(datagram[5]));
    const auto [last, first] = numbers.try_emplace(direction, number);
    EXPECT_EQ(number, static_cast<std::uint16_t>(first ? boundary - 300 : ++last->second));
  };
  Harness harness{script.type(),
                  {.first_tick = boundary - 300, .first_sequence = boundary - 300, .on_datagram = check_number}};

  Watcher watcher;
  std::int64_t sent = 0;
  std::int64_t echoed = 0;
  auto& player = join_and_play(
      harness, {.link = Link::broadband(), .on_frame = [&](Client& client, const Frame& frame, TimePoint present) {
                  if (client.state() != ClientState::playing) return;
                  watcher.on_frame()(client, frame, present);
                  ASSERT_NEAR(frame.entities()[0].number(position), frame.render_tick() - static_cast<double>(boundary),
                              0.001);
                  for (const auto& event : frame.events()) ASSERT_EQ(event.data, std::to_string(echoed++));
                  if (sent == 500) return;
                  ASSERT_EQ(client.send_command(std::to_string(sent++)), SendResult::queued);
                  client.set_input({.buttons = 1});
                  client.set_input({});
                }});
  harness.run_for(10s);

  EXPECT_GT(harness.rooms().at(0).tick, boundary + 200);
  EXPECT_EQ(echoed, 500);
  EXPECT_EQ(presses, 500);
  EXPECT_EQ(harness.metrics().value("tactus_datagrams_dropped_total"), 0);
  EXPECT_EQ(player.client().stats().datagrams_dropped, 0U);
  watcher.expect_smooth();
}

INSTANTIATE_TEST_SUITE_P(Loop, Wrap, ::testing::Values(15, 16, 24, 31, 32), ::testing::PrintToStringParamName());

}  // namespace
}  // namespace tactus::testing
