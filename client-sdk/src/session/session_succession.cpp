#include "session/session_succession.hpp"

namespace tactus {
namespace {

void add_totals(ClientStats& stats, const ClientStats& earlier) noexcept {
  for (const auto total :
       {&ClientStats::desyncs, &ClientStats::repairs, &ClientStats::mispredictions, &ClientStats::resimulated_steps,
        &ClientStats::prediction_errors, &ClientStats::stale_presses, &ClientStats::recoveries})
    stats.*total += earlier.*total;
  stats.max_misprediction_size = std::max(stats.max_misprediction_size, earlier.max_misprediction_size);
  stats.server_lost += earlier.server_lost;
  stats.server_paused += earlier.server_paused;
}

}  // namespace

SessionSuccession::SessionSuccession(const SessionSetup& setup, const ClientOptions& options, WorkClock clock)
    : options_{&options}, clock_{std::move(clock)}, live_{std::make_shared<Session>(setup, options, clock_)} {}

void SessionSuccession::expect_recoveries() {
  if (!commands_) commands_.emplace(live_->sent_commands());
}

void SessionSuccession::succeed(const SessionSetup& setup, Controls& controls) {
  if (!is_changing_over()) last_controls_ = controls;
  controls.presses = {};
  live_->end({Reason::timed_out});
  live_ = std::make_shared<Session>(setup, *options_, clock_);
}

void SessionSuccession::simulate(Duration elapsed, TimePoint now, const Controls& controls) {
  if (is_changing_over() && live_->match() != nullptr && !is_same_seat(*seating(), *live_->seating()))
    live_->end({Reason::wrong_game, "the server has come back with another version of the game"});
  live_->simulate(elapsed);
  if (is_changing_over()) change_over(elapsed);
  pass_on_commands(now, controls);
}

// It takes two calls at least, so that a frame between them has the last events of the old session.
void SessionSuccession::change_over(Duration elapsed) {
  if (!std::exchange(has_wound_up_, true)) return shown_->simulate(elapsed);
  if (!live_->playing() || !is_same_seat(*seating(), *live_->seating())) return;
  ClientStats totals{.recoveries = 1};
  fill(totals);
  earlier_ = totals;
  commands_->begin_after(live_->seating()->commands_had);
  shown_ = live_;
  has_wound_up_ = false;
}

SendResult SessionSuccession::send_command(std::string_view data, TimePoint now, const Controls& controls) {
  if (!commands_ || match()->player == spectators) return shown_->send_command(data, now, controls);
  const auto result = commands_->add(data);
  pass_on_commands(now, controls);
  return result;
}

void SessionSuccession::pass_on_commands(TimePoint now, const Controls& controls) {
  if (!commands_) return;
  commands_->confirm(shown_->confirmed_commands());
  if (is_changing_over()) return;
  commands_->pass_on([&](std::string_view data) { return live_->send_command(data, now, controls); });
}

const Frame* SessionSuccession::frame(TimePoint now, const Pace& pace, Controls& controls, bool last) {
  if (framed_ != shown_) framed_ = shown_;
  if (is_changing_over()) return shown_->frame(now, pace, last_controls_, /*last=*/true);
  const auto* frame = live_->frame(now, pace, controls, last);
  if (frame != nullptr) controls.picture = live_->source()->picture_at(frame->render_tick());
  return frame;
}

void SessionSuccession::fill(ClientStats& stats) const noexcept {
  shown_->fill(stats);
  add_totals(stats, earlier_);
  if (commands_) commands_->fill(stats);
}

}  // namespace tactus
