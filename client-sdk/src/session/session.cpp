#include "session/session.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// Until it is seated, a client has no inputs to send, and sends empty packets to ask.
constexpr Duration knock_interval = 50ms;

// With these, an honest client stays inside the server's packet budget and its buffer for unread messages.
constexpr int max_datagrams_per_update = 4;
constexpr std::size_t max_unconfirmed_commands = 1024;
constexpr std::size_t max_unconfirmed_bytes = std::size_t{256} << 10U;
// Nobody acknowledges a leave. If all are lost, the server times the player out.
constexpr int leave_repeats = 3;
// A call runs four times the ticks that passed since the one before, within these bounds. So a client that is behind
// gains on the server, and no call takes long. The last call runs what is left, for the sake of its events.
constexpr std::int64_t min_steps_per_call = 8;
constexpr std::int64_t max_steps_per_call = 128;
constexpr int max_last_steps = 8192;
// A present time further than this from the call is not believed.
constexpr Duration max_present_distance = 250ms;

// The function is empty if there is none.
const Predictor::Predict& find_predictor(const ClientOptions& options, const Seating& seating) noexcept {
  const auto found = std::ranges::find_if(
      options.games, [&](const GameType& game) { return game.predict && is_game_of(game, seating); });
  return found == options.games.end() ? options.predict : found->predict;
}

}  // namespace

Session::Seated::Seated(Seating given, const ClientOptions& options, double reachable_slot, TimePoint now)
    : seating{std::move(given)},
      match{match_of(seating)},
      inputs{seating.schema, seating.tick_rate, reachable_slot, now},
      view{seating, {.max_extrapolation = options.max_extrapolation}} {}

Session::Session(const SessionSetup& setup, const ClientOptions& options)
    : options_{&options}, connection_{setup}, outbox_{setup.first_sequence}, inbox_{setup.first_sequence} {}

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

bool Session::receive(Bytes datagram, TimePoint arrival) {
  DatagramBuffer plain;
  auto opened = connection_.open(datagram, plain, arrival);
  auto* packet = std::get_if<Incoming>(&opened);
  if (packet == nullptr) return false;

  for (const auto acked : connection_.sent().just_acked()) {
    outbox_.on_acked(acked);
    if (seated_) seated_->inputs.on_acked(acked);
  }
  bool used = false;
  guard([&] { used = read(*packet, arrival); });
  if (!used) return false;
  connection_.accept(packet->number, arrival);

  while (!ending_) {
    const auto message = inbox_.next();
    if (!message) break;
    guard([&] {
      if (!read_message(*message, arrival)) ending_ = Ending{Reason::protocol_error};
    });
  }
  return true;
}

bool Session::read(Incoming& packet, TimePoint arrival) {
  auto& in = packet.body;
  if (in.flag()) in.bytes(echo_.emplace());
  std::optional<TickHeader> header;
  if (in.flag()) header = read_tick_header(in, tick_);
  owed_ack_ |= inbox_.read(in);
  const bool has_state = in.flag();
  if (has_state && !header) return read_refusal(in);
  if (!in.ok() || (has_state && !seated_)) return false;

  if (header) read_header(*header, packet);
  if (has_state) read_state(in, {header->tick, skipped_.total(), header->late, arrival});
  return in.ok();
}

bool Session::read_refusal(BitReader& in) {
  const auto reason = static_cast<Reason>(in.bits(16));
  if (reason != Reason::none) ending_ = Ending{reason};
  return reason != Reason::none;
}

void Session::read_state(BitReader& in, const JitterBuffer::Snapshot& timing) {
  if (seated_->match.mode == Mode::snapshot) return skips_records_ ? void() : seated_->view.read_snapshot(in, timing);
  if (follower() == nullptr) return;
  follower()->read_frames(in);
  const auto* simulation = follower()->simulation();
  if (simulation == nullptr) return;
  // Frames that wait behind a gap have not arrived yet, and say nothing of the network's timing.
  const auto whole = std::min(timing.tick, follower()->newest_tick());
  if (!seated_->view.has_begun() && whole < simulation->tick()) return;
  seated_->view.note_arrival({whole, timing.skipped, timing.late, timing.arrival, whole == timing.tick});
}

