#include <deque>
#include <fstream>
#include <map>
#include <set>

#include "play.hpp"
#include "recording/desync_file.hpp"
#include "scratch_folder.hpp"
#include "skirmish.hpp"
#include "swarm.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

struct Lockstep : ::testing::Test {
  void start(ServerOptions options = {}, GameType game = GameType::of<Tally>()) {
    options.mode = Mode::lockstep;
    options.on_desync = [this](const Desync& desync) { desyncs.push_back(desync); };
    harness.emplace(std::move(game), HarnessOptions{.server = std::move(options)});
  }

  // A player whose events and smoothness are noted.
  struct Noted {
    HarnessPlayer* player = nullptr;
    Watcher watcher;
    std::vector<std::string> events;

    [[nodiscard]] Client& client() const { return player->client(); }
  };

  Noted& play(const Link& link = Link::lan(), bool bot = false) {
    auto& noted = players.emplace_back();
    noted.player = &join_and_play(
        *harness,
        {.link = link, .bot = bot, .on_frame = [&noted](Client& client, const Frame& frame, TimePoint present) {
           noted.watcher.on_frame()(client, frame, present);
           for (const auto& event : frame.events()) noted.events.emplace_back(event.data);
         }});
    return noted;
  }

  void expect_same_state_as_server(const Client& client) {
    const auto tick = harness->game<Tally>()->number;
    const auto sum = harness->game<Tally>()->sum;
    // The client may run several ticks at once, so this waits for one that it stops on.
    std::map<std::int64_t, std::uint64_t> sums{{tick, sum}};
    ASSERT_TRUE(harness->run_until([&] {
      sums[harness->game<Tally>()->number] = harness->game<Tally>()->sum;
      return sums.contains(client.game<Tally>()->number);
    }));
    EXPECT_EQ(client.game<Tally>()->sum, sums.at(client.game<Tally>()->number));
  }

  [[nodiscard]] double metric(const char* name, const char* label = "") const {
    return harness->metrics().value(name, label);
  }

  std::vector<Desync> desyncs;
  std::deque<Noted> players;
  std::optional<Harness> harness;
};

TEST_F(Lockstep, ShowsTheSameInterpolatedScenesAsSnapshotsWould) {
  start();
  Watcher watcher;
  harness->join({.client = {.name = "ada"},
                 .link = Link::wifi(),
                 .display_hz = 144,
                 .on_frame = [&](Client& client, const Frame& frame, TimePoint present) {
                   if (client.state() != ClientState::playing) return;
                   watcher.on_frame()(client, frame, present);
                   const auto tick = frame.render_tick();
                   ASSERT_NEAR(frame.room().number(clock_field), tick, 0.001);
                   ASSERT_EQ(frame.players()[0].name, "ada");
                   ASSERT_EQ(frame.entities().size(), 1U);
                   ASSERT_EQ(frame.entities()[0].id.generation, static_cast<std::uint32_t>(tick / 240));
                   const auto into_life = std::fmod(tick, 240);
                   ASSERT_NEAR(frame.entities()[0].number(position),
                               std::min(into_life, 60.0) + std::clamp(into_life - 120, 0.0, 60.0), 0.001);
                 }});
  harness->run_for(60s);
  watcher.expect_smooth();
}

TEST_F(Lockstep, PlaysAsEvenlyAtASendRateOfOneOrTwo) {
  for (const auto hertz : {1, 2}) {
    start({.send_rate = Rate{hertz}});
    auto& noted = play(Link::lan(), /*bot=*/true);
    harness->run_for(10s);
    noted.watcher = {};
    harness->run_for(60s);
    noted.watcher.expect_smooth();
  }
}

