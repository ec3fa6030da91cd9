#pragma once

#include <functional>
#include <optional>

#include <tactus/client.hpp>

#include "input/input_sender.hpp"
#include "message/message_table.hpp"
#include "messages/join.hpp"
#include "packets/redirect.hpp"
#include "packets/tick_header.hpp"
#include "render/view.hpp"
#include "session/frame_reporter.hpp"
#include "session/loss_meter.hpp"
#include "session/unconfirmed_commands.hpp"
#include "timing/work_clock.hpp"
#include "transport/connection.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// The client's side of a session, from the end of the handshake. Owns no clock or socket. Only `simulate` and `frame`
// call the game.
class Session {
 public:
  using Send = std::function<void(Bytes)>;

  // The options must outlive it. Without a clock, the game's work takes no time.
  Session(
      const SessionSetup& setup, const ClientOptions& options,
      WorkClock clock = [](std::uint64_t) { return TimePoint{}; });

  // False if the datagram was dropped.
  bool receive(Bytes datagram, TimePoint arrival);
  // Has the source do its work, such as running the game. `elapsed` is the time since the last call.
  void simulate(Duration elapsed);
  // Sends whatever is due. The peaks of the controls begin anew once they have gone.
  void update(TimePoint now, Controls& controls, const Send& send);
  // Instead, while there is no connection.
  void note_press(TimePoint now, const Controls& controls);
  // Sends what it can of the last commands, and says that the player has gone.
  void send_leave(TimePoint now, const Send& send);

  // For a resume. To the session, what was under way on the last connection is simply lost.
  [[nodiscard]] PacketNumber resume_sequence() const noexcept {
    return connection_.highest_number() + resume_sequence_gap;
  }
  void renew(const SessionSetup& setup);
  // For a hand-over: what the server has said since the last call, and the answer to the first.
  [[nodiscard]] std::optional<HeirNotice> take_heir_notice() { return std::exchange(heir_notice_, std::nullopt); }
  [[nodiscard]] std::optional<Redirect> take_redirect() { return std::exchange(redirect_, std::nullopt); }
  void report_heir_reached() { outgoing_.push(MessageType::heir_reached, {}); }
  // For a session that another has replaced, or that cannot take the place of the last.
  void end(Ending why) { ending_ = ending_.value_or(std::move(why)); }

  [[nodiscard]] SendResult send_command(std::string_view data, TimePoint now, const Controls& controls);
  [[nodiscard]] SendResult send_chat(const ChatMessage& message);
  // Null before the seating.
  [[nodiscard]] const Frame* frame(TimePoint now, const Pace& pace, const Controls& controls, bool last);

  [[nodiscard]] bool playing() const noexcept {
    return seated_ && seated_->view.has_begun() && source()->has_whole_scene();
  }
  [[nodiscard]] const Match* match() const noexcept { return seated_ ? &seated_->match : nullptr; }
  [[nodiscard]] const Seating* seating() const noexcept { return seated_ ? &seated_->seating : nullptr; }
  [[nodiscard]] std::uint64_t confirmed_commands() const noexcept { return commands_.confirmed(); }
  [[nodiscard]] std::uint64_t sent_commands() const noexcept { return commands_.sent(); }
  [[nodiscard]] Duration round_trip() const noexcept;
  // Set once the server has ended the session, or has made it impossible to go on.
  [[nodiscard]] const std::optional<Ending>& ending() const noexcept { return ending_; }
  [[nodiscard]] std::optional<TimePoint> closing_time() const noexcept { return closing_time_; }
  // Null before the seating.
  [[nodiscard]] SceneSource* source() const noexcept { return seated_ ? seated_->source.get() : nullptr; }
  [[nodiscard]] View* view() noexcept { return seated_ ? &seated_->view : nullptr; }
  void fill(ClientStats& stats) const noexcept;

 private:
  // All that needs the schema.
  struct Seated {
    Seated(Seating given, const ClientOptions& options, Features features, double reachable_slot, TimePoint now);

    Seating seating;
    Match match;
    MessageTable commands{seating.schema.commands};
    InputSender inputs;
    View view;
    std::unique_ptr<SceneSource> source;  // null only if the session has ended for lack of one
  };

  // A game that fails here, or a state that it cannot load, ends the session and not the caller's program.
  template <class Work>
  void guard(Work work);
  [[nodiscard]] bool read(Incoming& packet, TimePoint arrival);
  [[nodiscard]] bool read_redirect(BitReader& in);

  void read_header(const TickHeader& header, const Incoming& packet);
  [[nodiscard]] bool read_message(const Message& message, TimePoint arrival);
  [[nodiscard]] bool read_seating(Bytes body, TimePoint arrival);
  [[nodiscard]] std::int64_t tick_for_command(const InputForecast& inputs) const noexcept;
  [[nodiscard]] bool has_final_scene() const noexcept;
  void transmit(TimePoint now, const Controls* controls, bool leaving, const Send& send);
  [[nodiscard]] bool is_time_to_send(TimePoint now) noexcept;
  [[nodiscard]] TimePoint overdue(TimePoint now) const noexcept;
  [[nodiscard]] bool is_spectator() const noexcept { return seated_ && seated_->match.player == spectators; }

  const ClientOptions* options_;
  WorkClock clock_;
  Features features_;
  Connection connection_;
  ReliableSender outgoing_;
  ReliableReceiver incoming_;
  std::optional<Seated> seated_;
  std::optional<Ending> ending_;
  std::optional<TimePoint> closing_time_;
  std::optional<HeirNotice> heir_notice_;
  std::optional<Redirect> redirect_;

  std::int64_t tick_ = 0;  // the newest that the server has named
  SkippedTime skipped_;
  SkippedTime skipped_at_join_;
  std::optional<Challenge> echo_;
  bool owed_ack_ = false;

  TimePoint next_knock_ = TimePoint::min();

  std::size_t last_datagram_bytes_ = 0;

  UnconfirmedCommands commands_;
  LossMeter loss_up_;
  LossMeter loss_down_;
  bool is_congested_down_ = false;
  std::uint64_t stale_presses_ = 0;

  FrameReporter reporter_;
};

}  // namespace tactus
