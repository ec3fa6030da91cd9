#include <stdexcept>

#include <tactus/client.hpp>

#include "session/client_internals.hpp"
#include "session/resumer.hpp"
#include "session/session.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr int max_datagrams_per_poll = 4096;
// A longer gap between polls is the client's own pause, and no fault of the server's.
constexpr Duration max_counted_gap = 1s;
// As long as a server holds the input of a client that has gone silent.
constexpr Duration max_held_input = 250ms;

const ClientOptions& checked(const ClientOptions& options) {
  if (options.max_extrapolation < 0s || options.max_extrapolation > 1s) {
    throw std::invalid_argument{"max_extrapolation must be from 0 to 1 s"};
  }
  if (options.correction_time < 0s) throw std::invalid_argument{"correction_time must not be negative"};
  if (options.reconnect_time < 0s) throw std::invalid_argument{"reconnect_time must not be negative"};
  return options;
}

}  // namespace

// Passes datagrams and the time between the transport and the handshake, then the session.
// The network thread only listens and speaks. So the state, the frame, the game and the ending change in the caller's
// own calls alone.
struct Client::State {
  State(const ClientOptions& given, std::unique_ptr<Transport> way)
      : options{checked(given)}, transport{std::move(way)}, handshake{given, transport->entropy()} {
    if (auto fault = transport->fault(); !fault.empty()) ending = {Reason::unreachable, std::move(fault)};
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    network_thread.reset();
    close({Reason::left});
  }

  [[nodiscard]] bool closed() const noexcept { return ending.reason != Reason::none; }

  // Null before the seating.
  [[nodiscard]] SceneSource* source() const noexcept { return session ? session->source() : nullptr; }

  // False once there is nothing more to exchange.
  bool exchange_alone() {
    const ClientLock lock{mutex};
    const auto now = listen();
    controls.abandoned = now - std::max(last_call, last_input) > max_held_input;
    speak(now);
    return !closed() && !verdict();
  }

  // Returns the time after the last datagram was read.
  TimePoint poll() {
    const auto now = listen();
    const auto elapsed = std::min(now - std::exchange(last_call, now), max_counted_gap);
    controls.abandoned = false;
    if (session && !closed()) session->simulate(elapsed);
    playing = session && session->playing();
    reconnecting = resumer.has_value();
    if (const auto end = verdict()) close(*end);
    speak(now);
    return now;
  }

  TimePoint listen() {
    if (closed() || verdict()) return transport->now();
    const bool heard = receive();
    const auto now = transport->now();
    const auto gap = std::min(now - std::exchange(last_listened, now), max_counted_gap);
    waited = heard ? Duration{} : waited + gap;
    const auto& ticket = handshake.resume_ticket();
    if (waited > options.timeout && !resumer && ticket && session && session->match() != nullptr)
      resumer.emplace(*ticket, session->resume_sequence(), *transport);
    return now;
  }

  void speak(TimePoint now) {
    if (closed() || verdict()) return;
    if (const auto hello = resumer ? resumer->update(now) : handshake.update(now)) send(*hello);
    if (session && has_connection()) session->update(now, controls, send);
  }

  [[nodiscard]] bool has_connection() const noexcept {
    return resumer ? resumer->connection() != nullptr : session.has_value();
  }

  // Whether anything authentic came.
  bool receive() {
    bool heard = false;
    for (int count = 0; count < max_datagrams_per_poll; ++count) {
      const auto datagram = transport->receive();
      if (!datagram) break;
      stats.bytes_received += datagram->bytes.size();
      const bool is_packet = has_connection();
      const bool used = is_packet ? take_packet(*datagram) : take_handshake(*datagram);
      if (!used) ++stats.datagrams_dropped;
      // A cookie is good only from the address that it was given to.
      if (used && !is_packet) transport->keep_address(datagram->address);
      heard = heard || (used && (is_packet || (session && !resumer)));
    }
    return heard;
  }

  bool take_packet(const Transport::Received& datagram) {
    if (!session || !session->receive(datagram.bytes, datagram.arrival)) return false;
    if (resumer && !session->ending()) ++stats.resumes;
    resumer.reset();
    return true;
  }

  bool take_handshake(const Transport::Received& datagram) {
    if (resumer && session) {
      const bool used = resumer->receive(datagram.bytes, datagram.arrival);
      if (const auto* setup = resumer->connection()) session->renew(*setup);
      return used;
    }
    const bool used = handshake.receive(datagram.bytes, datagram.arrival);
    if (const auto& outcome = handshake.outcome()) {
      if (const auto* setup = std::get_if<SessionSetup>(&*outcome)) session.emplace(*setup, options);
    }
    return used;
  }

  // Why the client is to close, if it is.
  [[nodiscard]] std::optional<Ending> verdict() const {
    if (session && session->ending()) return session->ending();
    if (resumer && resumer->is_disowned()) return Ending{Reason::timed_out, "the server no longer knows the session"};
    if (session) {
      const auto patience = resumer ? options.reconnect_time : Duration{};
      return waited - options.timeout > patience ? std::optional{Ending{Reason::timed_out}} : std::nullopt;
    }
    if (handshake.outcome()) return std::get<Ending>(*handshake.outcome());
    return waited > options.connect_timeout ? std::optional{Ending{Reason::unreachable}} : std::nullopt;
  }