TEST_F(Lockstep, WaitsForNoSlowPlayer) {
  start();
  auto& quick = play(Link::lan(), /*bot=*/true);
  harness->run_for(10s);
  const auto delay_alone = quick.watcher.delay;

  auto& slow =
      join_and_play(*harness, {.client = {.connect_timeout = 30s}, .link = {.latency = 1s, .loss = 0.25}, .bot = true});
  const auto ticks_before = metric("tactus_ticks_total");
  harness->run_for(60s);

  EXPECT_EQ(metric("tactus_ticks_total") - ticks_before, 3600);
  quick.watcher.expect_smooth();
  EXPECT_LT(std::chrono::abs(quick.watcher.delay - delay_alone), 1ms);
  EXPECT_GT(slow.client().stats().commands_confirmed, 40U);
  expect_same_state_as_server(slow.client());
  EXPECT_EQ(metric("tactus_desyncs_total"), 0);
}

TEST_F(Lockstep, PutsALeaveOnTheSameTickForAllWhetherMidJoinOrMidGame) {
  start({.game_options = {{"ballast", "50000"}}, .client_timeout = 2s});
  auto& first = play(Link::wifi());
  auto& second = play(Link::bad());
  play().player->pause(1h);
  auto& joining = harness->join();
  ASSERT_TRUE(harness->run_until([&] { return joining.client().join_progress() > 0.2; }));
  ASSERT_EQ(joining.client().state(), ClientState::connecting);
  joining.pause(1h);
  harness->run_for(24s);

  const auto& log = harness->game<Tally>()->log;
  EXPECT_THAT(log, ElementsAre(HasSubstr("leave 2"), HasSubstr("leave 3")));
  EXPECT_EQ(first.client().game<Tally>()->log, log);
  EXPECT_EQ(second.client().game<Tally>()->log, log);
  EXPECT_EQ(metric("tactus_lost_seconds_total"), 0);
}

TEST_F(Lockstep, OrdersOneTicksCommandsTheSameEverywhere) {
  start();
  for (int count = 0; count < 3; ++count) play();
  harness->stall_server(100ms);
  for (const std::size_t index : {2U, 0U, 1U, 0U}) {
    ASSERT_EQ(players[index].client().send_command("log " + std::to_string(index)), SendResult::queued);
    harness->run_for(20ms);
  }
  harness->run_for(1s);

  const auto& log = harness->game<Tally>()->log;
  const auto tick = log.at(0).substr(0, log[0].find(' '));
  EXPECT_THAT(log, ElementsAre(tick + " log 0", tick + " log 0", tick + " log 1", tick + " log 2"));
  for (const auto& noted : players) EXPECT_EQ(noted.client().game<Tally>()->log, log);
}

TEST_F(Lockstep, NamesTheFirstBadTickAndPartAndRepairsWithoutAnybodyNoticing) {
  start();
  auto& victim = play(Link::bad());
  auto& other = play();
  harness->run_for(5s);
  const auto tick = victim.player->corrupt_state().value();
  std::vector<std::string> events{"welcome"};
  for (int count = 0; count < 100; ++count) {
    ASSERT_EQ(other.client().send_command(events.emplace_back(std::to_string(count))), SendResult::queued);
    harness->run_for(50ms);
  }
  harness->run_for(1s);

  ASSERT_EQ(desyncs.size(), 1U);
  EXPECT_EQ(desyncs[0].tick, tick);
  EXPECT_EQ(desyncs[0].part, "sum");
  EXPECT_EQ(victim.client().divergence().value().tick, tick);
  EXPECT_EQ(victim.client().stats().repairs, 1U);
  EXPECT_EQ(victim.events, events);
  EXPECT_EQ(victim.watcher.seen.backward_frames, 0U);
  expect_same_state_as_server(victim.client());
  EXPECT_EQ(other.client().stats().desyncs, 0U);
  EXPECT_EQ(other.events, events);
  other.watcher.expect_smooth();
}

