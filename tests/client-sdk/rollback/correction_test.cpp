// What a rollback does to the picture and the events, frame by frame.
#include <numbers>

#include "play.hpp"
#include "wired_rollback.hpp"

namespace tactus::testing {
namespace {

// A cart rolls, and is pushed 100 m by a command. The command "spawn N" makes a unit at N, with the next free id.
// Unless it has had the command "calm", it says "bang" 20 ticks after its latest command.
class Yard final : public Game {
 public:
  static Schema schema() { return Script::schema(); }
  explicit Yard(const RoomSetup& /*setup*/) {}

  void step(Tick& tick) override {
    cart_ += 1;
    for (const auto& command : tick.commands()) {
      fuse_ = command.data == "calm" ? 0 : tick.number() + 20;
      if (command.data == "push") cart_ += 100;
      if (command.data.starts_with("spawn")) units_.push_back(std::stod(std::string{command.data.substr(6)}));
    }
    if (tick.number() != fuse_) return;
    tick.emit("bang");
    tick.emit_verified("score");
  }
  void publish(Scene& scene) const override {
    scene.add(0, {0}).set(position, cart_);
    for (std::uint32_t index = 0; index < units_.size(); ++index)
      scene.add(0, {index + 1}).set(position, units_[index]);
  }
  void save(Writer& out) const override {
    out.part("all");
    out.write(cart_, fuse_, units_);
  }
  void load(Reader& in) override {
    in.part("all");
    in.read(cart_, fuse_, units_);
  }

 private:
  double cart_ = 0;
  std::int64_t fuse_ = 20;
  std::vector<double> units_;
};

// The client is player 0, and shows 8 ticks past the newest sealed frame.
struct Corrections : ::testing::Test {
  const Scene& tick(std::vector<Command> commands = {}) {
    frame.advance(1, 0);
    frame.inputs = {{0}, {1}};
    frame.commands = std::move(commands);
    client.seal(frame);
    client.run_sealed();
    const auto shown = static_cast<double>(frame.tick + 8) + 1e-6;
    const auto& scene = client.show(shown);
    const auto& due = client.events().take_until(shown);
    for (const auto& [list, label] :
         {std::pair{&due.shown, "shown "}, {&due.confirmed, "confirmed "}, {&due.cancelled, "cancelled "}}) {
      for (const auto& event : *list)
        news.push_back(label + std::string{event.data} + " " + std::to_string(frame.tick));
    }
    return scene;
  }

  void run_to(std::int64_t last) {
    while (frame.tick < last) tick();
  }

  WiredRollback client{GameType::of<Yard>(), {.room_size = 2}, {.max_rollback = 200ms}};
  InputFrame frame;
  std::vector<std::string> news;
};

TEST_F(Corrections, AreNotMadeWhileThePredictionsHold) {
  run_to(50);
  EXPECT_NEAR(tick().entities()[0].number(position), 59, 1e-5);
  EXPECT_EQ(client.stats().resimulated_steps + client.stats().mispredictions, 0U);
  EXPECT_THAT(news, ElementsAre("shown bang 12", "shown score 20", "confirmed bang 20", "confirmed score 20"));
}

TEST_F(Corrections, FadeWithTheCorrectionTime) {
  run_to(5);
  const auto error_after = [&](std::vector<Command> commands) {
    const auto shown = tick(std::move(commands)).entities()[0].number(position);
    return static_cast<double>(frame.tick + 8 + 100) - shown;
  };
  EXPECT_NEAR(error_after({{1, "push"}}), 100 * std::exp(-1 / 6.0), 0.01);
  run_to(10);
  EXPECT_NEAR(error_after({}), 100 / std::numbers::e, 0.01);
  run_to(100);
  EXPECT_NEAR(error_after({}), 0, 1e-5);
  EXPECT_EQ(client.stats().mispredictions, 1U);
  EXPECT_EQ(client.stats().resimulated_steps, 8U);
}

TEST_F(Corrections, LetNoEntitySlideFromAPredictedOneThatHadItsId) {
  run_to(5);
  client.source().note_command({8, 0, "spawn 500"});
  EXPECT_EQ(tick().entity({1})->number(position), 500);

  const auto& scene = tick({{1, "spawn -500"}});
  EXPECT_EQ(scene.entity({1})->number(position), -500);
  EXPECT_EQ(scene.entity({2})->number(position), 500);
}

TEST_F(Corrections, MoveAnOwnCommandThatIsLateAndNeverUndoIt) {
  run_to(5);
  client.source().note_command({8, 0, "spawn 500"});
  while (frame.tick < 60) ASSERT_EQ(tick().entities().size(), 2U);
  EXPECT_EQ(tick({{0, "spawn 500"}}).entities().size(), 2U);
  EXPECT_EQ(tick().entities().size(), 2U);
}

TEST_F(Corrections, CancelAnEventThatNeverHappens) {
  run_to(14);
  tick({{1, "calm"}});
  run_to(60);
  EXPECT_THAT(news, ElementsAre("shown bang 12", "cancelled bang 32"));
}

TEST_F(Corrections, PredictNoEventThatTheServerSentAheadOfItsFrameDuringTheJoin) {
  client.source().note_event(20);
  ASSERT_TRUE(client.events().add(20, "bang"));
  run_to(50);
  EXPECT_THAT(news, ElementsAre("shown bang 12", "confirmed bang 12"));
}

TEST(AnEventThatMoves, IsShownOnceAndConfirmedAtItsTrueTick) {
  EventQueue queue;
  EventMatcher matcher{queue, 0, 10};
  const StepOutput steps{.events = {{{}, {0, 4}}, {{}, {0, 4}}}, .characters = "step"};
  std::size_t shown = 0;
  for (const auto tick : {5, 6, 4, 7}) {
    matcher.roll_back();
    matcher.add_predicted(tick, steps, 0);
    matcher.show_until(8);
    shown += queue.take_until(8).shown.size();
  }
  ASSERT_TRUE(matcher.add_verified(8, steps));
  const auto& due = queue.take_until(8);
  EXPECT_EQ(shown + due.shown.size(), 2U);
  ASSERT_EQ(due.confirmed.size(), 2U);
  EXPECT_EQ(due.confirmed[0].tick, 8);
}

}  // namespace
}  // namespace tactus::testing