  // The last packets also acknowledge a goodbye from the server.
  void close(const Ending& why) {
    if (closed()) return;
    ending = why;
    if (session) session->send_leave(transport->now(), send);
  }

  ClientOptions options;
  std::unique_ptr<Transport> transport;
  Session::Send send = [this](Bytes datagram) {
    stats.bytes_sent += datagram.size();
    transport->send(datagram);
  };
  HandshakeClient handshake;
  std::optional<Session> session;
  std::optional<Resumer> resumer;
  Controls controls;
  ClientStats stats;
  bool playing = false;
  bool reconnecting = false;
  Ending ending;
  TimePoint last_call = transport->now();
  TimePoint last_input = last_call;
  TimePoint last_listened = last_call;
  Duration waited{};

  Seating no_seating;
  View empty_view{no_seating};

  ClientMutex mutex;
  std::optional<NetworkThread> network_thread;
};

// For the functions of client_internals.hpp.
struct ClientAccess {
  static Client make(const ClientOptions& options, std::unique_ptr<Transport> transport) {
    return Client{std::make_unique<Client::State>(options, std::move(transport))};
  }
  static auto& state_of(Client& client) noexcept { return *client.state_; }
};

Client make_client(const ClientOptions& options, std::unique_ptr<Transport> transport) {
  return ClientAccess::make(options, std::move(transport));
}

void skip_records(Client& client) {
  if (auto* source = ClientAccess::state_of(client).source()) source->skip_records();
}

void exchange_as_network_thread(Client& client) { ClientAccess::state_of(client).exchange_alone(); }

Client::Client(std::unique_ptr<State> state) noexcept : state_{std::move(state)} {}
Client::Client(const ClientOptions& options) : Client{make_client(options, open_udp_transport(options.server))} {
  poll();
  if (options.network_thread) state_->network_thread.emplace([&state = *state_] { return state.exchange_alone(); });
}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

void Client::set_input(const Input& input) noexcept {
  const ClientLock lock{state_->mutex};
  state_->controls.set(input);
  if (state_->options.network_thread) state_->last_input = state_->transport->now();
}

SendResult Client::send_command(std::string_view data) {
  const ClientLock lock{state_->mutex};
  if (data.size() > max_message_bytes) return SendResult::too_large;
  return state_->playing && !state_->closed() ? state_->session->send_command(data) : SendResult::not_playing;
}

const Frame& Client::frame(TimePoint present_time) { return frame(Pace{.present = present_time}); }

const Frame& Client::frame(const Pace& pace) {
  auto& state = *state_;
  const ClientLock lock{state.mutex};
  const auto now = state.poll();
  const auto* frame = state.session ? state.session->frame(now, pace, state.controls, state.closed()) : nullptr;
  if (frame == nullptr) return state.empty_view.latest_frame();
  state.controls.view_tick = frame->render_tick();
  return *frame;
}

void Client::poll() {
  const ClientLock lock{state_->mutex};
  state_->poll();
}

void Client::leave() noexcept {
  const ClientLock lock{state_->mutex};
  state_->close({Reason::left});
}

ClientState Client::state() const noexcept {
  const ClientLock lock{state_->mutex};
  if (state_->closed()) return ClientState::closed;
  if (!state_->playing) return ClientState::connecting;
  return state_->reconnecting ? ClientState::reconnecting : ClientState::playing;
}

const Match* Client::match() const noexcept {
  const ClientLock lock{state_->mutex};
  return state_->session ? state_->session->match() : nullptr;
}

const Ending& Client::ending() const noexcept { return state_->ending; }

std::optional<TimePoint> Client::closing_time() const noexcept {
  const ClientLock lock{state_->mutex};
  return state_->session ? state_->session->closing_time() : std::nullopt;
}

ClientStats Client::stats() const noexcept {
  const ClientLock lock{state_->mutex};
  auto stats = state_->stats;
  if (state_->session) state_->session->fill(stats);
  return stats;
}

double Client::join_progress() const noexcept {
  const ClientLock lock{state_->mutex};
  if (state_->playing) return 1;
  return state_->source() != nullptr ? std::min(state_->source()->join_progress(), 0.99) : 0;
}

const Game* Client::simulated_game() const noexcept {
  const ClientLock lock{state_->mutex};
  return state_->source() != nullptr ? state_->source()->game() : nullptr;
}

std::optional<Divergence> Client::divergence() const {
  const ClientLock lock{state_->mutex};
  return state_->source() != nullptr ? state_->source()->divergence() : std::nullopt;
}

std::optional<std::int64_t> corrupt_simulation(Client& client) {
  auto& state = ClientAccess::state_of(client);
  const ClientLock lock{state.mutex};
  return state.source() != nullptr ? state.source()->corrupt_simulation() : std::nullopt;
}

}  // namespace tactus
