#include <map>

#include "play.hpp"
#include "simulation/one_way_link.hpp"

namespace tactus::testing {
namespace {

// Counts the ticks in each of its entities, and ends its match on the tick that it is told.
class Countdown final : public Game {
 public:
  static Schema schema() { return Script::schema(); }
  static std::vector<GameOption> options() {
    return {GameOption::integer("end", 120, 1, 1000, "The last tick"),
            GameOption::integer("things", 1, 1, 10'000, "Entities")};
  }

  explicit Countdown(const RoomSetup& setup)
      : end_{setup.options.integer("end")}, things_{static_cast<std::uint32_t>(setup.options.integer("things"))} {}

  void step(Tick& tick) override {
    number = tick.number();
    if (number == end_) tick.end_match("over");
  }

  // The last tick also replaces the first entity.
  void publish(Scene& scene) const override {
    for (std::uint32_t index = 0; index < things_; ++index) {
      const auto spot = Random{index + 10'000 * static_cast<std::uint64_t>(number)}.between(-1000, 1000);
      scene.add(0, {index, index == 0 && number == end_ ? 1U : 0U})
          .set(level, static_cast<double>(number))
          .set(position, spot);
    }
  }

  void save(Writer& out) const override {
    out.part("all");
    out.write(number);
  }
  void load(Reader& in) override {
    in.part("all");
    in.read(number);
  }

  std::int64_t number = 0;

 private:
  std::int64_t end_;
  std::uint32_t things_;
};

struct FinalScene : ::testing::Test {
  HarnessPlayer& join(Harness& harness, PlayerOptions options = {}) {
    options.on_frame = [this](Client& client, const Frame& frame, TimePoint) {
      if (client.state() != ClientState::closed) return;
      levels.clear();
      for (const auto& entity : frame.entities()) ++levels[entity.integer(level)];
      first_generation = frame.entities().empty() ? 0 : frame.entities().front().id.generation;
    };
    return harness.join(std::move(options));
  }

  void expect_final(std::int64_t tick, std::size_t things) const {
    EXPECT_THAT(levels, ElementsAre(::testing::Pair(tick, things)));
    EXPECT_EQ(first_generation, 1U);
  }

  static void run_to_tick(Harness& harness, std::int64_t tick) {
    ASSERT_TRUE(harness.run_until(
        [&] { return harness.game<Countdown>() != nullptr && harness.game<Countdown>()->number == tick; }));
  }

  std::map<std::int64_t, std::size_t> levels;  // of the closing frame
  std::uint32_t first_generation = 0;
};

TEST_F(FinalScene, IsInTheClosingFrameThoughItsPacketWasLost) {
  for (const auto mode : {Mode::snapshot, Mode::lockstep}) {
    for (const auto& [outage, stall] : {std::pair{300ms, 0s}, {4000ms, 0s}, {30ms, 6s}}) {
      Harness harness{GameType::of<Countdown>(), {.server = {.mode = mode}}};
      auto& player = join(harness, {.client = {.max_extrapolation = 200ms}});
      run_to_tick(harness, 119);
      set_link_one_way(player, Direction::to_client, dead_link());
      harness.run_for(outage);
      player.set_link(Link::lan());
      harness.stall_server(stall);

      EXPECT_EQ(run_until_closed(harness, player).text, "over");
      expect_final(120, 1);
    }
  }
}

TEST_F(FinalScene, AndTheResultFollowAPlayerToANewAddress) {
  for (const auto mode : {Mode::snapshot, Mode::lockstep}) {
    for (const auto delay : {0ms, 20ms, 60ms, 100ms}) {
      Harness harness{GameType::of<Countdown>(), {.server = {.mode = mode}}};
      auto& player = join(harness, {.link = Link::wifi()});
      run_to_tick(harness, 119);
      harness.run_for(delay);
      player.change_address();

      EXPECT_EQ(run_until_closed(harness, player).text, "over");
      expect_final(120, 1);
    }
  }
}

TEST_F(FinalScene, IsWholeOnABadLinkWhenItTakesManyDatagramsAndMoreThanTheBudget) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Harness harness{
        GameType::of<Countdown>(),
        {.server = {.send_rate = Rate{20}, .player_bytes_per_second = 32'000, .game_options = {{"things", "500"}}},
         .seed = seed}};
    EXPECT_EQ(run_until_closed(harness, join(harness, {.link = Link::bad()})).reason, Reason::match_over);
    expect_final(120, 500);
  }
}

TEST_F(FinalScene, ReachesAPlayerWhoseJoinEndedTheMatch) {
  Harness harness{GameType::of<Countdown>(), {.server = {.game_options = {{"end", "1"}}}}};
  EXPECT_EQ(run_until_closed(harness, join(harness)).reason, Reason::match_over);
  expect_final(1, 1);
}

TEST_F(FinalScene, HoldsUpTheResultForTwoSecondsAtMost) {
  Harness harness{GameType::of<Countdown>()};
  auto& player = join(harness);
  run_to_tick(harness, 119);
  set_link_one_way(player, Direction::to_server, dead_link());

  const auto ended = harness.now();
  EXPECT_EQ(run_until_closed(harness, player).text, "over");
  EXPECT_LT(harness.now() - ended, 2100ms);
}

TEST_F(FinalScene, IsNotWaitedForByAServerThatStops) {
  Harness harness{GameType::of<Countdown>()};
  auto& player = join(harness);
  run_to_tick(harness, 119);
  set_link_one_way(player, Direction::to_server, dead_link());
  harness.run_for(50ms);

  harness.stop_server();
  harness.run_for(50ms);
  EXPECT_EQ(player.client().ending().text, "over");
}

}  // namespace
}  // namespace tactus::testing
