#include "session/seat.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_backlog_bytes = std::size_t{1} << 20U;

}  // namespace

Seat::Seat(ShardContext& context, const Admission& admission, const Claims& claims)
    : context_{&context},
      peer_{context, admission, *this},
      inputs_{context.settings.input_format, context.settings.options.tick_rate},
      commands_{context.settings},
      outbox_{admission.session.first_sequence},
      inbox_{admission.session.first_sequence},
      visit_{std::make_unique<Visit>(Visit{admission.ticket, FixedName{claims.room}, FixedName{claims.subject},
                                           ReportFilter{context.settings.options.tick_rate}})} {}

std::optional<Drop> Seat::receive(const Datagram& datagram) {
  prefetch();  // it arrives while the cipher works
  DatagramBuffer plain;
  auto opened = peer_.open(datagram, plain);
  if (const auto* drop = std::get_if<Drop>(&opened)) return *drop;
  for (const auto packet : peer_.sent().just_acked()) {
    outbox_.on_acked(packet);
    if (lockstep_) lockstep_->frames.on_acked(packet);
  }
  if (!read(std::get<Incoming>(opened), datagram)) return Drop::malformed;
  return std::nullopt;
}

std::optional<Drop> Seat::resume(const Admission& admission, const Datagram& datagram) {
  if (!peer_.renew(admission)) return Drop::replayed;
  if (!held_) note_return();
  return receive(datagram);
}

void Seat::note_return() {
  ++context_->counters.resumes;
  note(VisitNote::Kind::resumed);
}

bool Seat::read(Incoming& packet, const Datagram& datagram) {
  auto& in = packet.body;
  auto& inputs = context_->scratch_inputs;

  std::optional<Challenge> echo;
  if (in.flag()) in.bytes(echo.emplace());
  const bool leaving = in.flag();
  const auto checksum = in.flag() ? std::optional{read_checksum(in, tick_)} : std::nullopt;
  const bool has_inputs = in.flag();
  if (has_inputs) context_->settings.input_format.read(in, tick_, inputs_.known_presses(), inputs);
  const bool has_seating = (has_inputs || in.flag()) && seated_;
  if (inbox_.read(in)) peer_.owe_ack();
  if (!in.ok()) return false;

  peer_.accept(packet, datagram, {echo, has_seating}, tick_);
  if (packet.newest && peer_.sent().has_room() && std::exchange(held_, false)) note_return();
  if (has_inputs && peer_.take_input(packet.number, inputs.stamp, datagram.arrival)) inputs_.add(inputs, tick_);
  if (checksum && lockstep_) lockstep_->sync.on_checksum(*checksum);
  if (leaving) {
    client_left_ = true;
    fail(Reason::left);
  }
  return true;
}

void Seat::enter(std::string_view room, std::int64_t tick) noexcept {
  visit_->room = FixedName{room};
  tick_ = visit_->entered_at = tick;
  visit_->reports.begin(tick);
}

void Seat::read_messages(PlayerId player, InputFrame& frame) {
  tick_ = frame.tick;
  if (held_) return;
  commands_.release(player, frame);
  for (std::size_t taken = 0; taken < CommandLimiter::max_per_step && failure_ != Reason::protocol_error; ++taken) {
    const auto message = inbox_.next();
    if (!message) break;
    if (!read_message(*message, player, frame)) fail(Reason::protocol_error);
  }
}

bool Seat::read_message(const Message& message, PlayerId player, InputFrame& frame) {
  switch (message.type) {
    case MessageType::command:
      return player != spectators && message.body.size() <= max_message_bytes &&
             commands_.offer({player, as_text(message.body)}, frame);
    case MessageType::report: {
      const auto report = decode_report(message.body);
      if (report) visit_->reports.count(*report, tick_, context_->counters);
      return report.has_value();
    }
    case MessageType::hashes: return lockstep_ && lockstep_->sync.on_hashes(message.body);
    default: return false;
  }
}

PlayerInput Seat::take_input(PlayerId player, std::int64_t tick) noexcept { return inputs_.take(player, tick); }

