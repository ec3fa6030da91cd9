#include "session/checked_options.hpp"
#include "session/client_backend.hpp"
#include "session/client_internals.hpp"
#include "session/heir_greeting.hpp"
#include "session/resumer.hpp"
#include "session/session_succession.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr int max_datagrams_per_poll = 4096;
// A longer gap between polls is the client's own pause, and no fault of the server's.
constexpr Duration max_counted_gap = 1s;
// As long as a server holds the input of a client that has gone silent.
constexpr Duration max_held_input = 250ms;
// A server that is silent for this much longer than it leaves between its packets may have crashed.
constexpr Duration silence_before_probe = 500ms;
// A hand-over that takes longer shows as a reconnection. By then the heir may be waiting for a client's word.
constexpr Duration usual_move_time = 500ms;
constexpr int max_redirected_joins = 4;

// Passes datagrams and the time between the transport and the handshake, then the session.
// The network thread only listens and speaks. So the state, the frame, the game and the ending change in the caller's
// own calls alone.
class NetworkClient final : public ClientBackend {
 public:
  NetworkClient(const ClientOptions& options, std::unique_ptr<Transport> transport)
      : options_{checked_options(options)},
        transport_{std::move(transport)},
        handshake_{options, transport_->entropy()} {
    if (auto fault = transport_->fault(); !fault.empty()) ending_ = {Reason::unreachable, std::move(fault)};
  }
  NetworkClient(const NetworkClient&) = delete;
  NetworkClient& operator=(const NetworkClient&) = delete;
  ~NetworkClient() override {
    network_thread_.reset();
    close({Reason::left});
  }

  void start_network_thread() {
    network_thread_.emplace([this] { return exchange_alone(); });
  }

  // False once there is nothing more to exchange.
  bool exchange_alone() {
    const ClientLock lock{mutex};
    const auto now = listen();
    controls_.abandoned = now - std::max(last_call_, last_input_) > max_held_input;
    speak(now);
    return !closed() && !verdict();
  }

  void set_input(const Input& input) noexcept override {
    controls_.set(input);
    if (options_.network_thread) last_input_ = transport_->now();
  }

  [[nodiscard]] SendResult send_command(std::string_view data) override {
    return sessions_->send_command(data, transport_->now(), controls_);
  }

  [[nodiscard]] SendResult send_chat(const ChatMessage& message) override {
    return sessions_->live().send_chat(message);
  }

  const Frame& frame(const Pace& pace) override {
    const auto now = exchange();
    const auto* frame = sessions_ ? sessions_->frame(now, pace, controls_, closed()) : nullptr;
    return frame != nullptr ? *frame : empty_view_.latest_frame();
  }

  void poll() override { exchange(); }
  void leave() noexcept override { close({Reason::left}); }

  [[nodiscard]] ClientState state() const noexcept override {
    if (closed()) return ClientState::closed;
    if (!playing_) return ClientState::connecting;
    return reconnecting_ ? ClientState::reconnecting : ClientState::playing;
  }

  [[nodiscard]] const Match* match() const noexcept override { return sessions_ ? sessions_->match() : nullptr; }
  [[nodiscard]] const Ending& ending() const noexcept override { return ending_; }
  [[nodiscard]] std::optional<TimePoint> closing_time() const noexcept override {
    return sessions_ ? sessions_->live().closing_time() : std::nullopt;
  }

  [[nodiscard]] ClientStats stats() const noexcept override {
    auto stats = stats_;
    if (sessions_) sessions_->fill(stats);
    return stats;
  }

  [[nodiscard]] double join_progress() const noexcept override {
    if (playing_) return 1;
    const auto* source = sessions_ ? sessions_->shown().source() : nullptr;
    return source != nullptr ? std::min(source->join_progress(), 0.99) : 0;
  }

  [[nodiscard]] SceneSource* source() noexcept override { return sessions_ ? sessions_->shown().source() : nullptr; }
  [[nodiscard]] View& view() noexcept override {
    auto* view = sessions_ ? sessions_->view() : nullptr;
    return view != nullptr ? *view : empty_view_;
  }

 private:
  [[nodiscard]] bool closed() const noexcept { return ending_.reason != Reason::none; }

  // Returns the time after the last datagram was read.
  TimePoint exchange() {
    const auto now = listen();
    const auto elapsed = std::min(now - std::exchange(last_call_, now), max_counted_gap);
    controls_.abandoned = false;
    if (sessions_ && !closed()) sessions_->simulate(elapsed, now, controls_);
    const bool is_moving_as_usual = commit_word_ && now < move_overdue_;
    reconnecting_ = (is_resuming() && !is_moving_as_usual) || (sessions_ && sessions_->is_changing_over());
    playing_ = sessions_ && (sessions_->shown().playing() || (playing_ && reconnecting_));
    if (const auto end = verdict()) close(*end);
    speak(now);
    return now;
  }

