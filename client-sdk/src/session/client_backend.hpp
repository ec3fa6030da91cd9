#pragma once

#include <memory>

#include <tactus/client.hpp>

#include "message/message_table.hpp"
#include "platform/network_thread.hpp"
#include "render/change_tracker.hpp"
#include "render/view.hpp"

namespace tactus {

// What stands behind a Client: a connection to a server, or a seat in an offline room. Each method is that of the
// Client, which holds the mutex while it calls.
class ClientBackend {
 public:
  ClientBackend() = default;
  ClientBackend(const ClientBackend&) = delete;
  ClientBackend& operator=(const ClientBackend&) = delete;
  virtual ~ClientBackend() = default;

  virtual void set_input(const Input& input) noexcept = 0;
  // For both, the message is not too large, and the client is playing or reconnecting.
  [[nodiscard]] virtual SendResult send_command(std::string_view data) = 0;
  [[nodiscard]] virtual SendResult send_chat(const ChatMessage& message) = 0;
  virtual const Frame& frame(const Pace& pace) = 0;
  virtual void poll() = 0;
  virtual void leave() noexcept = 0;

  [[nodiscard]] virtual ClientState state() const noexcept = 0;
  [[nodiscard]] virtual const Match* match() const noexcept = 0;
  [[nodiscard]] virtual const Ending& ending() const noexcept = 0;
  [[nodiscard]] virtual std::optional<TimePoint> closing_time() const noexcept { return std::nullopt; }
  [[nodiscard]] virtual ClientStats stats() const noexcept = 0;
  [[nodiscard]] virtual double join_progress() const noexcept = 0;
  // Null before the seating.
  [[nodiscard]] virtual SceneSource* source() noexcept = 0;
  // That of the latest frame.
  [[nodiscard]] virtual View& view() noexcept = 0;

  ClientMutex mutex;
  ChangeTracker changes;
  ChangeTracker replay_changes;
  std::optional<MessageTable> commands;  // the match's, once a typed one has been sent
};

struct ClientAccess {
  [[nodiscard]] static Client wrap(std::unique_ptr<ClientBackend> backend) noexcept {
    return Client{std::move(backend)};
  }
  [[nodiscard]] static ClientBackend& backend_of(Client& client) noexcept { return *client.backend_; }
};

// Begins to connect over UDP. Throws as the constructor of Client does.
[[nodiscard]] std::unique_ptr<ClientBackend> open_connection(const ClientOptions& options);

}  // namespace tactus
