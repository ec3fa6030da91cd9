#pragma once

#include <variant>

#include "crypto/noise.hpp"
#include "features/features.hpp"
#include "transport/acknowledgements.hpp"
#include "transport/congestion_controller.hpp"

namespace tactus {

// What both ends hold after a handshake.
struct SessionSetup {
  // Of both reliable streams. After a recovery, each attempt to connect has other packet numbers, but not other
  // offsets.
  [[nodiscard]] std::int64_t first_offset() const noexcept { return follows_recovery ? 0 : first_sequence; }

  SessionId id = 0;
  SessionKeys keys;
  PacketNumber first_sequence = 0;
  std::size_t max_datagram_bytes = largest_datagram_bytes;
  Features features;              // that both ends have; a resume keeps those of its join
  bool follows_recovery = false;  // it takes up a seat from before a crash, and all else begins anew
  Cipher cipher = Cipher::chacha20_poly1305;
};

// An authenticated packet, read up to the end of its acknowledgements.
struct Incoming {
  PacketNumber number = 0;
  bool newest = false;  // no higher-numbered packet has come
  BitReader body;
};

// One end of an encrypted packet stream: keys, nonces, acknowledgements and congestion. What packets carry is its
// owner's business.
class Connection {
 public:
  explicit Connection(const SessionSetup& setup)
      : setup_{setup}, received_{setup.first_sequence}, sent_{setup.first_sequence} {}

  // Starts the packet numbered `sent().next()`. Only while `sent().has_room()`.
  [[nodiscard]] BitWriter begin(DatagramBuffer& buffer, TimePoint now) const noexcept;
  // Encrypts it in place, and returns the datagram.
  [[nodiscard]] Bytes seal(DatagramBuffer& buffer, BitWriter& body, TimePoint now);

  // Decrypts into the buffer, and takes in the acknowledgements.
  [[nodiscard]] std::variant<Incoming, Drop> open(Bytes datagram, DatagramBuffer& buffer, TimePoint arrival);
  // Acknowledges a packet. The peer builds on that, so call it only when all of the packet was used.
  void accept(PacketNumber number, TimePoint arrival) noexcept { received_.record(number, arrival); }

  // How long the packet of `sent().just_timed()` took to get there, give or take a constant.
  void note_one_way(Duration delay) noexcept {
    if (const auto& timed = sent_.just_timed())
      congestion_.on_sample({timed->sent, delay, timed->round_trip, sent_.delivery()});
  }

  [[nodiscard]] SessionId id() const noexcept { return setup_.id; }
  // Either way.
  [[nodiscard]] PacketNumber highest_number() const noexcept { return std::max(sent_.next() - 1, received_.newest()); }
  [[nodiscard]] const SendLog& sent() const noexcept { return sent_; }
  [[nodiscard]] const ReceiveLog& received() const noexcept { return received_; }
  [[nodiscard]] CongestionController& congestion() noexcept { return congestion_; }
  [[nodiscard]] const CongestionController& congestion() const noexcept { return congestion_; }

 private:
  SessionSetup setup_;
  ReceiveLog received_;
  SendLog sent_;
  CongestionController congestion_;
};

}  // namespace tactus
