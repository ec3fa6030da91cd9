#include "transport/reliable_channel.hpp"

#include <algorithm>

namespace tactus {
namespace {

constexpr unsigned offset_bits = 24;
constexpr unsigned size_bits = 10;
constexpr std::int64_t fragment_header_bits = 1 + offset_bits + size_bits;
// A fragment is sent again unchanged, so it must fit the smallest packet beside the longest headers.
constexpr std::size_t max_fragment_bytes = 800;
constexpr std::size_t max_fragments_in_flight = Reassembly::max_gaps;
constexpr std::size_t max_copies = 16 * max_fragments_in_flight;

// A type byte and a 24-bit length.
constexpr std::size_t message_header_bytes = 4;

}  // namespace

void ReliableSender::push(MessageType type, std::initializer_list<Bytes> parts) {
  compact_stream(stream_, base_, acked_);
  std::size_t size = 0;
  for (const auto part : parts) size += part.size();

  stream_.resize(stream_.size() + message_header_bytes + size);
  BitWriter out{MutableBytes{stream_}.last(message_header_bytes + size)};
  out.bits(static_cast<std::uint8_t>(type), 8);
  out.bits(size, 24);
  for (const auto part : parts) out.bytes(part);
}

std::size_t ReliableSender::sendable_bytes() const noexcept {
  if (in_flight_.size() == max_fragments_in_flight) return 0;
  return std::min(backlog_bytes(), stream_window_bytes) - static_cast<std::size_t>(cut_ - acked_);
}

bool ReliableSender::has_due(TimePoint overdue) const noexcept {
  for (std::size_t index = 0; index < in_flight_.size(); ++index) {
    if (!in_flight_[index].acked && in_flight_[index].sent < overdue) return true;
  }
  return sendable_bytes() > 0;
}

void ReliableSender::write(BitWriter& out, PacketNumber packet, TimePoint now, TimePoint overdue,
                           std::int64_t spare_bits) {
  const auto room_bytes = [&] {
    return static_cast<std::size_t>(std::max<std::int64_t>(out.bits_left() - spare_bits - fragment_header_bits - 1, 0) /
                                    8);
  };
  const auto send = [&](Fragment& fragment) {
    out.flag(true);
    out.bits(static_cast<std::uint64_t>(fragment.offset), offset_bits);
    out.bits(fragment.size, size_bits);
    out.bytes(Bytes{stream_}.subspan(static_cast<std::size_t>(fragment.offset - base_), fragment.size));
    fragment.sent = now;
    if (copies_.size() == max_copies) copies_.pop_front();
    copies_.push_back({packet, fragment.offset});
  };

  for (std::size_t index = 0; index < in_flight_.size(); ++index) {
    auto& fragment = in_flight_[index];
    if (!fragment.acked && fragment.sent < overdue && fragment.size <= room_bytes()) send(fragment);
  }
  while (const auto size = std::min({sendable_bytes(), room_bytes(), max_fragment_bytes})) {
    in_flight_.push_back({.offset = cut_, .size = size});
    cut_ += static_cast<std::int64_t>(size);
    send(in_flight_.back());
  }
  write_none(out);
}

void ReliableSender::on_acked(PacketNumber packet) noexcept {
  auto copy = copies_.partition_point([&](const Copy& sent) { return sent.packet < packet; });
  for (; copy < copies_.size() && copies_[copy].packet == packet; ++copy) {
    const auto offset = copies_[copy].offset;
    const auto index = in_flight_.partition_point([&](const Fragment& fragment) { return fragment.offset < offset; });
    if (offset >= acked_) in_flight_[index].acked = true;
  }
  while (!in_flight_.empty() && in_flight_.front().acked) in_flight_.pop_front();
  acked_ = in_flight_.empty() ? cut_ : in_flight_.front().offset;
  while (!copies_.empty() && copies_.front().offset < acked_) copies_.pop_front();
}

bool ReliableReceiver::read(BitReader& in) {
  bool any = false;
  while (in.flag()) {
    std::array<std::uint8_t, std::size_t{1} << size_bits> buffer;  // NOLINT(*-member-init): filled below
    const auto offset = expand(in.bits(offset_bits), offset_bits, stream_.whole());
    const auto data = MutableBytes{buffer}.first(static_cast<std::size_t>(in.bits(size_bits)));
    in.bytes(data);
    const bool in_window = offset + std::ssize(data) - stream_.whole() <= std::int64_t{stream_window_bytes};
    if (in.ok() && !(in_window && stream_.store(offset, data))) in.fail();
    any = true;
  }
  return any;
}

std::optional<Message> ReliableReceiver::peek() const noexcept {
  BitReader in{stream_.readable()};
  const auto type = static_cast<MessageType>(in.bits(8));
  const auto body = in.view(static_cast<std::size_t>(in.bits(24)));
  return in.ok() ? std::optional{Message{type, body}} : std::nullopt;
}

std::optional<Message> ReliableReceiver::next() noexcept {
  const auto message = peek();
  if (message) stream_.consume_leaving(stream_.readable().size() - message_header_bytes - message->body.size());
  return message;
}

}  // namespace tactus
