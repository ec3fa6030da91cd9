#include "session/client_connection.hpp"

#include "packets/server_packet.hpp"
#include "transfer/bulk_transfer.hpp"

namespace tactus {
namespace {

// What one player can be sent after one step.
constexpr int max_datagrams_per_step = 64;

// Of those, for the reliable stream: this many a second, within bounds for a step.
constexpr double reliable_datagrams_per_second = 480;
constexpr double min_reliable_datagrams_per_step = 8;
constexpr double max_reliable_datagrams_per_step = 48;
// Past this, the link is taken to be down. Small packets go on, so that the client has something to answer.
constexpr PacketNumber max_unanswered_packets = 4096;
constexpr Duration least_silence = std::chrono::milliseconds{250};
// Far more than any honest clock drifts.
constexpr std::chrono::hours max_clock_difference{24};

}  // namespace

ClientConnection::ClientConnection(ShardContext& context, const Admission& admission, Seat& seat)
    : context_{&context},
      connection_{admission.session},
      path_{admission.route},
      packet_budget_{context.settings.packets_per_second()},
      time_{context.settings.options.tick_rate},
      has_client_clock_{admission.session.features.has(Feature::one_way_delay)},
      seat_{&seat} {
  context.sessions.add(admission.session.id, seat);
}

ClientConnection::~ClientConnection() {
  if (context_ != nullptr) context_->sessions.remove(*seat_);
}

void ClientConnection::move_to(ShardContext* context) {
  if (context_ != nullptr) context_->sessions.remove(*seat_);
  context_ = context;
  if (context_ != nullptr) context_->sessions.add(connection_.id(), *seat_);
}

bool ClientConnection::renew(const Admission& admission) {
  if (admission.session.first_sequence <= connection_.highest_number()) return false;
  context_->sessions.remove(*seat_);
  context_->sessions.add(admission.session.id, *seat_);
  connection_ = Connection{admission.session};
  path_ = PathValidator{admission.route};
  time_.on_new_connection();
  is_reached_ = true;
  return true;
}

void ClientConnection::leave_signpost(Ticket ticket) {
  if (!std::exchange(is_reached_, false)) return;
  context_->signposts.add_connection(ticket, std::exchange(connection_, Connection{{}}), route(), context_->time.now());
}

std::variant<Incoming, Drop> ClientConnection::open(const Datagram& datagram, DatagramBuffer& buffer) {
  if (!packet_budget_.has_token(datagram.arrival)) return Drop::rate_limited;
  auto opened = connection_.open(datagram.bytes, buffer, datagram.arrival);
  if (std::holds_alternative<Drop>(opened)) return opened;
  // Only the client's own packets cost it, or anybody who saw its session id could use up its share.
  packet_budget_.take(datagram.arrival);

  return opened;
}

void ClientConnection::accept(const Incoming& packet, const ClientPacket& body, const Datagram& datagram,
                              std::int64_t tick) {
  connection_.accept(packet.number, datagram.arrival);
  path_.observe(datagram, packet.newest, body.echo, context_->entropy);
  time_.on_packet(packet.number, tick);
  time_the_way_down(body, datagram.arrival);
  has_seating_ |= body.has_seating;
  silence_ = {};
}

// Without the client's clock, a queue on the way up cannot be told from one on the way down.
void ClientConnection::time_the_way_down(const ClientPacket& body, TimePoint arrival) noexcept {
  using std::chrono::milliseconds;
  const auto& timed = sent().just_timed();
  if (!timed) return;
  if (has_client_clock_) {
    const auto expected_clock = (arrival.time_since_epoch() - way_up_) / milliseconds{1};
    way_up_ += milliseconds{static_cast<std::int16_t>(expected_clock - body.clock_ms)};
    way_up_ = std::clamp<milliseconds>(way_up_, -max_clock_difference, max_clock_difference);
  }
  connection_.note_one_way(timed->round_trip - way_up_);
}

// No gap between steps counts for more than two slots, so neither a stall nor its catch-up times anybody out.
bool ClientConnection::has_timed_out(TimePoint now) noexcept {
  silence_ += std::min(now - std::exchange(last_step_, now).value_or(now), 2 * context_->settings.slot);
  return silence_ > context_->settings.options.client_timeout || !sent().has_room();
}

void ClientConnection::send(const Broadcast& broadcast, ReliableSender& stream, ClientFeed* feed, TimePoint now) {
  const bool due = broadcast.state_is_due && has_seating_ && feed != nullptr;
  owed_ack_ |= due;
  const bool has_state = due && (!broadcast.resting || feed->sends_in_pause());
  auto* state = has_state && is_worth_a_state() ? feed : nullptr;
  if (state == nullptr && feed != nullptr && broadcast.has_new_state()) feed->skip_state(ClientFeed::Skip::silent);
  if (!is_reached_) return;
  if (is_time_for(state != nullptr ? state->wanted_bytes() : usual_framing_bytes, now)) {
    if (state != nullptr) state->begin_state(now, connection_, stream);
    if (broadcast.state_is_due || has_credit_to_spare())
      transmit(time_.header_for(broadcast, sent(), now), stream, state, now);
  } else if (state != nullptr) {
    state->skip_state(ClientFeed::Skip::congested);
  }
  if (feed != nullptr && feed->transfer() != nullptr) send_pieces(*feed->transfer(), now);
  challenge_new_address(now);
}

void ClientConnection::send_messages(ReliableSender& stream, TimePoint now) {
  if (is_reached_ && is_time_for(usual_framing_bytes, now)) transmit(std::nullopt, stream, nullptr, now);
  challenge_new_address(now);
}

// States grow while nothing is acknowledged. So a client that has gone silent sits out one state for each further
// datagram of its last.
bool ClientConnection::is_worth_a_state() noexcept {
  if (sent().unanswered() >= max_unanswered_packets) return false;
  const bool is_silent = silence_ > least_silence + 2 * context_->settings.slot;
  if (is_silent && --state_datagrams_ > 0) return false;
  state_datagrams_ = 0;
  return true;
}

bool ClientConnection::is_time_for(std::size_t wanted_bytes, TimePoint now) noexcept {
  return connection_.congestion().may_send(wanted_bytes, context_->settings.send_rate.hertz(), now);
}

// What goes between the room's states takes only what those leave.
bool ClientConnection::has_credit_to_spare() const noexcept {
  return connection_.congestion().credit_bytes() >= std::int64_t{largest_datagram_bytes};
}

void ClientConnection::transmit(const std::optional<TickHeader>& header, ReliableSender& stream, ClientFeed* state,
                                TimePoint now) {
  const auto overdue = now - sent().round_trip().resend_timeout();
  const auto reliable_datagrams = std::clamp(reliable_datagrams_per_second * to_seconds(context_->settings.slot),
                                             min_reliable_datagrams_per_step, max_reliable_datagrams_per_step);
  for (int count = 0; sent().has_room(); ++count) {
    const bool has_state = state != nullptr;
    const bool reliable = count < reliable_datagrams && (count == 0 || connection_.congestion().credit_bytes() > 0) &&
                          stream.has_due(overdue);
    if (!std::exchange(owed_ack_, false) && !has_state && !reliable) return;

    const auto packet = sent().next();
    DatagramBuffer buffer;
    auto out = connection_.begin(buffer, now);
    write_server_packet(out, {.time = header, .has_state = has_state}, [&] {
      if (!reliable) return ReliableSender::write_none(out);
      stream.write(out, packet, now, overdue, 1 + (has_state ? state->least_bits() : 0));
    });
    const bool state_ends = has_state && state->write_state(out, packet, count + 1 == max_datagrams_per_step);

    const auto datagram = connection_.seal(buffer, out, now);
    if (has_state) state->on_state_sent(datagram.size());
    state_datagrams_ += has_state ? 1 : 0;
    if (state_ends) state = nullptr;
    context_->send(route(), datagram);
  }
}

void ClientConnection::send_pieces(BulkTransfer& transfer, TimePoint now) {
  auto& budget = context_->piece_budget;
  for (transfer.begin_step(now, sent()); transfer.has_piece() && has_credit_to_spare() &&
                                         sent().unanswered() < max_unanswered_packets && budget.has_token(now);
       budget.take(now)) {
    DatagramBuffer buffer;
    auto out = connection_.begin(buffer, now);
    write_server_packet(out, {.has_piece = true});
    write_piece(out, transfer.take_piece(sent().next()));
    time_.skip_packet(sent());
    context_->send(route(), connection_.seal(buffer, out, now));
  }
}

void ClientConnection::challenge_new_address(TimePoint now) {
  auto& probe = path_.probe();
  if (!probe || !sent().has_room()) return;

  DatagramBuffer buffer;
  auto out = connection_.begin(buffer, now);
  write_server_packet(out, {.challenge = probe->challenge});
  const auto size = out.finish().size() + tag_bytes;
  if (size > probe->credit_bytes) return;

  probe->credit_bytes -= size;
  time_.skip_packet(sent());
  context_->send(probe->route, connection_.seal(buffer, out, now));
}

}  // namespace tactus
