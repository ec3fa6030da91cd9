#include <cmath>

#include <tactus/playback.hpp>

#include "recording/replayer.hpp"
#include "render/change_tracker.hpp"
#include "render/simulated_scenes.hpp"
#include "render/view.hpp"

namespace tactus {
namespace {

// A recording from its last seek on, with hidden entities too.
class RecordedScenes final : public SceneSource {
 public:
  // Both must outlive it.
  RecordedScenes(Replayer& replayer, const Seating& setup) : replayer_{&replayer}, scenes_{setup} {
    scenes_.add(replayer.simulation());
  }

  void run_to(double tick, EventQueue& events) {
    for (const auto& simulation = replayer_->simulation();
         static_cast<double>(simulation.tick()) < tick && replayer_->step();) {
      scenes_.add(simulation);
      static_cast<void>(events.add_step(simulation.tick(), simulation.output(), spectators));
    }
  }

  [[nodiscard]] std::int64_t newest_tick() const noexcept override { return scenes_.newest_tick(); }
  // Its caller keeps the time, so a pause is none.
  [[nodiscard]] Tempo tempo() const noexcept override { return {.speed = replayer_->simulation().tempo().speed}; }
  void interpolate(double tick, double overshoot, SceneInterpolator& interpolator) override {
    scenes_.interpolate(tick, overshoot, std::nullopt, interpolator);
  }

 private:
  Replayer* replayer_;
  SimulatedScenes scenes_;
};

}  // namespace

struct Playback::State {
  State(const std::filesystem::path& file, const std::vector<GameType>& games)
      : replayer{read_whole_file(file), games}, setup{replayer.setup()}, match{match_of(setup)} {
    setup.player = match.player = spectators;
    if (const auto& goodbye = replayer.ending()) ending = {goodbye->reason, goodbye->text};
  }

  void seek(std::int64_t tick) {
    view.reset();
    replayer.approach(tick);
    // Nothing need be published while no single step could pass the tick.
    while (replayer.simulation().tick() + replayer.longest_step() <= tick && replayer.step()) {
    }
    scenes.emplace(replayer, setup);
    view.emplace(setup);
  }

  Replayer replayer;
  Seating setup;
  Match match;
  Ending ending;
  ChangeTracker changes;
  // Of all since the last seek.
  std::optional<RecordedScenes> scenes;
  std::optional<View> view;
  double shown = 0;
};

Playback::Playback(const std::filesystem::path& file, const std::vector<GameType>& games)
    : state_{std::make_unique<State>(file, games)} {}
Playback::Playback(Playback&& other) noexcept = default;
Playback& Playback::operator=(Playback&& other) noexcept = default;
Playback::~Playback() = default;

const Frame& Playback::frame(double tick) {
  auto& state = *state_;
  tick = std::clamp(std::isnan(tick) ? 0 : tick, static_cast<double>(first_tick()), static_cast<double>(last_tick()));
  const auto jump = tick - std::exchange(state.shown, tick);
  if (!state.view || jump < 0 || jump > state.setup.tick_rate.hertz()) state.seek(std::llround(std::floor(tick)));

  state.scenes->run_to(tick, state.view->events());
  return state.changes.follow(state.view->frame_at(*state.scenes, tick));
}

std::int64_t Playback::first_tick() const noexcept { return state_->setup.tick; }
std::int64_t Playback::last_tick() const noexcept { return state_->replayer.last_tick(); }
const Match& Playback::match() const noexcept { return state_->match; }
const Ending& Playback::ending() const noexcept { return state_->ending; }

}  // namespace tactus