void Seat::fail(Reason reason) noexcept {
  if (may_go_on()) failure_ = reason;
}

void Seat::check_backlog() noexcept {
  if (outbox_.backlog_bytes() > max_backlog_bytes) fail(Reason::too_slow);
}

void Seat::send_seating(Seating seating, PlayerId player) {
  seating.player = viewer_ = player;
  outbox_.push(MessageType::seating, {encode(seating)});
  seated_ = true;
  context_->tickets.hold(visit_->ticket, *this);
  note(VisitNote::Kind::joined);
  if (context_->settings.is_lockstep()) lockstep_ = std::make_unique<Lockstep>(Lockstep{{}, DesyncRepair{*context_}});
}

void Seat::note(VisitNote::Kind kind, const Goodbye& goodbye) const {
  const auto [covered, acked] = peer_.sent().delivery();
  const auto loss =
      acked > 0 ? std::optional{1 - static_cast<double>(acked) / static_cast<double>(covered)} : std::nullopt;
  // A match's result is not about this player, and is the game's to keep.
  const auto detail = goodbye.reason == Reason::match_over ? std::string_view{} : goodbye.text;
  context_->host.note({kind, peer_.route(), visit_->room, visit_->name, seated_ ? std::optional{viewer_} : std::nullopt,
                       goodbye.reason, FixedName{detail},
                       context_->settings.options.tick_rate.span_of(tick_ - visit_->entered_at),
                       peer_.sent().round_trip().smoothed(), loss, visit_->reports.starved_share()});
}

void Seat::push_frame(Bytes frame) {
  check_backlog();
  if (lockstep_ && may_go_on()) lockstep_->frames.push(frame, outbox_);
}

void Seat::keep_in_sync(Authority& authority, std::string_view player) {
  if (lockstep_ && may_go_on() && !lockstep_->sync.follow(authority, outbox_, player)) fail(Reason::desynced);
}

void Seat::send_event(std::int64_t tick, std::string_view data) {
  check_backlog();
  if (!seated_ || !may_go_on() || (lockstep_ && !lockstep_->sync.needs_events())) return;
  outbox_.push(MessageType::event, {encode_counter(tick), as_bytes(data)});
}

void Seat::send(const Broadcast& broadcast, TimePoint now) {
  if (held_ || client_left_) return;
  if (peer_.has_timed_out(now)) fail(Reason::timed_out);
  if (commands_confirmed_ != commands_.given()) {
    commands_confirmed_ = commands_.given();
    outbox_.push(MessageType::confirmation, {encode_counter(commands_.given())});
    check_backlog();
  }

  if (const auto deadline = context_->drain_deadline; seated_ && std::exchange(told_deadline_, deadline) != deadline) {
    outbox_.push(MessageType::closing,
                 {encode_counter(std::max(*deadline - now, Duration{}) / std::chrono::milliseconds{1})});
  }
  peer_.send(broadcast, viewer_, outbox_, frames(), now);
}

void Seat::hold() {
  ++context_->counters.disconnects[index_of(Reason::timed_out)];
  note(VisitNote::Kind::away);
  failure_ = Reason::none;
  held_ = true;
}

void Seat::dismiss(const Goodbye& goodbye) {
  context_->tickets.make_void(visit_->ticket, goodbye.reason, context_->host.now());
  const bool refused = is_refusal(goodbye.reason) || (goodbye.reason == Reason::room_crashed && !seated_);
  auto& counts = refused ? context_->counters.socket.refusals : context_->counters.disconnects;
  if (!held_) ++counts[index_of(goodbye.reason)];
  note(refused ? VisitNote::Kind::refused : VisitNote::Kind::left, goodbye);
  fail(goodbye.reason);
  // The last frames hold the last events.
  if (lockstep_) lockstep_->frames.flush(outbox_);
  outbox_.push(MessageType::goodbye, {encode(goodbye)});
}

void Seat::linger(TimePoint now) {
  if (has_undelivered()) peer_.send_messages(outbox_, now);
}

}  // namespace tactus