TEST_F(Lockstep, NamesTheFileThatHoldsADesyncFromItsFirstTick) {
  const ScratchFolder folder;
  start();
  auto& player = join_and_play(*harness, {.client = {.desync_folder = folder.path()}});
  harness->run_for(1s);
  EXPECT_EQ(player.client().desync_file(), "");

  const auto tick = player.corrupt_state().value();
  ASSERT_TRUE(harness->run_until([&] { return !player.client().desync_file().empty(); }));
  std::ifstream file{player.client().desync_file(), std::ios::binary};
  const auto desync = decode_desync_file(Buffer(std::istreambuf_iterator<char>{file}, {}));
  EXPECT_EQ(desync.client_states.begin()->first, tick);
}

TEST_F(Lockstep, DropsAClientThatKeepsDesyncing) {
  start();
  play();
  auto& victim = play();
  ASSERT_TRUE(harness->run_until([&] {
    victim.player->corrupt_state();
    return victim.client().state() == ClientState::closed;
  }));
  EXPECT_EQ(victim.client().ending().reason, Reason::desynced);
  EXPECT_EQ(metric("tactus_disconnects_total", "desynced"), 1);
  EXPECT_EQ(metric("tactus_desyncs_total"), 4);
  EXPECT_EQ(metric("tactus_state_captures_total"), 2 + 3);
}

TEST_F(Lockstep, CopiesItsStateAtMostFourTimesASecondHoweverManyJoin) {
  start({.room_size = 100});
  for (int count = 0; count < 100; ++count) {
    harness->join();
    harness->run_for(20ms);
  }
  harness->run_for(500ms);
  EXPECT_EQ(metric("tactus_clients"), 100);
  EXPECT_LE(metric("tactus_state_captures_total"), 10);
}

TEST_F(Lockstep, HasNoFalseDesyncInAnHourOfJoinsAndLeavesOnTheBadLink) {
  start({.room_size = 3});
  const PlayerOptions bot{
      .client = {.room = "hour", .connect_timeout = 30s}, .link = Link::bad(), .display_hz = 30, .bot = true};
  auto& resident = join_and_play(*harness, bot);
  for (int minute = 0; minute < 60; ++minute) {
    auto& visitor = join_and_play(*harness, bot);
    harness->run_for(30s);
    expect_same_state_as_server(visitor.client());
    visitor.client().leave();
    harness->run_for(30s);
  }
  expect_same_state_as_server(resident.client());
  EXPECT_EQ(resident.client().game<Tally>()->log.size(), 60U);
  EXPECT_EQ(metric("tactus_desyncs_total"), 0);
}

TEST_F(Lockstep, LetsAPlayerIntoATwoMegabyteMatchOverWifiWithinTenSeconds) {
  start({.game_options = {{"ballast", "262144"}}});
  const auto began = harness->now();
  auto& client = harness->join({.link = Link::wifi()}).client();
  std::set<double> progress;
  ASSERT_TRUE(harness->run_until([&] {
    progress.insert(client.join_progress());
    EXPECT_EQ(client.join_progress(), *progress.rbegin());
    return client.state() == ClientState::playing;
  }));

  EXPECT_LT(harness->now() - began, 10s);
  EXPECT_GT(client.stats().bytes_received, 2'097'152U);
  EXPECT_GT(progress.size(), 10U);
  EXPECT_EQ(client.join_progress(), 1);
  EXPECT_EQ(metric("tactus_lost_seconds_total"), 0);
  EXPECT_EQ(client.game<Tally>()->ballast, harness->game<Tally>()->ballast);
}

TEST_F(Lockstep, AgreesWithAGameThatShedsWorkDuringAnOverload) {
  start();
  auto& noted = play(Link::wifi(), /*bot=*/true);
  harness->set_step_cost(25ms);
  harness->run_for(5s);
  harness->set_step_cost(0ms);
  harness->run_for(2s);

  const auto& copy = *noted.client().game<Tally>();
  const auto& original = *harness->game<Tally>();
  EXPECT_GT(original.number - original.unhurried_steps, 190);
  EXPECT_EQ(copy.number - copy.unhurried_steps, original.number - original.unhurried_steps);
  EXPECT_EQ(metric("tactus_desyncs_total"), 0);
}

