#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <vector>

#include <tactus/time.hpp>

#include "transport/packet.hpp"
#include "util/ring.hpp"

namespace tactus {

// How far before its newest packet an acknowledgement can reach.
inline constexpr PacketNumber max_ack_span = 255;

// Which packets have come in. It guards against replays, and writes acknowledgements.
class ReceiveLog {
 public:
  explicit ReceiveLog(PacketNumber first) noexcept : first_{first}, newest_{first - 1}, unreported_{first} {}

  // False for a packet seen before, or too old to tell.
  [[nodiscard]] bool is_fresh(PacketNumber number) const noexcept;
  void record(PacketNumber number, TimePoint arrival) noexcept;

  void write(BitWriter& out, TimePoint now) const noexcept;
  // The peer has read an acknowledgement that ended at this packet, so later ones need not repeat it.
  void reported_through(PacketNumber number) noexcept { unreported_ = std::max(unreported_, number + 1); }

  [[nodiscard]] PacketNumber newest() const noexcept { return newest_; }
  // How many of the packets up to the newest have not come.
  [[nodiscard]] std::int64_t missing() const noexcept { return newest_ - first_ + 1 - count_; }

 private:
  static constexpr PacketNumber window = 1024;

  [[nodiscard]] static std::size_t slot(PacketNumber number) noexcept {
    return static_cast<std::size_t>(number % window);
  }

  std::bitset<window> seen_;
  PacketNumber first_;
  PacketNumber newest_;
  PacketNumber unreported_;
  TimePoint newest_arrival_;
  std::int64_t count_ = 0;
};

// The round trip, smoothed as in RFC 6298, without the time that the peer held its acknowledgement.
class RoundTrip {
 public:
  void add(Duration sample) noexcept;

  [[nodiscard]] std::optional<Duration> smoothed() const noexcept { return smoothed_; }

  // How much one sample differs from the next, over about the last 64.
  [[nodiscard]] Duration jitter() const noexcept { return jitter_; }
  // How long to wait for an acknowledgement before sending again.
  [[nodiscard]] Duration resend_timeout() const noexcept;

 private:
  std::optional<Duration> smoothed_;
  Duration deviation_{};
  Duration latest_{};
  Duration jitter_{};
};

// Which packets went out. It reads acknowledgements, and measures the round trip.
class SendLog {
 public:
  explicit SendLog(PacketNumber first) : first_{first}, next_{first}, newest_acked_{first - 1} {
    just_acked_.reserve(32);
  }

  // False while the peer could no longer tell a truncated number from another.
  [[nodiscard]] bool has_room() const noexcept { return unanswered() < (PacketNumber{1} << 15U); }
  [[nodiscard]] PacketNumber unanswered() const noexcept { return next_ - newest_acked_; }
  [[nodiscard]] PacketNumber next() const noexcept { return next_; }
  void record(TimePoint now, std::size_t datagram_bytes, const ReceiveLog& received);

  void prefetch() const noexcept {
    sent_.prefetch_ends();
    prefetch_line(just_acked_.data());
  }

  void read(BitReader& in, TimePoint arrival, ReceiveLog& received);
  // The packets that the last `read` acknowledged for the first time, oldest first.
  [[nodiscard]] std::span<const PacketNumber> just_acked() const noexcept { return just_acked_; }
  // The newest that it named. Unlike `newest_acked`, this goes back for a packet that was overtaken.
  [[nodiscard]] PacketNumber just_named() const noexcept { return just_named_; }
  // The newest of those, if it was the one that the acknowledgement was timed by.
  struct Timed {
    TimePoint sent;
    Duration round_trip{};
  };
  [[nodiscard]] const std::optional<Timed>& just_timed() const noexcept { return just_timed_; }
  [[nodiscard]] PacketNumber newest_acked() const noexcept { return newest_acked_; }
  [[nodiscard]] const RoundTrip& round_trip() const noexcept { return round_trip_; }

  // Of the packets up to the newest that is acknowledged: how many there are, and how many of them are.
  struct Delivery {
    std::int64_t covered = 0;
    std::int64_t acked = 0;
    std::int64_t bytes = 0;  // of those
  };
  [[nodiscard]] Delivery delivery() const noexcept { return {newest_acked_ - first_ + 1, acked_, acked_bytes_}; }

 private:
  struct Sent {
    TimePoint time;
    PacketNumber reported = 0;
    std::uint32_t bytes = 0;
    bool acked = false;
  };

  [[nodiscard]] PacketNumber oldest() const noexcept { return next_ - static_cast<PacketNumber>(sent_.size()); }
  // Null unless this is news.
  const Sent* acknowledge(PacketNumber number, ReceiveLog& received);

  Ring<Sent> sent_{16};
  PacketNumber first_;
  PacketNumber next_;
  PacketNumber newest_acked_;
  PacketNumber just_named_ = -1;
  std::int64_t acked_ = 0;
  std::int64_t acked_bytes_ = 0;
  std::optional<Timed> just_timed_;
  std::vector<PacketNumber> just_acked_;
  RoundTrip round_trip_;
};

}  // namespace tactus
