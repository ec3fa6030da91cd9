// Lag compensation.
#include "arena.hpp"
#include "drills.hpp"
#include "play.hpp"
#include "recording/replayer.hpp"
#include "scratch_folder.hpp"
#include "snapshot_rig.hpp"
#include "swarm.hpp"

namespace tactus::testing {
namespace {

TEST(Arena, ShotsHitWhatWasDrawnOnlyThanksToTheRewind) {
  const Link far{.latency = 100ms, .jitter = 20ms, .loss = 0.05};
  auto game = GameType::of<arena::Arena>();
  EXPECT_GE(measure_shots(game, far, {.hertz = 144}, 200).hit, 198);
  game.schema.max_rewind = 1ms;
  EXPECT_LT(measure_shots(game, far, {.hertz = 144}, 100).hit, 60);
}

// A thing whose position is the tick in tenths. The player taps, aiming with the number of the tap.
struct Rewound : ::testing::Test {
  Rewound() {
    game.schema.max_rewind = 500ms;
    script.publish = [](Scene& scene, std::int64_t tick) {
      scene.add(0, {0}).set(position, static_cast<double>(tick) / 10);
      scene.add(0, {1}, {.hidden = true});
    };
    script.step = [this](Tick& tick) {
      for (const auto& input : tick.inputs()) {
        const auto entities = tick.seen_by(input).entities();
        if (entities.empty()) continue;
        ASSERT_EQ(entities.size(), 1U);
        lag_ticks = static_cast<double>(tick.number()) - 10 * entities[0].number(position);
        if (input.presses[0] > 0) judged.emplace_back(input.axes[forward], entities[0].number(position));
      }
    };
  }

  void tap_for(Duration span, const Link& link) {
    Harness harness{game};
    auto next_tap = harness.now() + 3s;
    const auto end = next_tap + span;
    harness.join({.link = link, .display_hz = 240, .on_frame = [&](Client& client, const Frame& frame, TimePoint now) {
                    if (now < next_tap || now > end || frame.entities().empty()) return;
                    next_tap = now + 411ms;
                    drawn.emplace_back(static_cast<double>(drawn.size()) / 100, frame.entities()[0].number(position));
                    client.set_input({.axes = {drawn.back().first}, .buttons = 1});
                    client.set_input({.axes = {-1}});
                  }});
    harness.run_for(span + 5s);
  }

  Script script;
  GameType game = script.type();
  std::vector<std::pair<double, double>> drawn;
  std::vector<std::pair<double, double>> judged;
  double lag_ticks = 0;
};

TEST_F(Rewound, APressIsJudgedByItsOwnAimAndPictureHoweverLateItComes) {
  tap_for(40s, {.latency = 50ms, .jitter = 20ms, .loss = 0.2});
  ASSERT_EQ(judged.size(), drawn.size());
  for (std::size_t tap = 0; tap < drawn.size(); ++tap) {
    EXPECT_NEAR(judged[tap].first, drawn[tap].first, 0.001);
    EXPECT_NEAR(judged[tap].second, drawn[tap].second, 0.004);
  }
}

TEST_F(Rewound, TheViewIsKnownWithoutAPressToo) {
  tap_for(-1s, {.latency = 100ms});
  EXPECT_NEAR(lag_ticks, 60 * (0.2 + 0.02) + 1, 2);
}

TEST_F(Rewound, NobodyIsRewoundFurtherThanTheLimit) {
  tap_for(5s, {.latency = 400ms});
  EXPECT_NEAR(lag_ticks, 30, 0.01);
}

TEST_F(Rewound, AGameThatSetNoLimitIsToldSo) {
  game.schema.max_rewind = {};
  std::string error;
  Harness harness{game, {.server = {.on_room_closed = [&](const ClosedRoom& room) { error = room.error; }}}};
  EXPECT_EQ(run_until_closed(harness, harness.join()).reason, Reason::room_crashed);
  EXPECT_THAT(error, HasSubstr("max_rewind"));

  game.schema.max_rewind = 3s;
  EXPECT_THROW(Harness{game}, std::invalid_argument);
}

struct ArenaWithFeatures : ::testing::TestWithParam<std::vector<GameFeature>> {
  ArenaWithFeatures() { game.features = GetParam(); }

