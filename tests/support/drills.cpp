#include "drills.hpp"

#include <cmath>
#include <numbers>

#include "arena.hpp"

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

// One frame, against the frame before.
struct Step {
  TimePoint present;
  double speed = 0;
  double delay_seconds = 0;
  bool has_news = false;
};

// A drill's room, keeping every frame of every player.
class Trial {
 public:
  explicit Trial(const Drill& drill)
      : harness{drill.game, {.server = {.mode = drill.mode}, .seed = drill.seed}}, steps(drill.screens.size()) {
    for (std::size_t index = 0; index < steps.size(); ++index) {
      auto on_frame = [&list = steps[index], render = 0.0, newest = std::int64_t{0}](Client& client, const Frame& frame,
                                                                                     TimePoint present) mutable {
        if (client.state() != ClientState::playing) return;
        const auto advance = (frame.render_tick() - std::exchange(render, frame.render_tick())) / 60;
        list.push_back({present, list.empty() ? 1 : advance / to_seconds(present - list.back().present),
                        to_seconds(frame.delay()), frame.newest_tick() > std::exchange(newest, frame.newest_tick())});
      };
      const auto& screen = drill.screens[index];
      harness.join({.link = drill.link,
                    .display_hz = screen.hertz,
                    .display = screen.quirks,
                    .bot = true,
                    .on_frame = on_frame});
    }
    harness.run_for(30s);
  }

  Harness harness;
  std::vector<std::vector<Step>> steps;
};

double mean_delay(const std::vector<Step>& steps, TimePoint until) {
  double sum = 0;
  int count = 0;
  for (const auto& step : steps) {
    if (step.present <= until - 250ms || step.present > until) continue;
    sum += step.delay_seconds;
    ++count;
  }
  return sum / count;
}

arena::Point place_of(const Entity& entity) { return entity.read<arena::Body>().centre; }

Input running(arena::Point direction) { return {.axes = {direction.x, direction.y}}; }

// Takes a new course twice a second or so, and keeps off the walls.
class Runner {
 public:
  explicit Runner(std::uint64_t seed) : random_{seed} {}

  Input steer(const Entity& own, TimePoint now) {
    if (now >= next_turn_) {
      const auto goal = arena::Point{random_.between(5, 35), random_.between(5, 35)};
      input_ = running(arena::Point::towards((goal - place_of(own)).angle()));
      next_turn_ = now + from_seconds(random_.between(0.2, 0.8));
    }
    return input_;
  }

 private:
  Random random_;
  Input input_;
  TimePoint next_turn_ = TimePoint::min();
};

}  // namespace

std::vector<Screen> fixed_screens(Duration stamp_noise) {
  const DisplayQuirks paced{.stamp_noise = stamp_noise};
  return {{"30", 30, paced}, {"48", 48, paced},   {"59.94", 59.94, paced}, {"60", 60, paced},
          {"75", 75, paced}, {"144", 144, paced}, {"240", 240, paced}};
}

std::vector<Screen> nine_screens() {
  auto screens = fixed_screens({});
  screens.push_back({"58-62", 60, {.wander_hz = 2, .stamp_noise = Duration{}}});
  screens.push_back({"48-144", 144, {.slowest_hz = 48}});
  return screens;
}

std::vector<Smoothness> measure_smoothness(const Drill& drill, Duration length) {
  std::vector<Smoothness> results(drill.screens.size());
  Harness harness{drill.game, {.server = {.mode = drill.mode}, .seed = drill.seed}};
  for (std::size_t index = 0; index < results.size(); ++index) {
    auto on_frame = [&tally = results[index], meter = SmoothnessMeter{}](Client& client, const Frame& frame,
                                                                         TimePoint present) mutable {
      meter.observe(client, frame, present, 0, tally);
    };
    const auto& screen = drill.screens[index];
    harness.join(
        {.link = drill.link, .display_hz = screen.hertz, .display = screen.quirks, .bot = true, .on_frame = on_frame});
  }
  harness.run_for(length);
  return results;
}

