#include "typed_script.hpp"

namespace tactus::testing {
namespace {

// It flies round a box at 25 a second, and is the same in `step` and in `predict`.
struct Target {
  static constexpr std::string_view name = "target";
  static auto fields(auto& self) {
    return std::tuple{field::vector("position", self.position, -30, 30, 0.001),
                      field::vector("velocity", self.velocity, -30, 30, 0.001)};
  }

  void fly(double seconds) {
    position += velocity * seconds;
    if (std::abs(position.x) > 20) velocity.x = -std::copysign(velocity.x, position.x);
    if (std::abs(position.y) > 12) velocity.y = -std::copysign(velocity.y, position.y);
  }

  Vector2 position;
  Vector2 velocity{20.23, 14.71};  // round numbers would end a step exactly on a wall, where rounding decides
};

// A shot says where its shooter saw the target. It agrees if the server has the target within a ball's radius of that.
struct PredictedTarget : TypedScript {
  static constexpr double radius = 0.25;

  PredictedTarget() {
    script.step = [this](Tick& tick) {
      for (const auto& input : tick.inputs()) {
        if (input.presses[0] == 0) continue;
        const auto seen = tick.seen_by(input).entity({50})->read<Target>().position;
        errors.push_back((seen - Vector2{input.axes[0], input.axes[1]}).length());
      }
      target.fly(tick.seconds());
    };
    script.publish = [this](Scene& scene, std::int64_t) {
      for (std::uint32_t index = 0; index < 20; ++index) scene.publish({index}, Target{{}, {}});
      scene.publish({50}, target);
    };
    game.predict = [this](Prediction& step) {
      for (const auto& entity : step.scene().entities()) {
        auto guess = entity.read<Target>();
        guess.fly(step.seconds());
        if (is_predicted) step.edit(entity).set(guess);
      }
    };
  }

  // Returns the share that agreed.
  double shoot(int shots, const Link& link, Rate send_rate, double display_hz, int shots_between_switches = 0) {
    const auto aim = Field::scalar("x", -30, 30, 0.001);
    errors.clear();
    start({.axes = {aim, Field::scalar("y", -30, 30, 0.001)},
           .buttons = {"fire"},
           .kinds = kinds_of<Target>(),
           .max_rewind = 500ms},
          {.server = {.send_rate = send_rate}});
    int fired = 0;
    Random random{1};
    auto next_shot = harness->now() + 3s;
    const auto on_frame = [&](Client& client, const Frame& frame, TimePoint present) {
      if (present < next_shot || fired == shots) return;
      next_shot = present + from_seconds(random.between(0.15, 0.25));
      if (++fired % (shots_between_switches + 1) == 0 && shots_between_switches > 0) is_predicted = !is_predicted;
      const auto [x, y] = frame.scene().entity({50})->read<Target>().position;
      client.set_input({{x, y}, 1});
      client.set_input({{x, y}});
    };
    harness->join({.link = link, .display_hz = display_hz, .on_frame = on_frame});
    EXPECT_TRUE(harness->run_until([&] { return fired == shots; }, 1h));
    harness->run_for(1s);
    harness.reset();
    const auto share =
        static_cast<double>(std::ranges::count_if(errors, [](double error) { return error < radius; })) / shots;
    RecordProperty("agreed_" + std::to_string(std::lround(display_hz)), std::to_string(share));
    return share;
  }

  Target target;
  bool is_predicted = true;
  std::vector<double> errors;
};

TEST_F(PredictedTarget, IsWhereTheShooterSawItInAThousandShotsOnWifi) {
  EXPECT_GE(shoot(1000, Link::wifi(), Rate{60}, 120), 0.99);
  EXPECT_GE(shoot(1000, Link::wifi(), Rate{20}, 60), 0.99);
}

TEST_F(PredictedTarget, IsWhereTheShooterSawItWhileItComesIntoPredictionAndLeavesIt) {
  EXPECT_GE(shoot(500, Link::wifi(), Rate{60}, 120, /*shots_between_switches=*/4), 0.85);
}

}  // namespace
}  // namespace tactus::testing
