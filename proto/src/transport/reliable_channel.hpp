#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include <tactus/time.hpp>

#include "transport/packet.hpp"
#include "transport/reassembly.hpp"
#include "util/ring.hpp"

// Messages that arrive once and in order. Each direction is a byte stream, cut into fragments that ride in packets.
namespace tactus {

enum class MessageType : std::uint8_t {
  seating = 1,
  goodbye,
  event,
  confirmation,
  command,
  report,
  // Lockstep only.
  frames,
  state_offer,
  state_chunk,
  desync,
  hashes,
  // In both modes again.
  closing,
  // By negotiation.
  timed_command,
  tempo,
  stale_presses,
  congestion,
  first_scene,
  heir,
  heir_reached,
  chat,
};

struct Message {
  MessageType type;
  Bytes body;
};

// A sender stays within this many bytes of the first that is not acknowledged.
inline constexpr std::size_t stream_window_bytes = std::size_t{128} << 10U;

class ReliableSender {
 public:
  explicit ReliableSender(std::int64_t first_offset) : base_{first_offset}, acked_{first_offset}, cut_{first_offset} {}
  // Goes on from what another had yet to deliver.
  explicit ReliableSender(StreamPiece backlog) : ReliableSender{backlog.offset} { stream_ = std::move(backlog.bytes); }
  [[nodiscard]] StreamPiece backlog() const {
    return {acked_, {stream_.begin() + static_cast<std::ptrdiff_t>(acked_ - base_), stream_.end()}};
  }

  // Queues a message made of the parts. The owner bounds `backlog_bytes`.
  void push(MessageType type, std::initializer_list<Bytes> parts);
  [[nodiscard]] std::size_t backlog_bytes() const noexcept { return static_cast<std::size_t>(end() - acked_); }

  // Whether `write` has something for an empty packet. A fragment last sent before `overdue` is sent again.
  [[nodiscard]] bool has_due(TimePoint overdue) const noexcept;
  // Fills the packet with the fragments that are due, leaving `spare_bits`.
  void write(BitWriter& out, PacketNumber packet, TimePoint now, TimePoint overdue, std::int64_t spare_bits);
  // Writes that the packet has no fragment.
  static void write_none(BitWriter& out) noexcept { out.flag(false); }
  void on_acked(PacketNumber packet) noexcept;

 private:
  struct Fragment {
    std::int64_t offset = 0;
    std::size_t size = 0;
    TimePoint sent;
    bool acked = false;
  };

  // One sending of a fragment. An acknowledgement of any will do: with a slow peer, it may never be of the latest.
  struct Copy {
    PacketNumber packet = 0;
    std::int64_t offset = 0;
  };

  [[nodiscard]] std::int64_t end() const noexcept { return base_ + static_cast<std::int64_t>(stream_.size()); }
  [[nodiscard]] std::size_t sendable_bytes() const noexcept;

  Buffer stream_;
  std::int64_t base_;   // the offset of stream_[0]
  std::int64_t acked_;  // all before it has arrived
  std::int64_t cut_;    // all before it has been sent
  Ring<Fragment> in_flight_{4};
  Ring<Copy> copies_{8};
};

class ReliableReceiver {
 public:
  // It holds the window, and messages that have arrived and wait to be read.
  explicit ReliableReceiver(std::int64_t first_offset) : stream_{first_offset, 4 * stream_window_bytes} {}
  // Goes on from what another had yet to read, which is at least one piece.
  explicit ReliableReceiver(const std::vector<StreamPiece>& unread) : ReliableReceiver{unread.front().offset} {
    for (const auto& [offset, bytes] : unread) static_cast<void>(stream_.store(offset, bytes));
  }
  [[nodiscard]] std::vector<StreamPiece> unread() const { return stream_.unread(); }

  // Takes in a packet's fragments, and says whether there were any. Fails the reader for one outside the window.
  bool read(BitReader& in);
  // The next whole message, valid until the next `read`.
  [[nodiscard]] std::optional<Message> next() noexcept;
  // The same, but it stays the next.
  [[nodiscard]] std::optional<Message> peek() const noexcept;

 private:
  Reassembly stream_;
};

}  // namespace tactus