TEST_F(Lockstep, CatchesUpAfterAPauseInBoundedSteps) {
  start();
  auto& noted = play();
  noted.player->pause(8s);
  harness->run_for(8s - 1ms);
  std::int64_t previous = noted.client().game<Tally>()->number;
  ASSERT_TRUE(harness->run_until(
      [&] {
        const auto number = noted.client().game<Tally>()->number;
        EXPECT_LE(number - std::exchange(previous, number), 128);
        return number >= harness->game<Tally>()->number - 1;
      },
      2s));
}

TEST_F(Lockstep, CarriesLargeCommandsButGivesNoPlayerMoreThanTheirShare) {
  start();
  auto& loud = play(Link::wifi());
  auto& other = play(Link::bad());
  const std::string largest(max_message_bytes, 'x');
  for (int count = 0; count < 10; ++count) ASSERT_EQ(loud.client().send_command(largest), SendResult::queued);
  harness->run_for(5s);
  EXPECT_LE(loud.client().stats().commands_confirmed, 4U);
  harness->run_for(17s);
  EXPECT_EQ(std::ranges::count(other.events, largest), 10);
}

TEST_F(Lockstep, DeliversTheEventsOfTheTickOfAKickOrTheEnd) {
  start();
  auto& kicked = play(Link::bad());
  auto& last = play(Link::bad());
  ASSERT_EQ(kicked.client().send_command("kick"), SendResult::queued);
  EXPECT_EQ(run_until_closed(*harness, *kicked.player).reason, Reason::kicked);
  ASSERT_EQ(last.client().send_command("end"), SendResult::queued);
  EXPECT_EQ(run_until_closed(*harness, *last.player).text, "over");
  EXPECT_THAT(kicked.events, ElementsAre("welcome", "kick"));
  EXPECT_THAT(last.events, ElementsAre("welcome", "kick", "end"));
}

TEST_F(Lockstep, GivesAJoinerEachEventOnceEvenIfTheMatchEndsDuringItsDownload) {
  for (const auto length : {1s, 12s}) {
    start({.game_options = {{"ballast", "131072"}}});
    auto& resident = play();
    std::vector<std::string> seen;
    auto& handshake = harness->join({.link = Link::wifi(), .on_frame = [&](Client&, const Frame& frame, TimePoint) {
                                       for (const auto& event : frame.events()) seen.emplace_back(event.data);
                                     }});
    ASSERT_TRUE(harness->run_until([&] { return handshake.client().match() != nullptr; }));
    std::vector<std::string> events{"welcome"};
    for (int count = 0; count <= length / 50ms; ++count) {
      ASSERT_EQ(
          resident.client().send_command(events.emplace_back(count < length / 50ms ? std::to_string(count) : "end")),
          SendResult::queued);
      harness->run_for(50ms);
    }
    EXPECT_EQ(run_until_closed(*harness, handshake).reason, Reason::match_over);
    EXPECT_EQ(seen, events);
  }
}

TEST_F(Lockstep, ClosesAClientThatFallsTwoMinutesBehind) {
  start();
  auto& noted = play();
  for (int round = 0; round < 45; ++round) {
    noted.player->pause(5s);
    harness->run_for(5s + 1ms);
  }
  EXPECT_EQ(noted.client().ending().reason, Reason::too_slow);
}

