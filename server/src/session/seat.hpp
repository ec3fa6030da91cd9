#pragma once

#include <memory>

#include "input_frame.hpp"
#include "replication/replication.hpp"
#include "session/chat_inbox.hpp"
#include "session/client_connection.hpp"
#include "session/command_limiter.hpp"
#include "session/input_queue.hpp"
#include "session/visit_log.hpp"

namespace tactus {

// What all the seats of a room go by, as they gather one step's input.
struct StepTerms {
  bool paused = false;        // so no tick is coming, and nothing waits for one
  bool backlogged = false;    // some client is far behind with its messages
  ChatInbox* chat = nullptr;  // null if the room has none
};

// One player's or spectator's place in a room: their inputs, and their reliable streams both ways. It outlives its
// connection, and after it has left the room it lasts until its goodbye has been delivered.
class Seat {
 public:
  // The admission must have its claims.
  Seat(ShardContext& context, const Admission& admission);
  // One that comes from another server, for a room in that lane. It needs `enter` and then `go_on_from`.
  Seat(ShardContext& context, const LiveSeat& live, Lane lane);
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;
  ~Seat() {
    if (context_ != nullptr) context_->tickets.forget(ticket_);
  }

  // With its room. While it is between two shards, the context is null, and it can only be moved or destroyed.
  void move_to(ShardContext* context);

  // What a packet uses beyond the seat itself. The second is for when the first has had time.
  void prefetch() const noexcept;
  void prefetch_feed() const noexcept {
    if (feed_) feed_->prefetch();
  }
  // Returns why the datagram was not used, if it was not.
  [[nodiscard]] std::optional<Drop> receive(const Datagram& datagram);
  // The same for the first datagram of a new connection, which must be authentic.
  [[nodiscard]] std::optional<Drop> resume(const Admission& admission, const Datagram& datagram);

  // Takes the room's latest tick. The replication must last until the seat is dismissed.
  void enter(std::string_view room, std::int64_t tick, Replication& replication);

  // These make up a tick, in this order.

  // Reads the messages that are waiting, and adds the commands, up to a share a step. They borrow from the seat until
  // the next `receive`.
  void read_messages(PlayerId player, InputFrame& frame, StepTerms terms);
  void take_input(PlayerId player, InputFrame& frame, StepTerms terms);
  void after_step();
  void send_seating(Seating seating, PlayerId player, std::int64_t commands_had = 0);
  void send_event(std::int64_t tick, std::string_view data, Delivery delivery);
  // Unless the client has no chat, or is too far behind for it.
  void send_chat(const ChatMessage& message);
  void after_publish();
  void send(const Broadcast& broadcast, TimePoint now);

  // Instead of those, while it cannot be seated yet.
  void keep_waiting(TimePoint now);

  // After a timeout. Until the client is heard from again, nothing is sent, and its messages queue up.
  void hold();
  // Ends the session. Its last messages are then delivered by calls of `send_messages`, and end with `send_goodbye`.
  void dismiss(const Goodbye& goodbye);
  // Whether the client has yet to acknowledge the room's last state, which `repeat_state` then sends again.
  [[nodiscard]] bool owes_state() const noexcept { return !client_left_ && feed_ && feed_->owes_state(); }
  void repeat_state(const Broadcast& broadcast, TimePoint now) {
    connection_.send(broadcast, outgoing_, feed_.get(), now);
  }
  // Before its room goes, unless it owes that state.
  void drop_feed() noexcept { feed_.reset(); }
  void send_goodbye(const Goodbye& goodbye);
  void send_messages(TimePoint now);

  // These are for a hand-over, and are in seat_hand_over.cpp.

  void invite_to(const HeirNotice& heir);
  // While it is frozen, it takes no packet, so it acknowledges nothing that the heir will not have.
  void set_frozen(bool frozen) noexcept { frozen_ = frozen; }
  // All but its player and its time away. It must have been seated.
  [[nodiscard]] LiveSeat live();
  // Before it is dismissed as `moved`.
  void leave_signpost(const Signposts::Way& way);
  void go_on_from(const LiveSeat& live);

  [[nodiscard]] bool is_in_browser() const noexcept { return connection_.route().is_web(); }
  [[nodiscard]] bool can_move() const noexcept { return features_.has(Feature::hand_over); }
  [[nodiscard]] bool has_reached_heir() const noexcept { return has_reached_heir_; }
  [[nodiscard]] bool is_frozen() const noexcept { return frozen_; }
  [[nodiscard]] bool is_answering() const noexcept { return !held_ && !client_left_ && connection_.is_answering(); }
  // From another server, and its client has not come yet. One that is away or has left is not expected soon.
  [[nodiscard]] bool is_expected() const noexcept { return awaits_client() && !held_ && !client_left_; }
  [[nodiscard]] bool awaits_client() const noexcept { return !connection_.is_reached(); }

  // About once a second.
  [[nodiscard]] PlayerStatus take_status(TimePoint now);

  // Why this session can no longer go on, if it cannot.
  [[nodiscard]] Reason failure() const noexcept { return failure_; }
  [[nodiscard]] bool is_backlogged() const noexcept;
  [[nodiscard]] bool is_congested() const noexcept { return congested_; }
  [[nodiscard]] Ticket ticket() const noexcept { return ticket_; }
  [[nodiscard]] std::int64_t commands_given() const noexcept { return commands_.given(); }
  [[nodiscard]] bool seated() const noexcept { return seated_; }
  [[nodiscard]] bool connected() const noexcept { return !held_; }
  // Whether the client is still owed a message that it may yet acknowledge.
  [[nodiscard]] bool has_undelivered() const noexcept { return !client_left_ && outgoing_.backlog_bytes() > 0; }
  [[nodiscard]] Duration resend_timeout() const noexcept { return connection_.sent().round_trip().resend_timeout(); }

 private:
  void take_place(PlayerId player);
  [[nodiscard]] bool read(Incoming& packet, const Datagram& datagram);
  [[nodiscard]] bool read_message(const Message& message, PlayerId player, InputFrame& frame, ChatInbox* chat);
  [[nodiscard]] bool is_early(const Message& message) const noexcept;
  [[nodiscard]] int presses_before_next_command() const noexcept;
  void report_stale_presses(const InputQueue::PressCounts& stale);
  // A timeout may yet end in a resume, so nothing can be left out of the streams for it.
  [[nodiscard]] bool may_go_on() const noexcept { return failure_ == Reason::none || failure_ == Reason::timed_out; }
  [[nodiscard]] bool is_fed() const noexcept { return feed_ && may_go_on(); }
  void check_backlog() noexcept;
  void fail(Reason reason) noexcept;

  ShardContext* context_;
  ClientConnection connection_;
  InputQueue inputs_;
  CommandLimiter commands_;
  ReliableSender outgoing_;
  ReliableReceiver incoming_;
  Replication* replication_ = nullptr;
  std::unique_ptr<ClientFeed> feed_;  // null before the seating
  // A seat comes from memory twice a tick, so what few ticks use is kept apart.
  std::unique_ptr<VisitLog> visit_;
  Ticket ticket_;
  Features features_;
  std::optional<TimePoint> told_deadline_;
  std::int64_t tick_ = 0;
  std::int64_t commands_confirmed_ = 0;
  std::int64_t commands_announced_ = 0;
  Reason failure_ = Reason::none;
  bool seated_ = false;
  bool is_spectator_ = false;
  bool client_left_ = false;
  bool held_ = false;
  bool congested_ = false;
  bool frozen_ = false;
  bool has_reached_heir_ = false;
};

}  // namespace tactus
