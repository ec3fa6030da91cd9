#include "typed_script.hpp"

namespace tactus::testing {
namespace {

// The same height, interpolated in each of the three ways.
struct Ball {
  static constexpr std::string_view name = "ball";
  static auto fields(auto& self) {
    const auto height = [](auto label, auto& value) { return field::scalar(label, value, -100, 100, 0.001); };
    return std::tuple{height("linear", self.linear), height("stepped", self.stepped).stepped(),
                      height("curved", self.curved).curved_by("speed"), field::real("speed", self.speed)};
  }

  double linear = 0;
  double stepped = 0;
  double curved = 0;
  double speed = 0;
};

struct Interpolation : TypedScript {
  // It comes down at 20 a second, and bounces every 40 ticks, which is never on a tick that is sent anyway.
  static constexpr double gravity = 60;
  static constexpr double ticks_aloft = 40;
  static double height_at(double tick) {
    const auto time = std::fmod(tick, ticks_aloft) / 60;
    return 20 * time - gravity * time * time / 2;
  }

  // The worst errors, and the least height that was shown around each bounce.
  struct Errors {
    Ball most;
    double linear_off_the_floor = 0;
  };

  Errors play(bool forces_bounces, double speed = 1) {
    script.step = [=](Tick& tick) {
      tick.set_speed(speed);
      if (forces_bounces && tick.number() % 40 == 0) tick.force_snapshot();
    };
    script.publish = [=](Scene& scene, std::int64_t tick) {
      const auto height = height_at(static_cast<double>(tick));
      scene.publish({0}, Ball{height, height, height, (20 - gravity * static_cast<double>(tick % 40) / 60) / speed});
    };
    game.features = {GameFeature::speed};
    start({.kinds = kinds_of<Ball>()}, {.server = {.send_rate = Rate{20}}});

    Errors errors;
    std::map<std::int64_t, double> lowest;
    const auto look = [&](const Frame& frame) {
      const auto ball = frame.entities()[0].read<Ball>();
      const auto tick = frame.render_tick();
      if (tick < 100) return;
      auto& least = lowest.try_emplace(std::llround(tick / ticks_aloft), 100).first->second;
      least = std::min(least, ball.linear);
      if (std::abs(std::remainder(tick, ticks_aloft)) < 3) return;
      for (const auto member : {&Ball::linear, &Ball::stepped, &Ball::curved})
        errors.most.*member = std::max(errors.most.*member, std::abs(ball.*member - height_at(tick)));
    };
    watch(look, {.display_hz = 1000});
    harness->run_for(10s);
    harness.reset();
    lowest.erase(std::prev(lowest.end()));
    lowest.erase(lowest.begin());
    for (const auto& [bounce, least] : lowest)
      errors.linear_off_the_floor = std::max(errors.linear_off_the_floor, least);
    return errors;
  }
};

TEST_F(Interpolation, FollowsAFlightMostCloselyWhenItIsCurvedByItsVelocity) {
  for (const double speed : {1.0, 0.25}) {
    const auto most = play(false, speed).most;
    EXPECT_LT(most.curved, 0.001) << speed;
    EXPECT_NEAR(most.linear, 0.019, 0.002);
    EXPECT_GT(most.stepped, 0.7);
  }
}

TEST_F(Interpolation, ReachesTheFloorInABounceThatTheGameHasSent) {
  EXPECT_GT(play(false).linear_off_the_floor, 0.3);
  EXPECT_LT(play(true).linear_off_the_floor, 0.015);
}

TEST_F(Interpolation, DoesNotCurveWhatIsNotMoving) {
  script.publish = [](Scene& scene, std::int64_t tick) { scene.publish({0}, Ball{std::sin(tick), 0, 5, 30}); };
  start({.kinds = kinds_of<Ball>()}, {.server = {.send_rate = Rate{10}}});
  std::set<double> heights;
  watch([&](const Frame& frame) { heights.insert(frame.entities()[0].read<Ball>().curved); });
  harness->run_for(2s);
  EXPECT_THAT(heights, ElementsAre(5));
}

}  // namespace
}  // namespace tactus::testing