std::vector<Recovery> measure_stall(const Drill& drill, Duration stall) {
  Trial trial{drill};
  const auto began = trial.harness.now();
  trial.harness.stall_server(stall);
  trial.harness.run_for(stall + 6s);

  std::vector<Recovery> results;
  for (const auto& steps : trial.steps) {
    auto& result = results.emplace_back();
    result.delay_change_seconds = mean_delay(steps, began + stall + 5s) - mean_delay(steps, began);
    const auto first =
        std::ranges::find_if(steps, [&](const Step& step) { return step.present > began + stall && step.has_news; });
    for (auto step = first; step->present < first->present + 100ms; ++step) {
      if (std::abs(step->speed - 1) > 0.005) result.uneven_frames = static_cast<int>(step - first) + 1;
    }
  }
  return results;
}

std::vector<Quantiles> measure_overload(const Drill& drill, Duration step_cost, Duration length, Duration skipped) {
  Trial trial{drill};
  const auto counted_from = trial.harness.now() + skipped;
  trial.harness.set_step_cost(step_cost);
  trial.harness.run_for(length);

  std::vector<Quantiles> results(trial.steps.size());
  for (std::size_t index = 0; index < results.size(); ++index) {
    for (const auto& step : trial.steps[index]) {
      if (step.present > counted_from) results[index].add(std::abs(step.speed * 60 * to_seconds(step_cost) - 1));
    }
  }
  return results;
}

double measure_response(const Link& link, const Screen& screen, int starts) {
  constexpr double speed = 6;
  struct Start {
    arena::Point place;
    arena::Point direction;
    TimePoint present;
  };
  Harness harness{GameType::of<arena::Arena>(), {.server = {.game_options = {{"pillars", "0"}}}}};
  std::optional<Start> start;
  auto next_start = harness.now() + 3s;
  double least = HUGE_VAL;

  const auto on_frame = [&](Client& client, const Frame& frame, TimePoint present) {
    if (frame.own_entity() == nullptr) return;
    const auto place = place_of(*frame.own_entity());
    if (const auto last = std::exchange(start, std::nullopt)) {
      least =
          std::min(least, (place - last->place).dot(last->direction) / (speed * to_seconds(present - last->present)));
      --starts;
    } else if (present >= next_start) {
      start = {place, arena::Point::towards((arena::Point{20, 20} - place).angle()), present};
      client.set_input(running(start->direction));
      next_start = present + 1513ms;
    } else if (present >= next_start - 1300ms) {
      client.set_input({});
    }
  };
  harness.join({.link = link, .display_hz = screen.hertz, .display = screen.quirks, .on_frame = on_frame});
  return harness.run_until([&] { return starts == 0; }, 1h) ? least : 0;
}

Shots measure_shots(const GameType& arena, const Link& link, const Screen& screen, int count) {
  Harness harness{arena, {.server = {.game_options = {{"pillars", "0"}}}}};
  harness.join(
      {.link = link, .on_frame = [runner = Runner{1}](Client& client, const Frame& frame, TimePoint now) mutable {
         if (frame.own_entity() != nullptr) client.set_input(runner.steer(*frame.own_entity(), now));
       }});

  Shots shots;
  Runner runner{2};
  auto next_shot = harness.now() + 3s;
  const auto on_frame = [&](Client& client, const Frame& frame, TimePoint present) {
    const auto* own = frame.own_entity();
    if (own == nullptr || frame.players().size() < 2) return;
    shots.hit = static_cast<int>(frame.scene().player(*own->owner)->read<arena::Score>().hits);
    const auto* target = frame.scene().entity_of(*own->owner == 0 ? 1 : 0);
    const auto input = runner.steer(*own, present);
    const arena::Controls controls{{input.axes[0], input.axes[1]}, (place_of(*target) - place_of(*own)).angle()};
    if (present >= next_shot && shots.fired < count) {
      // By the next shot, the shooter has seen what came of this one.
      next_shot = present + 500ms;
      ++shots.fired;
      client.set_controls(arena::Controls{controls.move, controls.aim, /*fire=*/true});
    }
    client.set_controls(controls);
  };
  harness.join({.link = link, .display_hz = screen.hertz, .display = screen.quirks, .on_frame = on_frame});
  static_cast<void>(harness.run_until([&] { return shots.fired == count; }, 24h));
  harness.run_for(1s);
  return shots;
}

}  // namespace tactus::testing