TEST_F(Lockstep, RepairsAClientWhoseCommandsAreWaitingTheirTurn) {
  start();
  auto& noted = play();
  for (int count = 0; count < 10; ++count)
    ASSERT_EQ(noted.client().send_command(std::string(16'000, 'x')), SendResult::queued);
  noted.player->corrupt_state();
  harness->run_for(2s);
  EXPECT_EQ(noted.client().stats().repairs, 1U);
  EXPECT_LE(noted.client().stats().commands_confirmed, 2U);
}

TEST_F(Lockstep, LetsAPlayerIntoALargeMatchAsSoonAtALowTickRate) {
  start({.tick_rate = Rate{20}, .game_options = {{"ballast", "262144"}}});
  const auto began = harness->now();
  play(Link::wifi());
  EXPECT_LT(harness->now() - began, 10s);
}

TEST_F(Lockstep, LetsAPlayerRejoinTheirSeat) {
  start({.keys = {test_key}});
  auto& other = join_and_play(*harness, with_token({.player = "bo", .claims = R"({"player": [1]})"}));
  join_and_play(*harness, with_token({.player = "ada"})).pause(1h);
  harness->run_for(12s);
  auto& again = join_and_play(*harness, with_token({.player = "ada"}, Link::wifi()));
  EXPECT_EQ(again.client().match()->player, 1);
  expect_same_state_as_server(again.client());
  expect_same_state_as_server(other.client());
}

TEST_F(Lockstep, RefusesAClientWithoutTheGameOrWithAnotherVersion) {
  start();
  const auto refusal = [&](GameType game) {
    return run_until_closed(*harness, harness->join({.client = {.games = {std::move(game)}}}));
  };
  auto newer = GameType::of<Tally>();
  newer.version = "2";
  auto altered = GameType::of<Tally>();
  altered.schema.buttons.emplace_back("crouch");

  EXPECT_EQ(refusal(GameType::of<swarm::Swarm>()).reason, Reason::needs_game);
  EXPECT_EQ(refusal(newer).reason, Reason::wrong_game);
  EXPECT_EQ(refusal(newer).text, "it runs tally 1");
  EXPECT_THAT(refusal(altered).text, HasSubstr("schema differs"));
}

TEST_F(Lockstep, DoesNotStartWithAGameThatCannotSave) {
  const Script script;
  EXPECT_THAT([&] { start({}, script.type()); },
              ::testing::ThrowsMessage<std::invalid_argument>(HasSubstr("needs save and load")));
}

TEST_F(Lockstep, RunsSwarm) {
  start({.send_rate = Rate{20}}, GameType::of<swarm::Swarm>());
  for (int count = 0; count < 4; ++count) play(Link::broadband(), /*bot=*/true);
  harness->run_for(20s);
  EXPECT_EQ(players[0].client().frame(harness->now()).entities().size(), 94U);
  EXPECT_EQ(metric("tactus_desyncs_total"), 0);
  EXPECT_GT(players[0].events.size(), 10U);
}

TEST_F(Lockstep, RunsSkirmishInFourKilobytesASecondWithArmiesThatFight) {
  start({.game_options = {{"units", "200"}}}, GameType::of<skirmish::Skirmish>());
  for (int count = 0; count < 10; ++count)
    harness->join({.link = Link::wifi(), .display_hz = count == 0 ? 60.0 : 0.0, .bot = true});
  harness->run_for(3s);
  const auto bytes_before = metric("tactus_network_bytes_total", "out");
  harness->run_for(30s);

  EXPECT_LE((metric("tactus_network_bytes_total", "out") - bytes_before) / 30 / 10, 4000);
  EXPECT_EQ(metric("tactus_desyncs_total"), 0);
  const auto schema = skirmish::Skirmish::schema();
  Scene scene{schema};
  harness->game<skirmish::Skirmish>()->publish(scene);
  EXPECT_GT(std::ranges::count_if(scene.entities(), [](const Entity& unit) { return unit.id.generation > 1; }), 10);
  EXPECT_GT(
      std::ranges::count_if(scene.entities(), [](const Entity& unit) { return unit.integer(skirmish::selected) == 1; }),
      5);
}

}  // namespace
}  // namespace tactus::testing
