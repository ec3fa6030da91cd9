#include <tactus/client.hpp>

#include "joiner.hpp"
#include "session.hpp"
#include "transport.hpp"

namespace tactus {
namespace {

constexpr int max_datagrams_per_poll = 4096;
// A longer gap between polls is the client's own pause, and no fault of the server's.
constexpr Duration max_counted_gap = std::chrono::seconds{1};

}  // namespace

// Passes datagrams and the time between the transport and the handshake, then the session.
struct Client::State {
  State(const ClientOptions& given, std::unique_ptr<Transport> way)
      : options{given}, transport{std::move(way)}, joiner{given, transport->entropy()}, last_poll{transport->now()} {
    if (auto fault = transport->fault(); !fault.empty()) ending = {Reason::unreachable, std::move(fault)};
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { close({Reason::left}); }

  [[nodiscard]] bool closed() const noexcept { return ending.reason != Reason::none; }

  [[nodiscard]] Follower* follower() noexcept { return session ? session->follower() : nullptr; }

  // Returns the time after the last datagram was read.
  TimePoint poll() {
    if (closed()) return transport->now();
    const bool heard = receive();
    const auto now = transport->now();
    const auto gap = std::min(now - std::exchange(last_poll, now), max_counted_gap);
    waited = heard ? Duration{} : waited + gap;

    if (!session) {
      if (const auto hello = joiner.update(now)) send(*hello);
      follow_handshake();
    }
    if (session) session->simulate(gap);
    if (session && session->ending()) close(*session->ending());
    if (session && waited > options.timeout) close({Reason::timed_out});
    if (!session && waited > options.connect_timeout) close({Reason::unreachable});
    if (session && !closed()) session->update(now, controls, send);
    return now;
  }

  // Whether anything authentic came.
  bool receive() {
    bool heard = false;
    for (int count = 0; count < max_datagrams_per_poll; ++count) {
      const auto datagram = transport->receive();
      if (!datagram) break;
      stats.bytes_received += datagram->bytes.size();
      const bool used = session ? session->receive(datagram->bytes, datagram->arrival)
                                : joiner.receive(datagram->bytes, datagram->arrival);
      if (!used) ++stats.datagrams_dropped;
      if (!session) follow_handshake();
      heard = heard || (used && session);
    }
    return heard;
  }

  void follow_handshake() {
    if (!joiner.outcome()) return;
    if (const auto* refusal = std::get_if<Ending>(&*joiner.outcome())) return close(*refusal);
    session.emplace(std::get<SessionSetup>(*joiner.outcome()), options.games);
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
  Joiner joiner;
  std::optional<Session> session;
  Controls controls;
  ClientStats stats;
  Ending ending;
  TimePoint last_poll;
  Duration waited{};

  Seating no_seating;
  View empty_view{no_seating};
};

Client make_client(const ClientOptions& options, std::unique_ptr<Transport> transport) {
  return Client{std::make_unique<Client::State>(options, std::move(transport))};
}

Client::Client(std::unique_ptr<State> state) noexcept : state_{std::move(state)} {}
Client::Client(const ClientOptions& options) : Client{make_client(options, open_udp_transport(options.server))} {
  poll();
}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

void Client::set_input(const Input& input) noexcept {
  auto& controls = state_->controls;
  const auto pressed = input.buttons & ~controls.input.buttons;
  for (std::size_t button = 0; button < max_buttons; ++button) {
    if (pressed[button]) ++controls.presses[button];
  }
  controls.input = input;
}

SendResult Client::send_command(std::string_view data) {
  if (data.size() > max_message_bytes) return SendResult::too_large;
  return state() == ClientState::playing ? state_->session->send_command(data) : SendResult::not_playing;
}

const Frame& Client::frame(TimePoint present_time) {
  auto& state = *state_;
  const auto now = state.poll();
  const auto* frame = state.session ? state.session->frame(now, present_time, state.closed()) : nullptr;
  return frame != nullptr ? *frame : state.empty_view.frame(now, present_time, false);
}

void Client::poll() { state_->poll(); }

void Client::leave() noexcept { state_->close({Reason::left}); }

ClientState Client::state() const noexcept {
  if (state_->closed()) return ClientState::closed;
  return state_->session && state_->session->playing() ? ClientState::playing : ClientState::connecting;
}

const Match* Client::match() const noexcept { return state_->session ? state_->session->match() : nullptr; }

const Ending& Client::ending() const noexcept { return state_->ending; }

ClientStats Client::stats() const noexcept {
  auto stats = state_->stats;
  if (state_->session) state_->session->fill(stats);
  return stats;
}

double Client::join_progress() const noexcept {
  if (state_->session && state_->session->playing()) return 1;
  return state_->follower() != nullptr ? std::min(state_->follower()->join_progress(), 0.99) : 0;
}

const Game* Client::simulated_game() const noexcept {
  const auto* simulation = state_->follower() != nullptr ? state_->follower()->simulation() : nullptr;
  return simulation != nullptr ? &simulation->game() : nullptr;
}

std::optional<Divergence> Client::divergence() const {
  return state_->follower() != nullptr ? state_->follower()->divergence() : std::nullopt;
}

std::optional<std::int64_t> corrupt_simulation(Client& client) {
  if (client.simulated_game() == nullptr) return std::nullopt;
  return client.state_->follower()->corrupt();
}

}  // namespace tactus