void Session::simulate(Duration elapsed) {
  if (follower() == nullptr || (ending_ && ending_->reason == Reason::desynced)) return;
  const auto steps =
      std::clamp(4 * seated_->seating.tick_rate.slots_in(elapsed), min_steps_per_call, max_steps_per_call);
  guard([&] {
    follower()->advance(ending_ ? max_last_steps : static_cast<int>(steps));
    if (!ending_ && follower()->is_overwhelmed()) ending_ = Ending{Reason::too_slow};
  });
}

// Every figure only grows, so a packet that was overtaken changes none.
void Session::read_header(const TickHeader& header, const Incoming& packet) {
  tick_ = std::max(tick_, header.tick);
  if (header.skipped) {
    skipped_ = {std::max(skipped_.lost, header.skipped->lost), std::max(skipped_.paused, header.skipped->paused)};
  }
  if (seated_ && packet.newest && header.input_margin) {
    seated_->inputs.on_margin(connection_.sent().newest_acked(),
                              static_cast<double>(*header.input_margin) / margin_units_per_tick, skipped_.total());
  }
}

bool Session::read_message(const Message& message, TimePoint arrival) {
  switch (message.type) {
    case MessageType::seating: return read_seating(message.body, arrival);
    case MessageType::confirmation: return read_confirmation(message.body);
    case MessageType::goodbye: {
      auto goodbye = decode_goodbye(message.body);
      if (goodbye) ending_ = Ending{goodbye->reason, std::move(goodbye->text)};
      return goodbye.has_value();
    }
    case MessageType::closing: {
      BitReader in{message.body};
      closing_time_ = arrival + std::chrono::milliseconds{in.bits(32)};
      return in.ok();
    }
    case MessageType::event: {
      BitReader in{message.body};
      const auto tick = read_counter(in, tick_);
      if (!in.ok() || !seated_) return false;
      if (follower() != nullptr) follower()->note_event(tick);
      if (!seated_->view.add_event(tick, as_text(in.rest()))) ending_ = Ending{Reason::too_slow};
      return true;
    }
    default: return follower() != nullptr && follower()->read_message(message, outbox_);
  }
}

bool Session::read_seating(Bytes body, TimePoint arrival) {
  auto seating = decode_seating(body);
  if (!seating || seated_) return false;
  tick_ = std::max(tick_, seating->tick);
  skipped_at_join_ = skipped_;

  const auto reachable_slot =
      static_cast<double>(tick_ + skipped_.total()) + to_seconds(round_trip()) * seating->tick_rate.hertz();
  seated_.emplace(std::move(*seating), *options_, reachable_slot, arrival);

  if (seated_->match.mode == Mode::snapshot) {
    const auto& predict = find_predictor(*options_, seated_->seating);
    if (predict && !is_spectator()) seated_->predictor.emplace(predict, seated_->seating, options_->correction_time);
  } else if (const auto* game = find_simulator(options_->games, seated_->seating)) {
    seated_->follower.emplace(*game, seated_->seating, seated_->view);
  } else {
    ending_ = Ending{Reason::wrong_game, "its schema differs, though its name and version do not"};
  }
  return true;
}

bool Session::read_confirmation(Bytes body) {
  BitReader in{body};
  const auto confirmed = read_counter(in, commands_confirmed_);
  for (; commands_confirmed_ < confirmed && !unconfirmed_sizes_.empty(); ++commands_confirmed_) {
    unconfirmed_bytes_ -= unconfirmed_sizes_.front();
    unconfirmed_sizes_.pop_front();
  }
  return in.ok() && commands_confirmed_ == confirmed;
}

