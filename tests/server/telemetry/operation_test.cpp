// What an operator sees and does: drains, logs, the flight recorder and a game's own metrics.
#include <nlohmann/json.hpp>

#include <map>

#include "play.hpp"
#include "telemetry/rate_limited_log.hpp"

namespace tactus::testing {
namespace {

using ::testing::Contains;
using ::testing::MatchesRegex;

struct Operation : ::testing::Test {
  Harness& start() {
    options.log = [this](const LogEntry& entry) { log.push_back(entry.text()); };
    options.on_room_closed = [this](const ClosedRoom& room) { closed[room.room] = room; };
    return harness.emplace(game, HarnessOptions{.server = options});
  }

  HarnessPlayer& play(const char* player, const char* room, const Link& link = Link::lan()) {
    return join_and_play(*harness, with_token({.player = player, .room = room}, link));
  }
  Reason refusal(const TokenOptions& token) {
    return run_until_closed(*harness, harness->join(with_token(token))).reason;
  }

  Script script;
  GameType game = script.type();
  ServerOptions options{.keys = {test_key}};
  std::vector<std::string> log;
  std::map<std::string, ClosedRoom> closed;
  std::optional<Harness> harness;
};

TEST_F(Operation, ADrainOpensNoRoomButLetsRunningOnesAdmitTheirPlayers) {
  start();
  play("ada", "final");
  play("bob", "").pause(1h);
  harness->drain_server(10s);
  EXPECT_EQ(refusal({.player = "cy", .room = "new"}), Reason::draining);
  EXPECT_EQ(refusal({.player = "cy"}), Reason::draining);
  play("bob", "");
  auto& late = play("cy", "final").client();
  EXPECT_LT(std::chrono::abs(late.closing_time().value() - TimePoint{10s}), 500ms);
  EXPECT_EQ(harness->metrics().value("tactus_draining"), 1);
}

TEST_F(Operation, ADrainCountsDownToALastStepThatCanStillEndTheMatch) {
  std::vector<double> countdown;
  script.step = [&](Tick& tick) {
    if (tick.inputs().size() < 2) return;
    if (const auto left = tick.closing_in()) countdown.push_back(*left);
    if (tick.closing_in() == 0) tick.end_match("a draw");
  };
  start();
  auto& heedful = play("ada", "heedful");
  play("bob", "heedful");
  auto& heedless = play("cy", "heedless");
  EXPECT_EQ(heedful.client().closing_time(), std::nullopt);

  const auto deadline = harness->now() + 2s;
  harness->drain_server(2s);
  harness->drain_server(1h);
  EXPECT_EQ(run_until_closed(*harness, heedful).text, "a draw");
  EXPECT_EQ(run_until_closed(*harness, heedless).reason, Reason::server_stopped);
  EXPECT_LT(std::chrono::abs(harness->now() - deadline), 50ms);
  EXPECT_LT(std::chrono::abs(heedful.client().closing_time().value() - deadline), 5ms);
  EXPECT_NEAR(static_cast<double>(countdown.size()), 120, 1);
  EXPECT_TRUE(std::ranges::is_sorted(countdown, std::greater{}));
  EXPECT_EQ(closed.at("heedful").result, "a draw");
}

TEST_F(Operation, TheLogTracesAVisitFromItsJoinToItsLeaveWithItsLinkAndNoSecret) {
  start();
  const auto visitor = with_token({.player = "a\n\"b\"", .room = "<script>", .claims = R"({"player": "sesame"})"},
                                  {.latency = 40ms, .loss = 0.1});
  auto& player = join_and_play(*harness, visitor);
  harness->run_for(60s);
  player.client().leave();
  harness->run_for(1s);
  EXPECT_EQ(refusal({.player = "late", .room = "x", .expires = {}}), Reason::token_expired);
  run_until_closed(*harness, harness->join());

  const std::string who = R"(room="<script>" player="a\\x0a\\"b\\"" seat=0)";
  EXPECT_THAT(
      log, ElementsAre(MatchesRegex("joined " + who),
                       MatchesRegex("left " + who +
                                    R"( reason="left" seconds=60\.[0-9]+ rtt_ms=(79|80)[.0-9]* )"
                                    R"(loss_percent=(9|10)\.[0-9]+ starved_percent=0\.[0-9]+)"),
                       MatchesRegex(R"(room closed room="<script>" reason="room_empty" ticks_run=36.. ticks_lost=0)"),
                       MatchesRegex(R"(refused room="x" player="late" reason="token_expired" detail="it expired .*")"),
                       R"(refused reason="wrong_key")"));
}

TEST(RateLimitedLog, LimitsEachKindOfEntryApartAndSaysHowManyItLeftOut) {
  std::vector<std::string> log;
  const RateLimitedLog::Sink sink = [&](const LogEntry& entry) { log.push_back(entry.text()); };
  RateLimitedLog limited{sink};
  for (int count = 0; count < 10'000; ++count) limited.write({.message = "refused"}, {});
  limited.write({.message = "joined"}, {});
  limited.summarise({});
  limited.summarise(TimePoint{1min});

  ASSERT_EQ(log.size(), 2503U);
  EXPECT_EQ(log[2501], "joined");
  EXPECT_EQ(log[2502], R"(log entries left out kind="refused" count=7499)");
  EXPECT_EQ(limited.suppressed(), 7499U);
}

TEST_F(Operation, TheFlightRecorderKeepsTheTicksAroundAnOverrunLongAfterOthersAreGone) {
  script.step = [](Tick& tick) { const auto span = tick.span("phys\"ics"); };
  start();
  play("ada", "\"},{");
  harness->run_for(5s);
  const auto before = harness->rooms().at(0).tick;
  harness->set_step_cost(40ms);
  ASSERT_TRUE(harness->run_until([&] { return harness->rooms().at(0).tick > before; }));
  harness->set_step_cost(1ms);
  harness->run_for(2min);

  const auto trace = nlohmann::json::parse(harness->trace());
  std::vector<std::int64_t> ticks;
  std::map<std::string, int> names;
  for (const auto& event : trace.at("traceEvents")) {
    ++names[event.at("name")];
    if (event.value("cat", "") != "tick") continue;
    ticks.push_back(event.at("args").at("tick"));
    if (ticks.back() == before + 1) {
      EXPECT_EQ(event.at("dur"), 40'000);
    }
  }
  EXPECT_EQ(names["overrun: game"], 2);
  for (const auto* name : {"\"},{", "step", "publish", "send"}) EXPECT_EQ(names[name], std::ssize(ticks)) << name;
  EXPECT_NEAR(names["phys\"ics"], static_cast<double>(ticks.size()), 2);
  EXPECT_THAT(ticks,
              ::testing::IsSupersetOf({before - 4, before, before + 1, before + 5, harness->rooms().at(0).tick}));
  EXPECT_THAT(ticks, ::testing::Not(Contains(before + 600)));
  EXPECT_EQ(harness->rooms().at(0).cause, "game");
}

TEST_F(Operation, AGamesCountersOutliveItsRoomsAndItsGaugesDoNot) {
  game.metrics = {GameMetric::counter("joins", "With a\nline break."), GameMetric::gauge("players", "")};
  script.step = [](Tick& tick) {
    for (const double amount : {static_cast<double>(tick.joins().size()), -1.0, std::nan("")}) tick.count(0, amount);
    if (!tick.joins().empty()) tick.set_gauge(1, static_cast<double>(tick.inputs().size()));
    if (!tick.commands().empty()) tick.set_gauge(0, 1);
  };
  start();
  EXPECT_THAT(harness->metrics().text(), HasSubstr("# HELP game_joins_total With a line break.\n"));
  play("ada", "a");
  play("bob", "a");
  auto& alone = play("cy", "b");
  EXPECT_EQ(harness->metrics().value("game_players"), 3);

  ASSERT_EQ(alone.client().send_command("misuse a metric"), SendResult::queued);
  EXPECT_EQ(run_until_closed(*harness, alone).reason, Reason::room_crashed);
  EXPECT_EQ(harness->metrics().value("game_players"), 2);
  EXPECT_EQ(harness->metrics().value("game_joins_total"), 3);

  for (const auto* name : {"", "a b", "joins", "hits_total"}) {
    game.metrics[1].name = name;
    EXPECT_THROW(Harness{game}, std::invalid_argument) << name;
  }
}

}  // namespace
}  // namespace tactus::testing