  TimePoint listen() {
    if (closed() || verdict()) return transport_->now();
    const bool heard = receive();
    const auto now = transport_->now();
    const auto gap = std::min(now - std::exchange(last_listened_, now), max_counted_gap);
    waited_ = heard ? Duration{} : waited_ + gap;
    if (sessions_ && sessions_->match() != nullptr && ticket_) react_to_silence();
    if (match() == nullptr) follow_redirected_join();
    return now;
  }

  void react_to_silence() {
    const bool may_recover = epoch_ != no_epoch && options_.reconnect_time > Duration{};
    if (waited_ > options_.timeout) {
      if (!is_resuming()) begin_resumer(/*is_probe=*/false);
    } else if (may_recover && !resumer_ &&
               waited_ > silence_before_probe + sessions_->seating()->send_rate.span_of(1)) {
      begin_resumer(/*is_probe=*/true);
    }
  }

  [[nodiscard]] JoinRequest resume_request() const {
    auto request = epoch_ != no_epoch ? join_request_for(options_) : JoinRequest{};
    request.resume_sequence = std::max(sessions_->live().resume_sequence(), resumer_ ? resumer_->next_sequence() : 0);
    request.epoch = epoch_;
    request.commit_word = commit_word_;
    return request;
  }

  void begin_resumer(bool is_probe) {
    auto request = resume_request();
    request.is_probe = is_probe;
    resumer_.emplace(*ticket_, std::move(request), *transport_);
  }

  void greet_heir(const HeirNotice& notice) {
    greeting_.reset();
    if (transport_->open_heir(notice.address))
      greeting_.emplace(notice, *ticket_, sessions_->live().resume_sequence(), *transport_);
  }

  // To the session, this is a resume.
  void follow(const Redirect& redirect) {
    auto& session = sessions_->live();
    auto greeted = greeting_ ? greeting_->take_for(redirect, session.resume_sequence()) : std::nullopt;
    greeting_.reset();
    if (!greeted && !transport_->open_heir(redirect.address)) return session.end({Reason::moved, redirect.address});
    transport_->change_to_heir();
    epoch_ = live_epoch_ = no_epoch;
    commit_word_ = redirect.word;
    move_overdue_ = transport_->now() + usual_move_time + 3 * session.round_trip();

    auto request = resume_request();
    request.resume_sequence += resume_sequence_gap;  // above the greeting's
    resumer_.emplace(*ticket_, std::move(request), *transport_);
    if (greeted) resumer_->begin_with(std::move(*greeted), move_overdue_);
    if (resumer_->connection() != nullptr) take_connection();
  }

  // For a player who comes just after their room has left.
  void follow_redirected_join() {
    const auto refusal = verdict();
    if (!refusal || refusal->reason != Reason::moved || redirected_joins_++ >= max_redirected_joins) return;
    if (!transport_->open_heir(refusal->text)) return;
    transport_->change_to_heir();
    resumer_.reset();
    sessions_.reset();
    handshake_ = {options_, transport_->entropy()};
    waited_ = {};
  }

  [[nodiscard]] bool is_resuming() const noexcept { return resumer_ && !resumer_->is_probe(); }

  void speak(TimePoint now) {
    if (closed() || verdict()) return;
    if (const auto hello = resumer_ ? resumer_->update(now) : handshake_.update(now)) send_(*hello);
    if (const auto hello = greeting_ ? greeting_->update(now) : std::nullopt) {
      stats_.bytes_sent += hello->size();
      transport_->send_to_heir(*hello);
    }
    if (!sessions_) return;
    if (has_connection()) return sessions_->live().update(now, controls_, send_);
    sessions_->live().note_press(now, controls_);
  }

  [[nodiscard]] bool has_connection() const noexcept {
    return is_resuming() ? resumer_->connection() != nullptr : sessions_.has_value();
  }

  // Whether anything authentic came.
  bool receive() {
    bool heard = false;
    for (int count = 0; count < max_datagrams_per_poll; ++count) {
      const auto datagram = transport_->receive();
      if (!datagram) break;
      stats_.bytes_received += datagram->bytes.size();
      if (datagram->address == Transport::from_heir) {
        take_greeting(*datagram);
        continue;
      }
      const bool may_be_welcome = resumer_ && resumer_->connection() == nullptr;
      const bool is_packet = has_connection() && !(may_be_welcome && session_of(datagram->bytes) == handshake_session);
      const bool used = is_packet ? take_packet(*datagram) : take_handshake(*datagram);
      if (!used) ++stats_.datagrams_dropped;
      // A cookie is good only from the address that it was given to.
      if (used && (!is_packet || may_be_welcome)) transport_->keep_address(datagram->address);
      heard = heard || (used && (is_packet || (sessions_ && !resumer_)));
    }
    return heard;
  }

  bool take_packet(const Transport::Received& datagram) {
    if (!sessions_ || !sessions_->live().receive(datagram.bytes, datagram.arrival)) return false;
    auto& session = sessions_->live();
    const auto redirect = ticket_ ? session.take_redirect() : std::nullopt;
    if (is_resuming() && epoch_ == live_epoch_ && !session.ending() && !redirect)
      ++(commit_word_ ? stats_.hand_overs : stats_.resumes);
    epoch_ = live_epoch_;
    commit_word_.reset();
    resumer_.reset();
    if (const auto notice = session.take_heir_notice(); notice && ticket_) greet_heir(*notice);
    if (redirect) follow(*redirect);
    return true;
  }