SendResult Session::send_command(std::string_view data) {
  if (is_spectator()) return SendResult::not_playing;
  if (unconfirmed_sizes_.size() == max_unconfirmed_commands ||
      unconfirmed_bytes_ + data.size() > max_unconfirmed_bytes) {
    return SendResult::queue_full;
  }
  outbox_.push(MessageType::command, {as_bytes(data)});
  unconfirmed_sizes_.push_back(data.size());
  unconfirmed_bytes_ += data.size();
  return SendResult::queued;
}

void Session::update(TimePoint now, const Controls& controls, const Send& send) {
  if (const auto report = playing() ? tally_.take(now, round_trip()) : std::nullopt) {
    outbox_.push(MessageType::report, {encode(*report)});
  }

  const bool inputs_due = seated_ && seated_->inputs.is_due(now);
  const bool knock_due = !seated_ && (owed_ack_ || now >= next_knock_);
  // Once seated, a client sends every tick, and all else rides along.
  if (!inputs_due && !knock_due) return;
  next_knock_ = now + knock_interval;
  transmit(now, inputs_due ? &controls : nullptr, false, send);
  for (int count = 1; count < max_datagrams_per_update && outbox_.has_due(overdue(now)); ++count) {
    transmit(now, nullptr, false, send);
  }
}

void Session::send_leave(TimePoint now, const Send& send) {
  for (int count = 0; count < leave_repeats; ++count) transmit(now, nullptr, true, send);
}

void Session::transmit(TimePoint now, const Controls* controls, bool leaving, const Send& send) {
  if (!connection_.sent().has_room()) return;
  const auto packet = connection_.sent().next();
  DatagramBuffer buffer;
  auto out = connection_.begin(buffer, now);
  if (out.flag(echo_.has_value())) out.bytes(*std::exchange(echo_, std::nullopt));
  out.flag(leaving);
  const auto checksum = controls != nullptr && follower() != nullptr ? follower()->checksum() : std::nullopt;
  if (out.flag(checksum.has_value())) write_checksum(out, *checksum);
  if (out.flag(controls != nullptr && !is_spectator())) {
    seated_->inputs.write(out, packet, now, skipped_.total(), *controls);
  } else {
    out.flag(seated_.has_value());
  }
  outbox_.write(out, packet, now, leaving ? TimePoint::max() : overdue(now), 0);
  owed_ack_ = false;
  send(connection_.seal(buffer, out, now));
}

TimePoint Session::overdue(TimePoint now) const noexcept {
  return now - connection_.sent().round_trip().resend_timeout();
}

Duration Session::round_trip() const noexcept {
  return connection_.sent().round_trip().smoothed().value_or(Duration{});
}

const Frame* Session::frame(TimePoint now, const Pace& pace, const Controls& controls, bool last) {
  if (!seated_) return nullptr;
  const auto present = std::clamp(pace.present, now - max_present_distance, now + max_present_distance);
  const auto& frame = seated_->view.frame(now, present, last);
  if (!playing()) return &frame;
  tally_.add(frame, pace.dropped);
  if (auto& predictor = seated_->predictor) {
    const auto inputs = seated_->inputs.forecast(now, skipped_.total(), controls);
    if (!ending_) guard([&] { predictor->apply(seated_->view, frame, inputs, present); });
  }
  return &frame;
}

void Session::fill(ClientStats& stats) const noexcept {
  stats.round_trip = round_trip();
  stats.commands_confirmed = static_cast<std::uint64_t>(commands_confirmed_);
  stats.commands_sent = stats.commands_confirmed + unconfirmed_sizes_.size();
  if (!seated_) return;
  if (seated_->follower) seated_->follower->fill(stats);
  const auto span_of = [&](std::int64_t slots) {
    return seated_->seating.tick_rate.span_of(std::min<std::int64_t>(slots, UINT32_MAX));
  };
  stats.server_lost = span_of(skipped_.lost - skipped_at_join_.lost);
  stats.server_paused = span_of(skipped_.paused - skipped_at_join_.paused);
}

}  // namespace tactus
