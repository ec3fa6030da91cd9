#include "session/client_connection.hpp"

#include <cmath>

namespace tactus {
namespace {

// What one player can be sent after one step, and of that, what a snapshot aims to stay within.
constexpr int max_datagrams_per_step = 64;
constexpr std::int64_t max_snapshot_bytes = 48 * smallest_datagram_limit_bytes;
// Of those, for the reliable stream: this many a second, within bounds for a step.
constexpr double reliable_datagrams_per_second = 480;
constexpr double min_reliable_datagrams_per_step = 8;
constexpr double max_reliable_datagrams_per_step = 48;
// Past this, the link is taken to be down. Small packets go on, so that the client has something to answer.
constexpr PacketNumber max_unanswered_packets = 4096;
// A client that has been out of touch for this long might misread a truncated tick.
constexpr std::int64_t tick_doubt = 1 << 14;

SendBudget full_budget(const Settings& settings) noexcept {
  return {static_cast<double>(settings.options.player_bytes_per_second), settings.send_rate};
}

}  // namespace

ClientConnection::ClientConnection(ShardContext& context, const Admission& admission, Seat& seat)
    : context_{&context},
      connection_{admission.session},
      path_{admission.route},
      // One packet a tick is normal. The rest is for bursts of commands and of acknowledgements.
      packet_budget_{2 * context.settings.options.tick_rate.hertz() + 400},
      send_budget_{full_budget(context.settings)},
      seat_{&seat} {
  context.sessions.add(admission.session.id, seat);
}

ClientConnection::~ClientConnection() { context_->sessions.remove(*seat_); }

bool ClientConnection::renew(const Admission& admission) {
  if (admission.session.first_sequence <= connection_.highest_number()) return false;
  context_->sessions.remove(*seat_);
  context_->sessions.add(admission.session.id, *seat_);
  connection_ = Connection{admission.session};
  path_ = PathValidator{admission.route};
  send_budget_ = full_budget(context_->settings);
  announced_.reset();
  return true;
}

std::variant<Incoming, Drop> ClientConnection::open(const Datagram& datagram, DatagramBuffer& buffer) {
  if (!packet_budget_.has_token(datagram.arrival)) return Drop::rate_limited;
  auto opened = connection_.open(datagram.bytes, buffer, datagram.arrival);
  if (std::holds_alternative<Drop>(opened)) return opened;
  // Only the client's own packets cost it, or anybody who saw its session id could use up its share.
  packet_budget_.take(datagram.arrival);

  for (const auto packet : sent().just_acked()) snapshots_.on_acked(packet);
  if (const auto sample = sent().round_trip().latest()) send_budget_.on_round_trip(*sample);
  return opened;
}

void ClientConnection::accept(const Incoming& packet, const Datagram& datagram, const News& news, std::int64_t tick) {
  connection_.accept(packet.number, datagram.arrival);
  path_.observe(datagram, packet.newest, news.echo, context_->entropy);
  has_seating_ |= news.has_seating;
  newest_packet_ = std::max(newest_packet_, packet.number);
  heard_at_tick_ = tick;
  silence_ = {};
}

bool ClientConnection::take_input(PacketNumber packet, std::int64_t stamp, TimePoint arrival) noexcept {
  if (newest_input_ && packet <= newest_input_->packet) return false;
  newest_input_ = {packet, stamp, arrival};
  return true;
}

// No gap between steps counts for more than two slots, so neither a stall nor its catch-up times anybody out.
bool ClientConnection::has_timed_out(TimePoint now) noexcept {
  silence_ += std::min(now - std::exchange(last_step_, now).value_or(now), 2 * context_->settings.slot);
  return silence_ > context_->settings.options.client_timeout || !sent().has_room();
}

void ClientConnection::send(const Broadcast& broadcast, PlayerId viewer, ReliableSender& outbox, FrameSender* frames,
                            TimePoint now) {
  const bool due = broadcast.state_is_due && has_seating_;
  owed_ack_ |= due;
  State state;
  if (due && sent().unanswered() < max_unanswered_packets) {
    state = {frames, broadcast.snapshots != nullptr ? &snapshots_ : nullptr};
  }
  if (state.snapshot != nullptr) {
    snapshots_.begin(*broadcast.snapshots, viewer, std::min(send_budget_.refill(now, sent()), max_snapshot_bytes));
  }
  transmit(header_for(broadcast, now), outbox, state, now);
  if (state.snapshot != nullptr && snapshots_.deferred()) {
    ++context_->counters.deferred_snapshots;
    if (send_budget_.is_backed_off()) ++context_->counters.congested_snapshots;
  }
  challenge_new_address(now);
}

TickHeader ClientConnection::header_for(const Broadcast& broadcast, TimePoint now) noexcept {
  TickHeader header{.tick = broadcast.tick};
  if (broadcast.late) header.late = now - broadcast.due;

  if (announced_ != broadcast.skipped || broadcast.tick - heard_at_tick_ > tick_doubt) {
    announced_ = broadcast.skipped;
    announced_in_ = sent().next();
  }
  if (sent().newest_acked() < announced_in_) header.skipped = broadcast.skipped;

  if (newest_input_ && newest_input_->packet == newest_packet_) {
    const auto arrived = newest_input_->arrival - broadcast.due - broadcast.started_late;
    const auto margin = static_cast<double>(newest_input_->stamp - broadcast.tick) -
                        to_seconds(arrived) * context_->settings.options.tick_rate.hertz();
    header.input_margin = static_cast<std::int64_t>(std::floor(margin * margin_units_per_tick));
  }
  return header;
}

void ClientConnection::transmit(const std::optional<TickHeader>& header, ReliableSender& outbox, State state,
                                TimePoint now) {
  const auto overdue = now - sent().round_trip().resend_timeout();
  const auto reliable_datagrams = std::clamp(reliable_datagrams_per_second * to_seconds(context_->settings.slot),
                                             min_reliable_datagrams_per_step, max_reliable_datagrams_per_step);

  for (int count = 0; sent().has_room(); ++count) {
    const auto [frames, snapshot] = state;
    const bool has_state = frames != nullptr || snapshot != nullptr;
    const bool reliable = count < reliable_datagrams && outbox.has_due(overdue);
    if (!std::exchange(owed_ack_, false) && !has_state && !reliable) return;

    const auto packet = sent().next();
    DatagramBuffer buffer;
    auto out = connection_.begin(buffer, now);
    out.flag(false);  // no challenge
    if (out.flag(header.has_value())) write_tick_header(out, *header);
    if (reliable) {
      outbox.write(out, packet, now, overdue,
                   1 + (frames != nullptr     ? frames->bits()
                        : snapshot != nullptr ? snapshot->least_bits()
                                              : 0));
    } else {
      ReliableSender::write_none(out);
    }
    out.flag(has_state);
    if (frames != nullptr) frames->write(out, packet);
    if (snapshot == nullptr || snapshot->write(out, packet, count + 1 == max_datagrams_per_step)) state = {};

    const auto datagram = connection_.seal(buffer, out, now);
    if (snapshot != nullptr) send_budget_.spend(datagram.size());
    emit(route(), datagram);
  }
}

void ClientConnection::challenge_new_address(TimePoint now) {
  auto& probe = path_.probe();
  if (!probe || !sent().has_room()) return;

  DatagramBuffer buffer;
  auto out = connection_.begin(buffer, now);
  out.flag(true);
  out.bytes(probe->challenge);
  out.bits(0, 3);  // no tick header, fragment or state
  const auto size = out.finish().size() + tag_bytes;
  if (size > probe->credit_bytes) return;
  probe->credit_bytes -= size;
  // This packet does not carry the announcement, so its acknowledgement must not end it.
  if (sent().newest_acked() < announced_in_) announced_in_ = sent().next() + 1;
  emit(probe->route, connection_.seal(buffer, out, now));
}

void ClientConnection::emit(const Route& route, Bytes datagram) {
  context_->counters.socket.out.count(datagram.size());
  context_->host.send(route, datagram);
}

}  // namespace tactus