  void take_greeting(const Transport::Received& datagram) {
    if (!greeting_ || !greeting_->receive(datagram.bytes, datagram.arrival)) {
      ++stats_.datagrams_dropped;
    } else if (greeting_->is_welcomed()) {
      sessions_->live().report_heir_reached();
    }
  }

  // The resumer's.
  void take_connection() {
    const auto& setup = *resumer_->connection();
    live_epoch_ = resumer_->epoch();
    if (setup.follows_recovery) return sessions_->succeed(setup, controls_);
    sessions_->live().renew(setup);
    if (!commit_word_) return;
    epoch_ = live_epoch_;
    ticket_ = resumer_->ticket();
    resumer_->go_on_with(*ticket_, resume_request());
    if (epoch_ != no_epoch) sessions_->expect_recoveries();
  }

  bool take_handshake(const Transport::Received& datagram) {
    if (resumer_ && sessions_) {
      const bool used = resumer_->receive(datagram.bytes, datagram.arrival);
      if (resumer_->connection() != nullptr) take_connection();
      return used;
    }
    const bool used = handshake_.receive(datagram.bytes, datagram.arrival);
    const auto& outcome = handshake_.outcome();
    if (const auto* setup = outcome ? std::get_if<SessionSetup>(&*outcome) : nullptr) {
      epoch_ = live_epoch_ = handshake_.epoch();
      const auto work_time = [this](std::uint64_t steps) { return transport_->work_time(steps); };
      ticket_ = handshake_.resume_ticket();
      sessions_.emplace(*setup, options_, work_time);
      if (epoch_ != no_epoch) sessions_->expect_recoveries();
    }
    return used;
  }

  // Why the client is to close, if it is.
  [[nodiscard]] std::optional<Ending> verdict() const {
    if (sessions_ && sessions_->live().ending()) return sessions_->live().ending();
    if (auto refusal = resumer_ ? resumer_->ending() : std::nullopt) return refusal;
    if (sessions_) {
      const auto patience = resumer_ ? options_.reconnect_time : Duration{};
      return waited_ - options_.timeout > patience ? std::optional{Ending{Reason::timed_out}} : std::nullopt;
    }
    if (handshake_.outcome()) return std::get<Ending>(*handshake_.outcome());
    return waited_ > options_.connect_timeout ? std::optional{Ending{Reason::unreachable}} : std::nullopt;
  }

  // The last packets also acknowledge a goodbye from the server.
  void close(const Ending& why) {
    if (closed()) return;
    ending_ = why;
    if (sessions_) sessions_->live().send_leave(transport_->now(), send_);
  }

  ClientOptions options_;
  std::unique_ptr<Transport> transport_;
  Session::Send send_ = [this](Bytes datagram) {
    stats_.bytes_sent += datagram.size();
    transport_->send(datagram);
  };
  HandshakeClient handshake_;
  std::optional<SessionSuccession> sessions_;
  // The second is the live session's. It becomes the first, which resumes name, once that session has been heard.
  Epoch epoch_ = no_epoch;
  Epoch live_epoch_ = no_epoch;
  std::optional<SplitToken> ticket_;
  std::optional<Resumer> resumer_;
  std::optional<HeirGreeting> greeting_;
  std::optional<CommitWord> commit_word_;  // from a redirect until the heir has been heard
  TimePoint move_overdue_;
  int redirected_joins_ = 0;
  Controls controls_;
  ClientStats stats_;
  bool playing_ = false;
  bool reconnecting_ = false;
  Ending ending_;
  TimePoint last_call_ = transport_->now();
  TimePoint last_input_ = last_call_;
  TimePoint last_listened_ = last_call_;
  Duration waited_{};

  Seating no_seating_;
  View empty_view_{no_seating_, options_};
  std::optional<NetworkThread> network_thread_;
};

}  // namespace

std::unique_ptr<ClientBackend> open_connection(const ClientOptions& options) {
  auto client = std::make_unique<NetworkClient>(options, open_udp_transport(options.server));
  client->poll();
  if (options.network_thread) client->start_network_thread();
  return client;
}

Client make_client(const ClientOptions& options, std::unique_ptr<Transport> transport) {
  return ClientAccess::wrap(std::make_unique<NetworkClient>(options, std::move(transport)));
}

void exchange_as_network_thread(Client& client) {
  dynamic_cast<NetworkClient&>(ClientAccess::backend_of(client)).exchange_alone();
}

void skip_records(Client& client) {
  if (auto* source = ClientAccess::backend_of(client).source()) source->skip_records();
}

std::optional<std::int64_t> corrupt_simulation(Client& client) {
  auto& backend = ClientAccess::backend_of(client);
  const ClientLock lock{backend.mutex};
  return backend.source() != nullptr ? backend.source()->corrupt_simulation() : std::nullopt;
}

}  // namespace tactus
