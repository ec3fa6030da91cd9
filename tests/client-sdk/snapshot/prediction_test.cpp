#include <cmath>
#include <numbers>

#include "arena.hpp"
#include "drills.hpp"
#include "play.hpp"

namespace tactus::testing {
namespace {

TEST(Arena, ShowsAPlayersOwnMoveOnTheNextFrame) {
  for (const auto& screen : nine_screens()) EXPECT_GT(measure_response(Link::wifi(), screen, 5), 0.8) << screen.name;
}

// The player's own thing runs at 6 a second, and pushes a ball ahead of it while they hold "jump".
struct Predicted : ::testing::Test {
  Predicted() {
    script.step = [this](Tick& tick) {
      for (const auto& input : tick.inputs()) {
        own += 6 * input.axes[forward] * tick.seconds();
        presses += input.presses[0];
        if (input.held[1]) ball = own + 1;
      }
    };
    script.publish = [this](Scene& scene, std::int64_t tick) {
      scene.add(0, {0}, {.owner = 0, .teleports = teleports}).set(position, own).set(level, presses).set(label, "me");
      scene.add(0, {1}).set(position, ball);
      for (std::uint32_t index = 2; index < 3 + crowd; ++index)
        scene.add(0, {index}).set(position, static_cast<double>(tick) / 100);
    };
    game.predict = [](Prediction& step) {
      if (step.scene().entity({0}) == nullptr) return;
      const auto& thing = *step.scene().entity({0});
      step.edit(thing)
          .set(position, thing.number(position) + 6 * step.input().axes[forward] * step.seconds())
          .set(heading, step.input().axes[aim])
          .set(level, thing.number(level) + step.input().presses[0]);
      if (step.input().held[1]) step.edit(step.scene().entities()[1]).set(position, thing.number(position) + 1);
    };
  }

  struct Seen {
    double own, ball, heading;
    std::int64_t presses;
  };

  Client& play(const Link& link = {.latency = 100ms}, ClientOptions options = {}) {
    harness.emplace(game);
    const auto note = [this](Client& client, const Frame& frame, TimePoint) {
      if (client.state() != ClientState::playing || frame.own_entity() == nullptr) return;
      const auto& mine = *frame.own_entity();
      ASSERT_EQ(mine.text(label), "me");
      ASSERT_NEAR(frame.entities()[2].number(position), frame.render_tick() / 100, crowd > 0 ? 0.05 : 0.001);
      seen.push_back(
          {mine.number(position), frame.entities()[1].number(position), mine.number(heading), mine.integer(level)});
    };
    auto& player =
        join_and_play(*harness, {.client = std::move(options), .link = link, .display_hz = 120, .on_frame = note});
    harness->run_for(3s);
    seen.erase(seen.begin(), seen.end() - 1);
    return player.client();
  }

  [[nodiscard]] double largest_move(double Seen::*what) const {
    double largest = 0;
    for (std::size_t index = 1; index < seen.size(); ++index) {
      largest = std::max(largest, std::abs(seen[index].*what - seen[index - 1].*what));
    }
    return largest;
  }

