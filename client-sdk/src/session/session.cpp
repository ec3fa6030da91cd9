#include "session/session.hpp"

#include "messages/chat.hpp"
#include "messages/closing.hpp"
#include "messages/congestion.hpp"
#include "messages/event.hpp"
#include "messages/goodbye.hpp"
#include "messages/timed_command.hpp"
#include "packets/client_packet.hpp"
#include "packets/server_packet.hpp"
#include "session/choose_scene_source.hpp"
#include "session/client_limits.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// Until it is seated, a client has no inputs to send, and sends empty packets to ask.
constexpr Duration knock_interval = 50ms;

// With this, an honest client stays inside the server's packet budget.
constexpr int max_datagrams_per_update = 4;
// Nobody acknowledges a leave. If all are lost, the server times the player out.
constexpr int leave_repeats = 3;
// How far past a round trip a command is stamped, at most.
constexpr Duration max_command_wait = 500ms;
// Presses wait for the commands before them. So while those are this small, every packet repeats them as it does the
// input.
constexpr std::size_t max_repeated_command_bytes = 128;
// Chat shares the stream with commands, and must not hold them up.
constexpr std::size_t max_backlog_for_chat_bytes = 8192;

}  // namespace

Session::Seated::Seated(Seating given, const ClientOptions& options, Features features, double reachable_slot,
                        TimePoint now)
    : seating{std::move(given)},
      match{match_of(seating)},
      inputs{seating.schema, seating.tick_rate, features.has(Feature::drawn_ticks), reachable_slot, now},
      view{seating, options} {}

Session::Session(const SessionSetup& setup, const ClientOptions& options, WorkClock clock)
    : options_{&options},
      clock_{std::move(clock)},
      features_{setup.features},
      connection_{setup},
      outgoing_{setup.first_offset()},
      incoming_{setup.first_offset()} {}

template <class Work>
void Session::guard(Work work) {
  try {
    work();
  } catch (const std::exception& error) {
    ending_ = Ending{Reason::desynced, error.what()};
  } catch (...) {
    ending_ = Ending{Reason::desynced, "the game threw"};
  }
}

void Session::renew(const SessionSetup& setup) {
  connection_ = Connection{setup};
  loss_up_ = loss_down_ = {};
}

bool Session::receive(Bytes datagram, TimePoint arrival) {
  DatagramBuffer plain;
  auto opened = connection_.open(datagram, plain, arrival);
  auto* packet = std::get_if<Incoming>(&opened);
  if (packet == nullptr) return false;

  for (const auto acked : connection_.sent().just_acked()) {
    outgoing_.on_acked(acked);
    if (seated_) seated_->inputs.on_acked(acked);
  }
  bool used = false;
  guard([&] { used = read(*packet, arrival); });
  if (!used) return false;
  connection_.accept(packet->number, arrival);
  const auto delivery = connection_.sent().delivery();
  loss_up_.follow(arrival, delivery.covered, delivery.covered - delivery.acked);
  loss_down_.follow(arrival, connection_.received().newest(), connection_.received().missing());

  while (!ending_) {
    const auto message = incoming_.next();
    if (!message) break;
    guard([&] {
      if (!read_message(*message, arrival)) ending_ = Ending{Reason::protocol_error};
    });
  }
  return true;
}

bool Session::read(Incoming& packet, TimePoint arrival) {
  auto& in = packet.body;
  const auto body = read_server_packet(in, tick_, [&] { owed_ack_ |= incoming_.read(in); });
  if (!in.ok() || (body.has_state && source() == nullptr)) return false;

  if (body.challenge) echo_ = body.challenge;
  if (body.refusal == Reason::moved) return read_redirect(in);
  if (body.refusal != Reason::none) ending_ = Ending{body.refusal};
  if (body.time) read_header(*body.time, packet);
  // A state is sent as its step ends. Anything else may acknowledge what has come since.
  if (seated_)
    seated_->inputs.on_datagram(connection_.sent().just_named(), body.has_state ? body.time->tick : tick_ + 1);
  if (body.has_piece) {
    const auto piece = read_piece(in);
    return in.ok() && source() != nullptr && source()->read_piece(piece);
  }
  if (!body.has_state) return true;

  const auto arrived = source()->read_state(in, {body.time->tick, skipped_.total(), body.time->late, arrival});
  if (arrived) seated_->view.note_arrival(*arrived);
  return in.ok();
}

// The heir knows nothing of this server's drain, and the time that the move takes says nothing of its speed.
bool Session::read_redirect(BitReader& in) {
  redirect_ = read_key_and_address<Redirect>(in);
  closing_time_.reset();
  is_congested_down_ = false;
  if (seated_) seated_->view.note_pause();
  return redirect_.has_value();
}

void Session::simulate(Duration elapsed) {
  if (source() == nullptr || (ending_ && ending_->reason == Reason::desynced)) return;
  guard([&] {
    if (!source()->advance(elapsed, ending_.has_value()) && !ending_) ending_ = Ending{Reason::too_slow};
  });
}

