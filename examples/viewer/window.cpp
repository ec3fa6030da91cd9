#include "window.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "controls.hpp"
#include "palette.hpp"
#include "panel.hpp"
#include "stage.hpp"

namespace viewer {
namespace {

using tactus::Clock;
using tactus::Pace;

constexpr double zoom_step = 1.25;
constexpr double seek_seconds = 5;

// SDL has no vsync stamps. The time at which a swap returns stands in for them, and the pacer filters it.
// `update` runs at every callback and ends the loop by returning false; `draw` runs when a frame is due.
template <class Update, class Draw>
void run_frames(Canvas& canvas, tactus::FramePacer& pacer, Update update, Draw draw) {
  for (;;) {
    const auto now = Clock::now();
    const auto pace = pacer.begin(now, now);
    if (!update(pace)) return;
    if (pace.action != Pace::Action::draw) {
      std::this_thread::sleep_until(pace.next_call);
      continue;
    }
    canvas.clear(palette::backdrop);
    draw(pace);
    pacer.end(Clock::now());
    std::this_thread::sleep_until(pace.swap_after);
    canvas.present();
  }
}

}  // namespace

void play(tactus::Client& client, tactus::FramePacer& pacer) {
  Canvas canvas;
  Controls controls;
  Panel panel;
  std::optional<Stage> stage;

  const std::function set_input = [&] {
    if (stage)
      client.set_input(controls.input(client.match()->schema, stage->own_place().value_or(canvas.size() * 0.5)));
  };
  const auto update = [&](const Pace& pace) {
    const auto requests = controls.poll(set_input);
    set_input();
    if (requests.ask_for_pause) static_cast<void>(client.send_command("pause"));
    if (stage) stage->zoom_by(std::pow(zoom_step, requests.zooms));
    if (pace.action != Pace::Action::draw) client.poll();
    return !requests.quit && client.state() != tactus::ClientState::closed;
  };
  run_frames(canvas, pacer, update, [&](const Pace& pace) {
    const auto& frame = client.frame(pace);
    if (const auto state = client.state(); state != tactus::ClientState::playing)
      return canvas.text({16, 16}, state == tactus::ClientState::reconnecting ? "reconnecting" : "joining",
                         palette::dim);
    const auto& match = *client.match();
    if (!stage) stage.emplace(match);
    stage->draw(canvas, frame, pace.present);
    const auto stats = client.stats();
    const auto* help = match.player == tactus::spectators ? "watching; wheel zooms" : "WASD, mouse; wheel zooms";
    panel.draw(canvas, {match, frame, &stats, pacer, pace, stage->messages(), help});
  });
}

void watch(tactus::Playback& playback, tactus::FramePacer& pacer) {
  Canvas canvas;
  Controls controls;
  Panel panel;
  Stage stage{playback.match()};
  const auto hertz = playback.match().tick_rate.hertz();
  auto tick = static_cast<double>(playback.first_tick());
  bool paused = false;
  std::optional<tactus::TimePoint> last_present;

  const auto update = [&](const Pace&) {
    const auto requests = controls.poll([] {});
    paused = paused != requests.toggle_pause;
    tick += requests.seeks * seek_seconds * hertz;
    stage.zoom_by(std::pow(zoom_step, requests.zooms));
    return !requests.quit;
  };
  run_frames(canvas, pacer, update, [&](const Pace& pace) {
    if (last_present && !paused) tick += tactus::to_seconds(pace.present - *last_present) * hertz;
    last_present = pace.present;
    const auto& frame = playback.frame(tick);
    tick = frame.render_tick();
    stage.draw(canvas, frame, pace.present);
    panel.draw(canvas, {playback.match(), frame, nullptr, pacer, pace, stage.messages(), "space pauses; arrows seek"});
  });
}

}  // namespace viewer
