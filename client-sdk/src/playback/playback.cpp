#include <cmath>

#include <tactus/playback.hpp>

#include "recording/replayer.hpp"
#include "render/view.hpp"

namespace tactus {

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
    view.emplace(setup, ViewOptions{.shows_hidden = true}).add_scene(replayer.simulation());
  }

  Replayer replayer;
  Seating setup;
  Match match;
  Ending ending;
  std::optional<View> view;  // of all since the last seek
  double shown = 0;
};

Playback::Playback(const std::filesystem::path& file, const std::vector<GameType>& games)
    : state_{std::make_unique<State>(file, games)} {}
Playback::Playback(Playback&& other) noexcept = default;
Playback& Playback::operator=(Playback&& other) noexcept = default;
Playback::~Playback() = default;

const Frame& Playback::frame(double tick) {
  auto& state = *state_;
  auto& replayer = state.replayer;
  tick = std::clamp(std::isnan(tick) ? 0 : tick, static_cast<double>(first_tick()), static_cast<double>(last_tick()));
  const auto jump = tick - std::exchange(state.shown, tick);
  if (!state.view || jump < 0 || jump > state.setup.tick_rate.hertz()) state.seek(std::llround(std::floor(tick)));

  while (static_cast<double>(replayer.simulation().tick()) < tick && replayer.step()) {
    state.view->add_scene(replayer.simulation());
    static_cast<void>(state.view->add_events(replayer.simulation().tick(), replayer.simulation().output()));
  }
  return state.view->frame_at(tick);
}

std::int64_t Playback::first_tick() const noexcept { return state_->setup.tick; }
std::int64_t Playback::last_tick() const noexcept { return state_->replayer.last_tick(); }
const Match& Playback::match() const noexcept { return state_->match; }
const Ending& Playback::ending() const noexcept { return state_->ending; }

}  // namespace tactus
