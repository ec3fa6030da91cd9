#include "session/seat.hpp"

#include "messages/closing.hpp"
#include "messages/confirmation.hpp"
#include "messages/congestion.hpp"
#include "messages/event.hpp"
#include "messages/stale_presses.hpp"
#include "messages/timed_command.hpp"

namespace tactus {
namespace {

// It holds all that one step may emit, with the headers.
constexpr std::size_t max_backlog_bytes = std::size_t{5} << 20U;
constexpr std::size_t long_backlog_bytes = std::size_t{64} << 10U;

}  // namespace

Seat::Seat(ShardContext& context, const Admission& admission)
    : context_{&context},
      connection_{context, admission, *this},
      inputs_{context.settings.input_format, context.settings.options.tick_rate},
      outgoing_{admission.session.first_offset()},
      incoming_{admission.session.first_offset()},
      visit_{std::make_unique<VisitLog>(context, connection_, *admission.claims)},
      ticket_{admission.ticket},
      features_{admission.session.features} {}

void Seat::move_to(ShardContext* context) {
  if (context_ != nullptr) context_->tickets.forget(ticket_);
  context_ = context;
  connection_.move_to(context);
  if (context == nullptr) return;
  visit_->move_to(*context);
  if (feed_) feed_->move_to(context->counters);
  if (seated_) context->tickets.hold(ticket_, *this);
}

void Seat::prefetch() const noexcept {
  connection_.sent().prefetch();
  if (feed_) feed_->prefetch_self();
}

std::optional<Drop> Seat::receive(const Datagram& datagram) {
  if (frozen_) return std::nullopt;
  prefetch();  // it arrives while the cipher works
  DatagramBuffer plain;
  auto opened = connection_.open(datagram, plain);
  if (const auto* drop = std::get_if<Drop>(&opened)) return *drop;

  prefetch_feed();
  for (const auto packet : connection_.sent().just_acked()) outgoing_.on_acked(packet);
  if (feed_) feed_->on_acknowledgements(connection_.sent());
  if (!read(std::get<Incoming>(opened), datagram)) return Drop::malformed;
  return std::nullopt;
}

std::optional<Drop> Seat::resume(const Admission& admission, const Datagram& datagram) {
  const bool follows_room = awaits_client();
  if (!connection_.renew(admission)) return Drop::replayed;

  if (!held_) follows_room ? visit_->followed(tick_) : visit_->resumed(tick_);
  return receive(datagram);
}

bool Seat::read(Incoming& packet, const Datagram& datagram) {
  auto& in = packet.body;
  auto& inputs = context_->scratch_inputs;
  inputs.with_drawn_ticks = features_.has(Feature::drawn_ticks);
  const auto read_inputs = [&] { context_->settings.input_format.read(in, tick_, inputs_.known_presses(), inputs); };
  const auto read_fragments = [&] {
    if (incoming_.read(in)) connection_.owe_ack();
  };
  auto body = read_client_packet(in, tick_, read_inputs, read_fragments, features_);
  if (!in.ok()) return false;

  body.has_seating &= seated_;
  connection_.accept(packet, body, datagram, tick_);
  if (packet.newest && connection_.sent().has_room() && std::exchange(held_, false)) visit_->resumed(tick_);
  if (body.has_inputs && connection_.take_input(packet.number, inputs.stamp, datagram.arrival))
    inputs_.add(inputs, tick_);
  if (body.commands_sent) {
    commands_announced_ = std::max(commands_announced_, expand(*body.commands_sent, 16, commands_.given()));
  }
  if (body.checksum && feed_) feed_->on_checksum(*body.checksum);
  if (body.leaving) {
    client_left_ = true;
    fail(Reason::left);
  }
  return true;
}

void Seat::enter(std::string_view room, std::int64_t tick, Replication& replication) {
  tick_ = tick;
  replication_ = &replication;
  commands_.set_rate(replication.command_bytes_per_second(), context_->settings.options.tick_rate);
  visit_->enter(room, tick);
}

void Seat::read_messages(PlayerId player, InputFrame& frame, StepTerms terms) {
  tick_ = frame.tick;
  if (held_) return;
  commands_.release(player, frame, terms.backlogged);
  for (std::size_t taken = 0; taken < CommandLimiter::max_per_step && failure_ != Reason::protocol_error; ++taken) {
    const auto message = incoming_.peek();
    if (!message || (!terms.paused && is_early(*message))) break;
    if (!read_message(*incoming_.next(), player, frame, terms.chat)) fail(Reason::protocol_error);
  }
}

// It waits in the stream, which takes no memory. The last commands of a player who is going wait for nothing.
bool Seat::is_early(const Message& message) const noexcept {
  if (message.type != MessageType::timed_command || failure_ != Reason::none) return false;
  const auto command = read_timed_command(message.body, tick_);
  return command && (inputs_.is_early(command->tick, tick_) || inputs_.presses_until(command->presses) > 0);
}

void Seat::take_input(PlayerId player, InputFrame& frame, StepTerms terms) {
  auto& input = frame.inputs.emplace_back();
  input.player = player;
  const auto [drawn, stale] = inputs_.take(input, frame.tick, terms.paused, presses_before_next_command());
  if (!drawn.empty() && context_->settings.room_features.has(Feature::drawn_ticks))
    frame.drawn.push_back({player, drawn});
  if (stale) report_stale_presses(*stale);
}

// Until that command can be read, any press may have come after it.
int Seat::presses_before_next_command() const noexcept {
  if (commands_.given() >= commands_announced_ || !may_go_on()) return any_number_of_presses;
  const auto message = commands_.is_holding_any() ? std::nullopt : incoming_.peek();
  const auto command =
      message && message->type == MessageType::timed_command ? read_timed_command(message->body, tick_) : std::nullopt;
  return command ? inputs_.presses_until(command->presses) : 0;
}

void Seat::report_stale_presses(const InputQueue::PressCounts& stale) {
  check_backlog();
  for (std::uint8_t button = 0; button < max_buttons; ++button) {
    const auto count = stale[button];
    context_->counters.stale_presses += count;
    if (count > 0 && is_fed() && features_.has(Feature::timed_commands))
      write_stale_presses(outgoing_, {button, count});
  }
}

bool Seat::read_message(const Message& message, PlayerId player, InputFrame& frame, ChatInbox* chat) {
  const auto offer = [&](std::string_view data) {
    return player != spectators && data.size() <= max_message_bytes && commands_.offer({player, data}, frame);
  };
  switch (message.type) {
    case MessageType::command: return offer(as_text(message.body));
    case MessageType::timed_command: {
      const auto command = read_timed_command(message.body, tick_);
      return command && features_.has(Feature::timed_commands) && offer(command->data);
    }
    case MessageType::report: {
      const auto report = decode_report(message.body);
      if (report) visit_->report(*report, tick_);
      if (report && report->long_history && feed_) feed_->on_long_history();
      return report.has_value();
    }
    case MessageType::chat:
      // It may have been sent before the room moved to this server, which has no chat, or before a recovery.
      if (chat == nullptr || !seated()) return features_.has(Feature::chat);
      return features_.has(Feature::chat) &&
             chat->offer(player, message.body, context_->time.now(), context_->counters);
    case MessageType::heir_reached: has_reached_heir_ = true; return can_move();
    default: return feed_ && feed_->on_message(message);
  }
}

// As with an event, a backlog counts against the client only when more must be added to it.
void Seat::after_step() {
  if (!is_fed()) return;
  const auto backlog = outgoing_.backlog_bytes();
  feed_->after_step(outgoing_);
  if (outgoing_.backlog_bytes() > backlog && backlog > max_backlog_bytes) fail(Reason::too_slow);
}

void Seat::send_seating(Seating seating, PlayerId player, std::int64_t commands_had) {
  seating.commands_had = commands_had;
  seating.player = player;
  seating.has_chat = context_->settings.has_chat() && player != spectators && features_.has(Feature::chat);
  outgoing_.push(MessageType::seating, {encode(seating)});
  take_place(player);
  visit_->joined(player, tick_);
}

void Seat::take_place(PlayerId player) {
  seated_ = true;
  is_spectator_ = player == spectators;
  feed_ = replication_->open_feed(player, visit_->name(), features_);
  context_->tickets.hold(ticket_, *this);
  if (context_->settings.options.one_seat_per_player && !is_spectator_)
    context_->placement.tell({.kind = PlacementEvent::Kind::seated, .ticket = ticket_});
}

void Seat::send_event(std::int64_t tick, std::string_view data, Delivery delivery) {
  if (delivery == Delivery::unreliable && (held_ || (is_fed() && feed_->take_unreliable_event(tick, data)))) return;
  check_backlog();
  if (is_fed() && feed_->needs_events()) write_event(outgoing_, {tick, data});
}

void Seat::send_chat(const ChatMessage& message) {
  if (is_fed() && features_.has(Feature::chat) && outgoing_.backlog_bytes() < long_backlog_bytes / 2)
    write_chat(outgoing_, message);
}

void Seat::keep_waiting(TimePoint now) {
  if (connection_.has_timed_out(now)) fail(Reason::timed_out);
  connection_.owe_ack();
  connection_.send_messages(outgoing_, now);
}

void Seat::after_publish() {
  if (const auto reason = is_fed() ? feed_->after_publish(outgoing_) : Reason::none; reason != Reason::none)
    fail(reason);
}

void Seat::send(const Broadcast& broadcast, TimePoint now) {
  if (held_ && feed_ && broadcast.has_new_state()) feed_->skip_state(ClientFeed::Skip::silent);
  if (held_ || client_left_) return;
  if (connection_.has_timed_out(now)) fail(Reason::timed_out);
  if (commands_confirmed_ != commands_.given()) {
    commands_confirmed_ = commands_.given();
    write_confirmation(outgoing_, commands_confirmed_);
    check_backlog();
  }
  if (const bool congested = connection_.is_congested();
      std::exchange(congested_, congested) != congested && is_fed() && features_.has(Feature::one_way_delay)) {
    write_congestion(outgoing_, congested_);
    check_backlog();
  }
  if (const auto deadline = context_->drain_deadline; seated_ && std::exchange(told_deadline_, deadline) != deadline) {
    write_closing(outgoing_, std::max(*deadline - now, Duration{}));
  }
  connection_.send(broadcast, outgoing_, feed_.get(), now);
}

void Seat::hold() {
  visit_->away(tick_);
  failure_ = Reason::none;
  held_ = true;
}

void Seat::dismiss(const Goodbye& goodbye) {
  context_->tickets.make_void(ticket_, goodbye.reason, context_->time.now());
  // A client that is still on its way from another server can yet be given its last events.
  if (awaits_client() && !held_) context_->tickets.hold(ticket_, *this);
  context_->placement.tell({.kind = PlacementEvent::Kind::left, .ticket = ticket_, .reason = goodbye.reason});
  visit_->ended(goodbye, held_, tick_);
  fail(goodbye.reason);
  if (feed_) feed_->flush(outgoing_);
}

void Seat::send_goodbye(const Goodbye& goodbye) { outgoing_.push(MessageType::goodbye, {encode(goodbye)}); }

void Seat::send_messages(TimePoint now) {
  if (has_undelivered()) connection_.send_messages(outgoing_, now);
}

// A player who is there to feel it counts early. An outage or a spectator holds up nobody until a drop is near.
bool Seat::is_backlogged() const noexcept {
  const bool is_playing = !is_spectator_ && !held_ && connection_.is_answering();
  return outgoing_.backlog_bytes() > (is_playing ? long_backlog_bytes : max_backlog_bytes / 2);
}

PlayerStatus Seat::take_status(TimePoint now) {
  using enum PlayerStatus::State;
  auto status = visit_->take_status(tick_, now);
  status.state = held_                         ? away
                 : !seated_                    ? joining
                 : !connection_.is_answering() ? silent
                 : congested_                  ? congested
                                               : playing;
  return status;
}

void Seat::check_backlog() noexcept {
  if (outgoing_.backlog_bytes() > max_backlog_bytes) fail(Reason::too_slow);
}

void Seat::fail(Reason reason) noexcept {
  if (may_go_on()) failure_ = reason;
}

}  // namespace tactus
