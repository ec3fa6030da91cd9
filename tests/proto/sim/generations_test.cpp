#include <tactus/playback.hpp>

#include "play.hpp"
#include "scratch_folder.hpp"

namespace tactus::testing {
namespace {

// Shows its player a hidden entity by an id that, after tick 60, is that of the one before.
class StaleShow final : public Game {
 public:
  static Schema schema() {
    auto schema = Script::schema();
    schema.max_rewind = 100ms;
    return schema;
  }

  explicit StaleShow(const RoomSetup& /*setup*/) {}

  void step(Tick& tick) override {
    number_ = tick.number();
    for (const auto& input : tick.inputs()) seen = static_cast<std::uint32_t>(tick.seen_by(input).entities().size());
  }
  void publish(Scene& scene) const override {
    scene.add(0, {7, number_ > 60 ? 1U : 0U}, {.hidden = true});
    scene.show({7, 0}, 0);
  }
  void save(Writer& out) const override {
    out.part("all");
    out.write(number_, seen);
  }
  void load(Reader& in) override {
    in.part("all");
    in.read(number_, seen);
  }

  std::uint32_t seen = 0;

 private:
  std::int64_t number_ = 0;
};

struct ShowCase {
  Mode mode;
  std::vector<GameFeature> features;
  std::uint32_t seen_by_the_step;
};

TEST(AnIdOfAnOlderGeneration, ShowsNothingAndItsMatchReplays) {
  // Without the feature, lockstep must go on computing what the clients of the first release do.
  for (const auto& [mode, features, seen_by_the_step] :
       {ShowCase{Mode::snapshot, {}, 0}, ShowCase{Mode::lockstep, {GameFeature::rewind_generations}, 0},
        ShowCase{Mode::lockstep, {}, 1}}) {
    auto game = GameType::of<StaleShow>();
    game.features = features;
    const ScratchFolder folder;
    std::size_t shown = 0;
    Harness harness{game, {.server = {.mode = mode, .record = folder.path()}}};
    auto& player = join_and_play(
        harness, {.on_frame = [&](Client&, const Frame& frame, TimePoint) { shown = frame.entities().size(); }});
    harness.run_for(500ms);
    EXPECT_EQ(shown, 1U);
    EXPECT_EQ(harness.game<StaleShow>()->seen, 1U);

    harness.run_for(2s);
    EXPECT_EQ(shown, 0U);
    EXPECT_EQ(harness.game<StaleShow>()->seen, seen_by_the_step);
    EXPECT_EQ(player.client().stats().desyncs, 0U);

    harness.stop_server();
    Playback playback{std::filesystem::directory_iterator{folder.path()} -> path(), {GameType::of<StaleShow>()}};
    EXPECT_GT(playback.frame(1000).render_tick(), 120);
    EXPECT_EQ(playback.match().mode, mode);
  }
}

}  // namespace
}  // namespace tactus::testing