  GameType game = GameType::of<arena::Arena>();
};
INSTANTIATE_TEST_SUITE_P(WholeOrCompact, ArenaWithFeatures,
                         ::testing::Values(std::vector<GameFeature>{}, std::vector{GameFeature::compact_rewind}));

TEST_P(ArenaWithFeatures, LockstepClientsWhoJoinMidFightAgreeWithTheServer) {
  Harness harness{game, {.server = {.mode = Mode::lockstep}}};
  std::int64_t hits = 0;
  const auto count_hits = [&](Client&, const Frame& frame, TimePoint) {
    hits = 0;
    for (const auto& player : frame.players()) hits += player.read<arena::Score>().hits;
  };
  for (int bot = 0; bot < 6; ++bot) {
    join_and_play(harness, {.link = Link::wifi(), .bot = true, .on_frame = count_hits});
    harness.run_for(2s);
  }
  EXPECT_GT(hits, 3);
  EXPECT_EQ(harness.metrics().value("tactus_desyncs_total"), 0);
}

TEST_P(ArenaWithFeatures, AStateWithAnyByteChangedLoadsAndStepsOrIsRefused) {
  const auto features = features_declared_by(game);
  const RoomSetup setup{.room_size = 2, .options = {game.options, {{"pillars", "1"}}}};
  Simulation source{game, setup, features, 0};
  InputFrame frame{.tick = 1, .joins = {{0, "a"}, {1, "b"}}};
  source.step(frame);
  frame.advance(1, 0);
  frame.inputs = {{.player = 0, .axes = {1}, .held = 1}};
  source.step(frame);
  const auto saved = source.save();
  frame.advance(1, 0);

  int refused = 0;
  for (std::size_t at = 0; at < saved.size(); ++at) {
    Buffer state{saved.begin(), saved.end()};
    state[at] ^= 0xC1U;
    Simulation copy{game, setup, features, 0};
    try {
      copy.load(state);
    } catch (const std::runtime_error&) {
      ++refused;
      continue;
    }
    copy.step(frame);
  }
  EXPECT_GT(refused, features.has(Feature::compact_rewind) ? 50 : 100);  // a compact state has fewer bytes
}

// Each step's verdict is all that player 0 saw, a few ticks before.
struct Churning : ::testing::Test {
  Churning() {
    game.schema = RigRoom::schema_of_two_kinds();
    game.schema.max_rewind = 500ms;
    script.publish = [this](Scene& scene, std::int64_t /*tick*/) { churn(scene); };
    script.step = [](Tick& tick) {
      for (const auto& input : tick.inputs()) {
        for (const auto& entity : tick.seen_by(input).entities()) {
          tick.emit(std::to_string(entity.id.index) + " " + std::to_string(entity.id.generation) + " " +
                    std::to_string(entity.teleports) + " " + std::to_string(entity.number(position)));
        }
      }
    };
  }

  Script script;
  GameType game = script.type();
  Churn churn{Random{1}};
  Features compact = Features{}.with(Feature::compact_rewind);
};

TEST_F(Churning, ACompactStateHasEveryPastSceneInAFractionOfTheBytes) {
  const RoomSetup setup{.room_size = 1};
  Simulation whole{game, setup, {}, 0};
  Simulation source{game, setup, compact, 0};
  InputFrame frame{.tick = 1, .joins = {{0, "a"}}};
  for (; frame.tick < 200; frame.advance(1, 0)) {
    Simulation copy{game, setup, compact, 0};
    copy.load(source.save());
    churn.change();
    frame.inputs = {{.player = 0, .view_lag = frame.tick * 7ms % 500ms}};
    for (auto* simulation : {&whole, &source, &copy}) simulation->step(frame);
    ASSERT_EQ(copy.output().characters, whole.output().characters) << "at tick " << frame.tick;
    ASSERT_EQ(copy.save(), source.save());
  }
  EXPECT_GT(whole.output().events.size(), 10U);
  EXPECT_LT(5 * source.save().size(), whole.save().size());
}

TEST(ARecordedRoom, StaysOpenThoughItsPastScenesWouldBeOverTheLimitOfAStateIfWhole) {
  auto game = GameType::of<swarm::Swarm>();
  game.schema.max_rewind = 2s;
  const ScratchFolder folder;
  ClosedRoom closed;
  Harness harness{game,
                  {.server = {.game_options = {{"resting", "17000"}, {"view_m", "5"}, {"match_seconds", "2.2"}},
                              .record = folder.path(),
                              .on_room_closed = [&](const ClosedRoom& room) { closed = room; }}}};
  EXPECT_EQ(run_until_closed(harness, harness.join()).reason, Reason::match_over);
  ASSERT_TRUE(harness.run_until([&] { return !closed.recording.empty(); }));
  Replayer replayer{read_whole_file(closed.recording), {game}};
  replayer.approach(replayer.last_tick());
  EXPECT_EQ(replayer.simulation().tick(), replayer.last_tick()) << "its last state is there";
}

}  // namespace
}  // namespace tactus::testing
