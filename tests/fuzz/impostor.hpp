#pragma once

#include <functional>

#include "transport/connection.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus::fuzz {

// A peer that holds a session's keys, and seals whatever it likes.
class Impostor {
 public:
  Impostor(const SessionSetup& setup, std::function<void(Bytes)> send)
      : connection_{setup}, outbox_{setup.first_sequence}, send_{std::move(send)} {}

  void renew(const SessionSetup& setup) { connection_ = Connection{setup}; }

  void hear(Bytes datagram) {
    DatagramBuffer buffer;
    const auto opened = connection_.open(datagram, buffer, {});
    const auto* packet = std::get_if<Incoming>(&opened);
    if (packet == nullptr) return;
    connection_.accept(packet->number, {});
    for (const auto acked : connection_.sent().just_acked()) outbox_.on_acked(acked);
  }

  // True acknowledgements, some opening bits, and then the bytes.
  void send_body(std::uint64_t opening, unsigned opening_bits, Bytes bytes) {
    send([&](BitWriter& out) {
      out.bits(opening, opening_bits);
      append(out, bytes);
    });
  }

  // The bytes stand for the acknowledgements too.
  void send_plain(Bytes bytes) {
    send([&](BitWriter& out) {
      out = BitWriter{MutableBytes{buffer_}.first(buffer_.size() - tag_bytes)};
      out.bits(connection_.id(), 32);
      out.bits(static_cast<std::uint64_t>(connection_.sent().next()), 16);
      append(out, bytes);
    });
  }

  // In well-formed packets, each of which begins with the opening bits.
  void send_message(std::uint64_t opening, unsigned opening_bits, MessageType type,
                    std::initializer_list<Bytes> parts) {
    outbox_.push(type, parts);
    while (outbox_.has_due(TimePoint::min())) {
      send([&](BitWriter& out) {
        out.bits(opening, opening_bits);
        outbox_.write(out, connection_.sent().next(), {}, TimePoint::min(), 1);
        out.flag(false);
      });
    }
  }

  template <class Write>
  void send(Write write) {
    auto out = connection_.begin(buffer_, {});
    write(out);
    send_(connection_.seal(buffer_, out, {}));
  }

  // As much as fits.
  static void append(BitWriter& out, Bytes bytes) {
    out.bytes(bytes.first(std::min(bytes.size(), static_cast<std::size_t>(out.bits_left() / 8))));
  }

 private:
  Connection connection_;
  ReliableSender outbox_;
  std::function<void(Bytes)> send_;
  DatagramBuffer buffer_{};
};

}  // namespace tactus::fuzz