// Every figure only grows, so a packet that was overtaken changes none.
void Session::read_header(const TickHeader& header, const Incoming& packet) {
  // Time that a game forgives comes with a new tick.
  if (seated_ && header.tick == tick_ && header.skipped && header.skipped->paused > skipped_.paused)
    seated_->view.note_pause();
  tick_ = std::max(tick_, header.tick);
  if (header.skipped) {
    skipped_ = {std::max(skipped_.lost, header.skipped->lost), std::max(skipped_.paused, header.skipped->paused)};
  }
  if (seated_ && packet.newest && header.input_margin) {
    const auto margin = static_cast<double>(*header.input_margin) / margin_units_per_tick;
    if (const auto delay = seated_->inputs.on_margin(connection_.sent().newest_acked(), margin, skipped_.total()))
      connection_.note_one_way(*delay);
  }
}

bool Session::read_message(const Message& message, TimePoint arrival) {
  switch (message.type) {
    case MessageType::seating: return read_seating(message.body, arrival);
    case MessageType::confirmation: return commands_.confirm(message.body);
    case MessageType::congestion: {
      const auto congested = read_congestion(message.body);
      is_congested_down_ = congested.value_or(false);
      if (seated_) seated_->view.note_congestion(is_congested_down_, arrival);
      return congested.has_value();
    }
    case MessageType::stale_presses: {
      const auto presses = read_stale_presses(message.body);
      if (!presses || source() == nullptr) return false;
      stale_presses_ += presses->count;
      source()->note_stale_presses(*presses);
      return true;
    }
    case MessageType::goodbye: {
      auto goodbye = decode_goodbye(message.body);
      if (goodbye) ending_ = Ending{goodbye->reason, std::move(goodbye->text)};
      return goodbye.has_value();
    }
    case MessageType::closing: {
      const auto time_left = read_closing(message.body);
      if (time_left) closing_time_ = arrival + *time_left;
      return time_left.has_value();
    }
    case MessageType::heir: {
      BitReader in{message.body};
      heir_notice_ = read_key_and_address<HeirNotice>(in);
      return heir_notice_.has_value();
    }
    case MessageType::chat: {
      ChatMessage chat;
      if (!seated_ || !read_chat(message.body, chat)) return false;
      seated_->view.chat().add(std::move(chat));
      return true;
    }
    case MessageType::event: {
      const auto event = read_event(message.body, tick_);
      if (!event || source() == nullptr) return false;
      source()->note_event(event->tick);
      if (!seated_->view.events().add(event->tick, event->data)) ending_ = Ending{Reason::too_slow};
      return true;
    }
    default: return source() != nullptr && source()->read_message(message, outgoing_);
  }
}

bool Session::read_seating(Bytes body, TimePoint arrival) {
  auto seating = decode_seating(body);
  if (!seating || seated_ || !seating->features.without(features_).empty()) return false;
  tick_ = std::max(tick_, seating->tick);
  skipped_at_join_ = skipped_;

  const auto reachable_slot =
      static_cast<double>(tick_ + skipped_.total()) + to_seconds(round_trip()) * seating->tick_rate.hertz();
  seated_.emplace(std::move(*seating), *options_, features_, reachable_slot, arrival);

  seated_->source = choose_scene_source(seated_->seating, *options_, features_, seated_->view.events(), clock_);
  if (source() == nullptr)
    ending_ = Ending{Reason::wrong_game, "its schema differs, though its name and version do not"};
  return true;
}

SendResult Session::send_command(std::string_view data, TimePoint now, const Controls& controls) {
  if (source() == nullptr || is_spectator()) return SendResult::not_playing;
  if (!commands_.has_room_for(data)) return SendResult::queue_full;
  commands_.add(data);
  const auto inputs = seated_->inputs.forecast(now, skipped_.total(), controls);
  const TimedCommand command{tick_for_command(inputs), total_of(inputs.current.presses), data};
  if (seated_->commands.admits(data)) source()->note_command(command);  // or else the server will drop it
  if (features_.has(Feature::timed_commands)) {
    write_timed_command(outgoing_, command);
  } else {
    outgoing_.push(MessageType::command, {as_bytes(data)});
  }
  return SendResult::queued;
}

SendResult Session::send_chat(const ChatMessage& message) {
  if (!seated_) return SendResult::not_playing;
  if (!seated_->seating.has_chat) return SendResult::not_offered;
  if (outgoing_.backlog_bytes() > max_backlog_for_chat_bytes) return SendResult::queue_full;
  write_chat(outgoing_, message);
  return SendResult::queued;
}

// One that is not predicted waits for no tick. If the server is silent because it has stalled, the tick that the input
// would reach is never the right one.
std::int64_t Session::tick_for_command(const InputForecast& inputs) const noexcept {
  if (!source()->predicts_commands()) return tick_;
  return std::min(inputs.next_tick(), tick_ + 1 + seated_->seating.tick_rate.slots_in(round_trip() + max_command_wait));
}

