#include <gmock/gmock.h>

#include <tactus/game.hpp>

namespace tactus::testing {
namespace {

struct Idle : Game {
  static Schema schema() { return {}; }
  explicit Idle(const RoomSetup& /*setup*/) {}
  void step(Tick& /*tick*/) override {}
  void publish(Scene& /*scene*/) const override {}
};

struct WithDataMembers : Idle {
  using Idle::Idle;

  std::string name = "a level";
  int version = 3;
  std::function<std::vector<GameOption>()> options;
  std::vector<double> metrics;
  std::vector<GameFeature> features;
  bool bot = false;
  double predict = 0;
  std::vector<int> work;
};

struct WithMembersThatHaveNoAddress : Idle {
  explicit WithMembersThatHaveNoAddress(const RoomSetup& setup) : Idle{setup}, name{setup.room} {}

  const std::string& name;
  unsigned version : 4 = 0;
};

struct WithMemberFunctions : Idle {
  using Idle::Idle;

  [[nodiscard]] std::string name() const { return "a level"; }
  void work() {}
  void predict(double /*seconds*/) {}
  static int features() { return 2; }
};

struct WithStaticMembers : Idle {
  using Idle::Idle;

  static constexpr std::string_view name = "chess";
  static constexpr const char* version = "2";
  static auto features() { return std::array{GameFeature::rewind_generations}; }
  static std::string work(std::string_view request) { return std::string{request} + " done"; }
};

TEST(GameType, LeavesAGamesOwnMembersAloneWhateverTheyAreCalled) {
  for (const auto& type : {GameType::of<WithDataMembers>(), GameType::of<WithMembersThatHaveNoAddress>(),
                           GameType::of<WithMemberFunctions>()}) {
    EXPECT_EQ(type.name + " " + type.version, "game 1");
    EXPECT_FALSE(type.bot || type.predict || type.work);
    EXPECT_TRUE(type.options.empty() && type.metrics.empty() && type.features.empty());
  }
}

TEST(GameType, ReadsStaticMembers) {
  const auto type = GameType::of<WithStaticMembers>();
  EXPECT_EQ(type.name + " " + type.version, "chess 2");
  EXPECT_THAT(type.features, ::testing::ElementsAre(GameFeature::rewind_generations));
  EXPECT_EQ(type.work("job"), "job done");
}

}  // namespace
}  // namespace tactus::testing
