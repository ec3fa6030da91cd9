#include "peer/peer_link.hpp"

#include <stdexcept>

namespace tactus {
namespace {

using std::chrono::microseconds;

constexpr Duration sign_of_life_interval = std::chrono::milliseconds{50};
// A burst that several links can make at once, and still fit a small receive buffer.
constexpr int max_datagrams_per_flush = 32;
constexpr double usual_flushes_per_second = 500;
constexpr unsigned clock_bits = 56;

microseconds clock_of(TimePoint time) noexcept { return std::chrono::floor<microseconds>(time.time_since_epoch()); }

}  // namespace

bool PeerLink::receive(const Datagram& datagram) {
  DatagramBuffer plain;
  auto opened = connection_.open(datagram.bytes, plain, datagram.arrival);
  auto* packet = std::get_if<Incoming>(&opened);
  if (packet == nullptr) return std::get<Drop>(opened) == Drop::replayed;

  heard_at_ = datagram.arrival;
  for (const auto acked : connection_.sent().just_acked()) outgoing_.on_acked(acked);
  if (const auto& timed = connection_.sent().just_timed()) {
    least_round_trip_ = std::min(least_round_trip_.value_or(timed->round_trip), timed->round_trip);
    connection_.note_one_way(timed->round_trip);
  }
  const microseconds sent{packet->body.bits(clock_bits)};
  owes_ack_ |= incoming_.read(packet->body);
  if (!packet->body.ok()) return true;
  least_transit_ = std::min(least_transit_, clock_of(datagram.arrival) - sent);
  connection_.accept(packet->number, datagram.arrival);
  return true;
}

// An empty chunk ends a message.
void PeerLink::send(const peer::Message& message) {
  const auto bytes = peer::encode(message);
  for (Bytes rest{bytes}; !rest.empty();) {
    const auto chunk = rest.first(std::min(rest.size(), max_message_bytes));
    outgoing_.push(MessageType::state_chunk, {chunk});
    rest = rest.subspan(chunk.size());
  }
  outgoing_.push(MessageType::state_chunk, {});
}

std::optional<peer::Message> PeerLink::next_message() {
  while (const auto chunk = incoming_.next()) {
    if (chunk->body.empty()) return peer::decode(std::exchange(unfinished_, {}));
    if (unfinished_.size() > max_state_bytes) throw std::runtime_error{"a message between the servers is too large"};
    unfinished_.insert(unfinished_.end(), chunk->body.begin(), chunk->body.end());
  }
  return std::nullopt;
}

void PeerLink::flush(TimePoint now, const SendDatagram& send) {
  auto& congestion = connection_.congestion();
  const auto overdue = now - connection_.sent().round_trip().resend_timeout();
  const bool has_credit = congestion.may_send(largest_datagram_bytes, usual_flushes_per_second, now);
  for (int count = 0; count < max_datagrams_per_flush && connection_.sent().has_room(); ++count) {
    const bool has_data = has_credit && congestion.credit_bytes() > 0 && outgoing_.has_due(overdue);
    if (!std::exchange(owes_ack_, false) && !has_data && now < next_sign_of_life_) return;
    next_sign_of_life_ = now + sign_of_life_interval;

    DatagramBuffer buffer;
    auto out = connection_.begin(buffer, now);
    out.bits(static_cast<std::uint64_t>(clock_of(now).count()), clock_bits);
    has_data ? outgoing_.write(out, connection_.sent().next(), now, overdue, 0) : ReliableSender::write_none(out);
    send(route_, connection_.seal(buffer, out, now));
  }
}

Duration PeerLink::age_of(std::int64_t peer_ns, TimePoint now) const noexcept {
  const auto fastest_arrival = microseconds{peer_ns / 1000} + least_transit_;
  const auto one_way = std::chrono::floor<microseconds>(least_round_trip_.value_or(Duration{}) / 2);
  return std::clamp<microseconds>(clock_of(now) - fastest_arrival + one_way, {}, std::chrono::hours{1});
}

}  // namespace tactus