  Script script;
  GameType game = script.type();
  double own = 0;
  double ball = 0;
  int presses = 0;
  std::uint32_t crowd = 0;
  std::uint8_t teleports = 0;
  std::vector<Seen> seen;
  std::optional<Harness> harness;
};

TEST_F(Predicted, MovesEvenlyAheadOfTheServerAndRestsWhereTheServerDoes) {
  auto& client = play({.latency = 100ms, .jitter = 20ms, .loss = 0.05});
  client.set_input({.axes = {1}});
  harness->run_for(2s);
  EXPECT_NEAR(seen.back().own, 12, 0.2);
  EXPECT_GT(seen.back().own, own + 0.5);
  client.set_input({});
  harness->run_for(2s);
  EXPECT_NEAR(seen.back().own, own, 0.001);
  EXPECT_LT(largest_move(&Seen::own), 1.3 * 6 / 120);
}

TEST_F(Predicted, MovesEvenlyThoughItsOwnPartOfASnapshotIsLost) {
  crowd = 700;
  auto& client = play(Link::wifi());
  client.set_input({.axes = {1}});
  harness->run_for(1s);
  seen.clear();
  harness->run_for(3s);
  EXPECT_LT(largest_move(&Seen::own), 1.03 * 6 / 120);
}

TEST_F(Predicted, MovesEvenlyWhileTheServerIsOverloaded) {
  play(Link::lan()).set_input({.axes = {1}});
  harness->set_step_cost(25ms);
  harness->run_for(5s);
  seen.clear();
  harness->run_for(5s);
  EXPECT_LT(largest_move(&Seen::own), 1.01 * 4 / 120);
}

TEST_F(Predicted, ShowsAPredictedTeleportAtOnceAndOnlyOnce) {
  script.step = [this](Tick& tick) {
    if (tick.inputs()[0].presses[0] == 0) return;
    own += 100;
    ++teleports;
  };
  game.predict = [](Prediction& step) {
    const auto& thing = step.scene().entities()[0];
    const bool blinks = step.input().presses[0] > 0;
    (blinks ? step.teleport(thing) : step.edit(thing)).set(position, thing.number(position) + (blinks ? 100 : 0));
  };
  play().set_input({.buttons = 1});
  harness->run_for(1s);
  seen.erase(seen.begin());
  for (const auto& frame : seen) ASSERT_NEAR(frame.own, 100, 0.001);
}

TEST_F(Predicted, EasesOutACorrectionButNotATeleport) {
  play();
  own += 1;
  harness->run_for(1500ms);
  EXPECT_LT(largest_move(&Seen::own), 0.09);
  EXPECT_NEAR(seen.back().own, 1, 0.001);

  own = 500;
  ++teleports;
  harness->run_for(1s);
  EXPECT_NEAR(largest_move(&Seen::own), 499, 0.01);
}

TEST_F(Predicted, CorrectsAtOnceWhenAskedTo) {
  play(Link::lan(), {.correction_time = 0s});
  own += 1;
  harness->run_for(100ms);
  EXPECT_GT(largest_move(&Seen::own), 0.49);
}

TEST_F(Predicted, CountsAPressOnceBeforeAndAfterTheServerDoes) {
  auto& client = play();
  client.set_input({.buttons = 1});
  client.set_input({});
  harness->run_for(1s);
  seen.erase(seen.begin());
  for (const auto& frame : seen) ASSERT_EQ(frame.presses, 1);
}

TEST_F(Predicted, TakesInAnotherEntityAndLetsItGoWithoutAJump) {
  ball = 1;
  auto& client = play();
  client.set_input({.axes = {1}, .buttons = 2});
  harness->run_for(2s);
  EXPECT_NEAR(seen.back().ball, seen.back().own + 1, 0.01);
  client.set_input({});
  harness->run_for(2s);
  EXPECT_NEAR(seen.back().ball, ball, 0.001);
  EXPECT_LT(largest_move(&Seen::ball), 1.5 * 6 / 120);
}

TEST_F(Predicted, KeepsARollingBallNearItsSpeedAsItIsTakenInAndLetGo) {
  script.step = [this](Tick& tick) { ball += 10 * tick.seconds(); };
  const auto predict_ball_if = [this](bool (*is_near)(const Prediction&, double)) {
    game.predict = [is_near](Prediction& step) {
      const auto& rolling = step.scene().entities()[1];
      if (is_near(step, rolling.number(position)))
        step.edit(rolling).set(position, rolling.number(position) + 10 * step.seconds());
    };
  };
  const auto expect_steady_while_holding_jump = [this](const Link& link) {
    ball = 0;
    auto& client = play(link);
    for (int turn = 0; turn < 8; ++turn) {
      client.set_input({.buttons = turn % 2 == 0 ? 2U : 0U});
      harness->run_for(turn < 4 ? 1s : 150ms);
    }
    harness->run_for(2s);
    for (std::size_t index = 1; index < seen.size(); ++index) {
      const auto speed = (seen[index].ball - seen[index - 1].ball) * 120;
      ASSERT_TRUE(speed > -0.01 && speed < 20) << speed << " in frame " << index;
    }
    EXPECT_EQ(client.stats().mispredictions, 0U);
  };
  for (const auto& link : {Link{.latency = 100ms}, Link::wifi()}) {
    predict_ball_if([](const Prediction& step, double) { return step.input().held[1]; });
    expect_steady_while_holding_jump(link);
    predict_ball_if([](const Prediction&, double place) { return place > 45.1 && place < 60.1; });
    expect_steady_while_holding_jump(link);
  }
}

TEST_F(Predicted, CountsDownAtFullPrecisionWhatIsPublishedCoarsely) {
  game.schema.kinds[0].fields[position] = Field::scalar("cooldown", 0, 10, 0.1);
  const auto cool = [](double left, const PlayerInput& input, double seconds) {
    return input.presses[0] > 0 ? 2 : std::max(left - seconds, 0.0);
  };
  script.step = [&](Tick& tick) { own = cool(own, tick.inputs()[0], tick.seconds()); };
  game.predict = [&](Prediction& step) {
    const auto& thing = step.scene().entities()[0];
    step.edit(thing).set(position, cool(thing.number(position), step.input(), step.seconds()));
  };
  harness.emplace(game);
  std::vector<double> shown;
  auto& player = join_and_play(*harness, {.client = {.correction_time = 0s},
                                          .link = {.latency = 50ms},
                                          .on_frame = [&](Client&, const Frame& frame, TimePoint) {
                                            if (frame.own_entity() != nullptr)
                                              shown.push_back(frame.own_entity()->number(position));
                                          }});
  harness->run_for(3s);
  player.client().set_input({.buttons = 1});
  harness->run_for(100ms);
  shown.clear();
  harness->run_for(1500ms);
  for (std::size_t index = 1; index < shown.size(); ++index)
    ASSERT_NEAR(shown[index - 1] - shown[index], 1.0 / 60, 0.005) << index;
  EXPECT_EQ(player.client().stats().mispredictions, 0U);
}

TEST_F(Predicted, CountsAndMeasuresWhatTheServerDidOtherwise) {
  auto& client = play();
  client.set_input({.axes = {1}, .buttons = 1});
  harness->run_for(1s);
  EXPECT_EQ(client.stats().mispredictions, 0U);

  for (const auto push : {3.0, -0.5}) {
    own += push;
    harness->run_for(1s);
  }
  EXPECT_EQ(client.stats().mispredictions, 2U);
  EXPECT_NEAR(client.stats().misprediction_size, 0.5, 0.002);
  EXPECT_NEAR(client.stats().max_misprediction_size, 3, 0.002);

  ++presses;
  harness->run_for(1s);
  EXPECT_EQ(client.stats().mispredictions, 3U);
  EXPECT_NEAR(client.stats().misprediction_size, 0, 0.002);
}

TEST_F(Predicted, ByTheClientsOwnFunctionIfTheHarnessIsGivenOne) {
  play(Link::lan(), {.predict = [](Prediction& step) { step.edit(step.scene().entities()[0]).set(level, 42); }});
  EXPECT_EQ(seen.back().presses, 42);
}

TEST_F(Predicted, TurnsTheShortWayRound) {
  auto& client = play();
  client.set_input({.axes = {0, -0.1}});
  harness->run_for(100ms);
  client.set_input({.axes = {0, 0.1}});
  harness->run_for(100ms);
  for (const auto& frame : seen) ASSERT_LT(std::abs(std::remainder(frame.heading, 2 * std::numbers::pi)), 0.21);
  EXPECT_GT(seen.back().heading, 0.05);
}

TEST_F(Predicted, HoldsAQuarterSecondAheadOfAServerThatHasStoppedAndRejoinsIt) {
  auto& client = play(Link::lan());
  client.set_input({.axes = {1}});
  harness->stall_server(3s);
  harness->run_for(3s);
  EXPECT_NEAR(seen.back().own, 1.5, 0.3);
  client.set_input({});
  harness->run_for(2s);
  EXPECT_NEAR(seen.back().own, own, 0.001);
}

TEST_F(Predicted, ShowsOnlyValuesThatFitWhateverTheGamePredicts) {
  game.predict = [](Prediction& step) {
    const auto wild = step.number() % 3 == 0 ? NAN : 1e300 * (step.number() % 2 == 0 ? 1 : -1);
    step.edit(step.scene().entities()[0])
        .set(position, wild)
        .set(heading, wild)
        .set(level, wild)
        .set(spin, {0, 0, 0, 0});
  };
  play();
  harness->run_for(1s);
  for (const auto& frame : seen) ASSERT_TRUE(std::abs(frame.own) <= 1000 && frame.heading < 7 && frame.presses >= 0);
}

TEST_F(Predicted, EndsTheSessionAndNotTheProgramIfItThrowsAsForEditingACopy) {
  game.predict = [](Prediction& step) { step.edit(Entity{step.scene().entities()[0]}); };
  harness.emplace(game);
  const auto& ending = run_until_closed(*harness, harness->join());
  EXPECT_EQ(ending.reason, Reason::desynced);
  EXPECT_THAT(ending.text, HasSubstr("copies"));
}

}  // namespace
}  // namespace tactus::testing
