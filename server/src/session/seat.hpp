#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "input_frame.hpp"
#include "lockstep/desync_repair.hpp"
#include "lockstep/frame_sender.hpp"
#include "messages/control.hpp"
#include "session/client_connection.hpp"
#include "session/command_limiter.hpp"
#include "session/input_queue.hpp"
#include "session/report_filter.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// One player's or spectator's side of a room: their inputs and their reliable streams. It outlives its connection.
class Seat {
 public:
  Seat(ShardContext& context, const Admission& admission, const Claims& claims);
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;
  ~Seat() { context_->tickets.forget(visit_->ticket); }

  // What a packet uses beyond the seat itself.
  void prefetch() const noexcept { peer_.prefetch(); }

  // Returns why the datagram was not used, if it was not.
  [[nodiscard]] std::optional<Drop> receive(const Datagram& datagram);
  // The same for the first datagram of a new connection, which must be authentic.
  [[nodiscard]] std::optional<Drop> resume(const Admission& admission, const Datagram& datagram);

  // Takes the room's latest tick.
  void enter(std::string_view room, std::int64_t tick) noexcept;
  // Reads the messages that are waiting, and adds the commands, up to a share a step. They borrow from the seat until
  // the next `receive`.
  void read_messages(PlayerId player, InputFrame& frame);
  [[nodiscard]] PlayerInput take_input(PlayerId player, std::int64_t tick) noexcept;
  // Why this session can no longer go on, if it cannot.
  [[nodiscard]] Reason failure() const noexcept { return failure_; }

  void send_seating(Seating seating, PlayerId player);
  void push_frame(Bytes frame);
  void keep_in_sync(Authority& authority, std::string_view player);
  void send_event(std::int64_t tick, std::string_view data);
  void send(const Broadcast& broadcast, TimePoint now);

  // After a timeout. Until the client is heard from again, nothing is sent, and its messages queue up.
  void hold();
  // Ends the session, and counts that. The goodbye follows whatever was queued, and `linger` delivers it.
  void dismiss(const Goodbye& goodbye);
  void linger(TimePoint now);

  [[nodiscard]] bool seated() const noexcept { return seated_; }
  [[nodiscard]] bool connected() const noexcept { return !held_; }
  // Whether the client is still owed something that it may yet acknowledge.
  [[nodiscard]] bool has_undelivered() const noexcept { return !client_left_ && outbox_.backlog_bytes() > 0; }

 private:
  // A seat comes from memory twice a tick, so what few ticks use is kept apart.
  struct Visit {
    Ticket ticket = 0;
    FixedName room;
    FixedName name;
    ReportFilter reports;
    std::int64_t entered_at = 0;
  };

  // From the seating on, in lockstep.
  struct Lockstep {
    FrameSender frames;
    DesyncRepair sync;
  };

  [[nodiscard]] bool read(Incoming& packet, const Datagram& datagram);
  [[nodiscard]] FrameSender* frames() noexcept { return lockstep_ ? &lockstep_->frames : nullptr; }
  [[nodiscard]] bool read_message(const Message& message, PlayerId player, InputFrame& frame);
  void note(VisitNote::Kind kind, const Goodbye& goodbye = {}) const;

  // A timeout may yet end in a resume, so nothing can be left out of the streams for it.
  [[nodiscard]] bool may_go_on() const noexcept { return failure_ == Reason::none || failure_ == Reason::timed_out; }
  void note_return();
  void check_backlog() noexcept;
  void fail(Reason reason) noexcept;

  ShardContext* context_;
  ClientConnection peer_;
  InputQueue inputs_;
  CommandLimiter commands_;
  ReliableSender outbox_;
  ReliableReceiver inbox_;
  std::unique_ptr<Visit> visit_;
  std::unique_ptr<Lockstep> lockstep_;
  std::optional<TimePoint> told_deadline_;
  std::int64_t tick_ = 0;
  std::int64_t commands_confirmed_ = 0;
  PlayerId viewer_ = 0;
  Reason failure_ = Reason::none;
  bool seated_ = false;
  bool client_left_ = false;
  bool held_ = false;
};

}  // namespace tactus
