#pragma once

#include <tactus/reason.hpp>

#include "packets/checksum.hpp"
#include "peer/live_room.hpp"
#include "transport/connection.hpp"
#include "transport/reliable_channel.hpp"
#include "util/prefetch.hpp"

namespace tactus {

class BulkTransfer;
struct Counters;

// One client's side of its room's replication, from its seating on. It outlasts the client's connections.
class ClientFeed {
 public:
  enum class Skip : std::uint8_t { congested, silent };

  virtual ~ClientFeed() = default;

  // A virtual call would wait for the object to come from memory, so that is asked for first, by its usual size.
  void prefetch_self() const noexcept {
    constexpr std::size_t usual_lines = 5;
    for (std::size_t line = 0; line < usual_lines; ++line)
      prefetch_line(reinterpret_cast<const char*>(this) + line * cache_line_bytes);
  }
  // What it points to.
  virtual void prefetch() const noexcept {}
  // To another shard, with its room.
  virtual void move_to(Counters& /*counters*/) noexcept {}

  // To another server, between two steps. The feed can still go on here after the first. The second is for one that was
  // just opened, with the tick of the last step there.
  [[nodiscard]] virtual LiveFeed live(ReliableSender& stream) = 0;
  virtual void go_on_from(const LiveFeed& live, std::int64_t tick) = 0;

  // What comes from the client.

  // After each packet, with what that acknowledged.
  virtual void on_acknowledgements(const SendLog& sent) = 0;
  virtual void on_long_history() {}
  virtual void on_checksum(const Checksum& /*checksum*/) {}
  // False if the message is malformed, or has no place here.
  [[nodiscard]] virtual bool on_message(const Message& /*message*/) { return false; }

  // What goes on the reliable stream. The first two follow the room's calls of the same names.

  virtual void after_step(ReliableSender& /*stream*/) {}
  // Returns why the client cannot be kept, if it cannot.
  [[nodiscard]] virtual Reason after_publish(ReliableSender& /*stream*/) { return Reason::none; }
  // False for a client that makes the game's events for itself.
  [[nodiscard]] virtual bool needs_events() const noexcept { return true; }
  // False if it cannot send it unreliably. Then it goes as any other event.
  [[nodiscard]] virtual bool take_unreliable_event(std::int64_t /*tick*/, std::string_view /*data*/) { return false; }
  // Before the goodbye.
  virtual void flush(ReliableSender& /*stream*/) {}

  // What goes at the end of packets: the room's newest state, in as many as it takes.

  // About what all of it would take, with the datagram's framing.
  [[nodiscard]] virtual std::size_t wanted_bytes() const noexcept = 0;
  // Each time that it is due, one of these two is called. The first is to keep within the link's credit if it can.
  virtual void begin_state(TimePoint now, const Connection& connection, ReliableSender& stream) = 0;
  virtual void skip_state(Skip /*why*/) {}
  // The least room in which `write_state` may be called.
  [[nodiscard]] virtual std::int64_t least_bits() const noexcept = 0;
  // Returns whether the state ends in this packet. `last` ends it in any case.
  virtual bool write_state(BitWriter& out, PacketNumber packet, bool last) = 0;
  virtual void on_state_sent(std::size_t /*datagram_bytes*/) {}

  // Whether the newest state must be sent again, now that no later one will make up for its loss. Only a feed that says
  // so is used after its room has closed.
  [[nodiscard]] virtual bool owes_state() const noexcept { return false; }
  // The same question for each slot of a pause.
  [[nodiscard]] virtual bool sends_in_pause() const noexcept { return owes_state(); }

  // What goes in packets of its own, after each step's. Null if there is nothing.
  [[nodiscard]] BulkTransfer* transfer() const noexcept { return transfer_; }

 protected:
  void set_transfer(BulkTransfer* transfer) noexcept { transfer_ = transfer; }

 private:
  BulkTransfer* transfer_ = nullptr;
};

}  // namespace tactus