void Session::update(TimePoint now, Controls& controls, const Send& send) {
  if (auto report = playing() ? reporter_.take(now, round_trip()) : std::nullopt) {
    report->long_history = !is_congested_down_ && source()->allow_for_round_trip(round_trip());
    outgoing_.push(MessageType::report, {encode(*report)});
  }

  const bool inputs_due = seated_ && seated_->inputs.is_due(now);
  const bool knock_due = !seated_ && (owed_ack_ || now >= next_knock_);
  // Once seated, a client sends every tick, and all else rides along.
  if (!inputs_due && !knock_due) return;
  if (!is_time_to_send(now)) return note_press(now, controls);
  next_knock_ = now + knock_interval;
  transmit(now, inputs_due ? &controls : nullptr, false, send);
  controls.peaks = {};
  for (int count = 1; count < max_datagrams_per_update && connection_.congestion().credit_bytes() > 0 &&
                      outgoing_.has_due(overdue(now));
       ++count) {
    transmit(now, nullptr, false, send);
  }
}

void Session::note_press(TimePoint now, const Controls& controls) {
  if (seated_) seated_->inputs.note_press(connection_.sent().next(), now, skipped_.total(), controls);
}

bool Session::is_time_to_send(TimePoint now) noexcept {
  const auto usual_rate = seated_ ? seated_->seating.tick_rate.hertz() : 1 / to_seconds(knock_interval);
  return connection_.congestion().may_send(last_datagram_bytes_, usual_rate, now);
}

void Session::send_leave(TimePoint now, const Send& send) {
  for (int count = 0; count < leave_repeats; ++count) transmit(now, nullptr, true, send);
}

void Session::transmit(TimePoint now, const Controls* controls, bool leaving, const Send& send) {
  if (!connection_.sent().has_room()) return;
  const auto packet = connection_.sent().next();
  DatagramBuffer buffer;
  auto out = connection_.begin(buffer, now);
  const ClientPacket body{
      .echo = std::exchange(echo_, std::nullopt),
      .leaving = leaving,
      .checksum = controls != nullptr && source() != nullptr ? source()->checksum() : std::nullopt,
      .has_inputs = controls != nullptr && !is_spectator(),
      .has_seating = seated_.has_value(),
      .clock_ms = static_cast<std::uint16_t>(now.time_since_epoch() / 1ms),
      .commands_sent = commands_.empty() ? std::nullopt : std::optional{static_cast<std::uint16_t>(commands_.sent())}};
  const bool repeats_all = leaving || (!commands_.empty() && outgoing_.backlog_bytes() <= max_repeated_command_bytes);
  const auto write_inputs = [&] { seated_->inputs.write(out, packet, now, skipped_.total(), *controls); };
  const auto write_fragments = [&] {
    outgoing_.write(out, packet, now, repeats_all ? TimePoint::max() : overdue(now), 0);
  };
  write_client_packet(out, body, write_inputs, write_fragments, features_);
  owed_ack_ = false;
  const auto datagram = connection_.seal(buffer, out, now);
  last_datagram_bytes_ = datagram.size();
  send(datagram);
}

TimePoint Session::overdue(TimePoint now) const noexcept {
  return now - connection_.sent().round_trip().resend_timeout();
}

Duration Session::round_trip() const noexcept {
  return connection_.sent().round_trip().smoothed().value_or(Duration{});
}

const Frame* Session::frame(TimePoint now, const Pace& pace, const Controls& controls, bool last) {
  if (source() == nullptr) return nullptr;
  auto& view = seated_->view;
  if (last && has_final_scene()) return &view.final_frame(*source());

  const auto inputs = seated_->inputs.forecast(now, skipped_.total(), controls);
  const FrameMoment moment{inputs, believed_present(pace.present, now), view.server_speed()};
  const auto& frame = view.latest_frame();
  guard([&] { view.frame(*source(), moment, last); });
  if (!playing()) return &frame;

  reporter_.add(frame, pace.dropped, *source());
  if (!ending_) guard([&] { view.predict(*source(), moment); });
  return &frame;
}

// The server has closed the room after a step, and some state of it has come.
bool Session::has_final_scene() const noexcept {
  const bool room_closed =
      ending_ && (ending_->reason == Reason::match_over || ending_->reason == Reason::server_stopped);
  return room_closed && source()->newest_tick() > 0;
}

void Session::fill(ClientStats& stats) const noexcept {
  stats.round_trip = round_trip();
  stats.loss_up = loss_up_.loss();
  stats.loss_down = loss_down_.loss();
  stats.jitter = connection_.sent().round_trip().jitter();
  stats.congested = is_congested_down_ || connection_.congestion().is_congested();
  stats.stale_presses = stale_presses_;
  stats.commands_confirmed = commands_.confirmed();
  stats.commands_sent = commands_.sent();
  if (!seated_) return;
  if (source() != nullptr) source()->fill(stats);
  const auto span_of = [&](std::int64_t slots) {
    return seated_->seating.tick_rate.span_of(std::min<std::int64_t>(slots, UINT32_MAX));
  };
  stats.server_lost = span_of(skipped_.lost - skipped_at_join_.lost);
  stats.server_paused = span_of(skipped_.paused - skipped_at_join_.paused);
}

}  // namespace tactus
