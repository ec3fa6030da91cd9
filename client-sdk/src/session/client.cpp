#include <tactus/client.hpp>

#include "session/client_backend.hpp"

namespace tactus {
namespace {

bool can_send(const ClientBackend& client) noexcept {
  const bool plays = client.state() == ClientState::playing || client.state() == ClientState::reconnecting;
  return plays && client.match()->player != spectators;
}

}  // namespace

Client::Client(std::unique_ptr<ClientBackend> backend) noexcept : backend_{std::move(backend)} {}
Client::Client(const ClientOptions& options) : Client{open_connection(options)} {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

void Client::set_input(const Input& input) noexcept {
  const ClientLock lock{backend_->mutex};
  backend_->set_input(input);
}

SendResult Client::send_command(std::string_view data) {
  const ClientLock lock{backend_->mutex};
  if (data.size() > max_message_bytes) return SendResult::too_large;
  return can_send(*backend_) ? backend_->send_command(data) : SendResult::not_playing;
}

SendResult Client::send_listed(std::string_view command) {
  const ClientLock lock{backend_->mutex};
  if (!can_send(*backend_)) return SendResult::not_playing;
  if (!backend_->commands) backend_->commands.emplace(match()->schema.commands);
  return backend_->commands->find(command) ? backend_->send_command(command) : SendResult::not_offered;
}

SendResult Client::send_chat(const ChatMessage& message) {
  const ClientLock lock{backend_->mutex};
  auto sent = message;
  sent.text.resize(std::min(sent.text.size(), sent.text.find('\0')));
  if (sent.text.size() > max_chat_bytes) return SendResult::too_large;
  return can_send(*backend_) ? backend_->send_chat(sent) : SendResult::not_playing;
}

const Frame& Client::replay_frame(double tick) {
  const ClientLock lock{backend_->mutex};
  return backend_->replay_changes.follow(backend_->view().replay_frame(tick));
}

const Frame& Client::frame(TimePoint present_time) { return frame(Pace{.present = present_time}); }

const Frame& Client::frame(const Pace& pace) {
  const ClientLock lock{backend_->mutex};
  return backend_->changes.follow(backend_->frame(pace));
}

void Client::poll() {
  const ClientLock lock{backend_->mutex};
  backend_->poll();
}

void Client::leave() noexcept {
  const ClientLock lock{backend_->mutex};
  backend_->leave();
}

ClientState Client::state() const noexcept {
  const ClientLock lock{backend_->mutex};
  return backend_->state();
}

const Match* Client::match() const noexcept {
  const ClientLock lock{backend_->mutex};
  return backend_->match();
}

const Ending& Client::ending() const noexcept { return backend_->ending(); }

std::optional<TimePoint> Client::closing_time() const noexcept {
  const ClientLock lock{backend_->mutex};
  return backend_->closing_time();
}

ClientStats Client::stats() const noexcept {
  const ClientLock lock{backend_->mutex};
  return backend_->stats();
}

double Client::join_progress() const noexcept {
  const ClientLock lock{backend_->mutex};
  return backend_->join_progress();
}

const Game* Client::simulated_game() const noexcept {
  const ClientLock lock{backend_->mutex};
  return backend_->source() != nullptr ? backend_->source()->game() : nullptr;
}

const Game* Client::foremost_game() const noexcept {
  const ClientLock lock{backend_->mutex};
  return backend_->source() != nullptr ? backend_->source()->predicted_game() : nullptr;
}

std::string Client::desync_file() const {
  const ClientLock lock{backend_->mutex};
  return backend_->source() != nullptr ? backend_->source()->desync_file() : std::string{};
}

std::string Client::rollback_problem() const {
  const ClientLock lock{backend_->mutex};
  return backend_->source() != nullptr ? backend_->source()->rollback_problem() : std::string{};
}

std::optional<Divergence> Client::divergence() const {
  const ClientLock lock{backend_->mutex};
  return backend_->source() != nullptr ? backend_->source()->divergence() : std::nullopt;
}

}  // namespace tactus
