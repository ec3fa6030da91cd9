#pragma once

#include <memory>

#include "session/command_history.hpp"
#include "session/session.hpp"

namespace tactus {

// A client's sessions in one match. There is one, and one more for each crash that its server recovers from. The game
// is shown the old one's last picture until the new one plays, and the new one gets the commands that the crash undid.
class SessionSuccession {
 public:
  SessionSuccession(const SessionSetup& setup, const ClientOptions& options, WorkClock clock);

  // Once a server has said that it would recover, and before any `succeed`.
  void expect_recoveries();

  // The one that speaks with the server.
  [[nodiscard]] Session& live() const noexcept { return *live_; }
  // Replaces it. The presses of the controls begin again from none.
  void succeed(const SessionSetup& setup, Controls& controls);

  // These are for the game's own calls, so that what the game holds never goes under its feet.

  void simulate(Duration elapsed, TimePoint now, const Controls& controls);
  [[nodiscard]] SendResult send_command(std::string_view data, TimePoint now, const Controls& controls);
  // Null before the seating.
  [[nodiscard]] const Frame* frame(TimePoint now, const Pace& pace, Controls& controls, bool last);
  // That frame's. Null before the first, or the seating.
  [[nodiscard]] View* view() const noexcept { return framed_ ? framed_->view() : nullptr; }

  [[nodiscard]] const Session& shown() const noexcept { return *shown_; }
  [[nodiscard]] bool is_changing_over() const noexcept { return shown_ != live_; }
  // Those of the first session, which last as long as this does. Null before its seating.
  [[nodiscard]] const Match* match() const noexcept { return first_->match(); }
  [[nodiscard]] const Seating* seating() const noexcept { return first_->seating(); }
  void fill(ClientStats& stats) const noexcept;

 private:
  void change_over(Duration elapsed);
  void pass_on_commands(TimePoint now, const Controls& controls);

  const ClientOptions* options_;
  WorkClock clock_;
  std::shared_ptr<Session> live_;
  std::shared_ptr<Session> shown_ = live_;
  std::shared_ptr<const Session> first_ = live_;
  std::shared_ptr<Session> framed_;  // whose frame the game has
  Controls last_controls_;           // of the shown session, once it has been replaced
  bool has_wound_up_ = false;        // that session has given its last events
  std::optional<CommandHistory> commands_;
  ClientStats earlier_;  // the totals of the sessions before the shown one
};

}  // namespace tactus
