#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tactus/backend.hpp>
#include <tactus/game.hpp>
#include <tactus/metrics.hpp>
#include <tactus/server_options.hpp>

namespace tactus {

struct StopResult {
  // Names a thread that missed the deadline. It is left running; the ports are free all the same.
  std::optional<std::string> stuck;
};

// For a program's own handler of a fatal signal, and safe there. If this thread was running a room's game on a server
// that recovers, it notes that in the data folder, so that a room which keeps crashing is set aside.
void note_crash() noexcept;

// Runs a game's rooms on threads of its own. It installs no signal handler. Every method is safe from any thread.
class Server : public BackendCalls {
 public:
  // Throws std::invalid_argument, naming the option or the part of the schema that is wrong.
  explicit Server(GameType game, ServerOptions options = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // Stops the server.
  ~Server() override;

  // Returns once the ports are open. Does nothing if the server is running, or on one of its own threads.
  // Throws std::runtime_error, naming a port or a folder that cannot be opened, or a thread that cannot be started.
  // It then leaves nothing behind.
  void start();

  // Returns at once. The server is no longer ready and opens no room, and games and players are told the deadline. It
  // stops running when its last room has closed, or closes them at the deadline. Call `stop` then, to wait for the
  // hooks.
  void drain(Duration limit);

  // The same, but it first moves every room that can move to the server with that game address, for up to the limit or
  // 5 s. Throws std::invalid_argument if that is not HOST:PORT, or on an open server.
  void hand_over(std::string heir, Duration limit);

  // Closes every room, tells its players, and returns once their jobs and hooks have run and the threads have ended.
  // With a `result_url` or a `post_url`, what is still to be posted gets up to 15 s beyond the timeout.
  // On one of the server's own threads, it only begins this and returns at once.
  StopResult stop(Duration timeout = std::chrono::seconds{5});

  // Replaces the secrets for later joins. Throws std::invalid_argument, and keeps the old ones, for keys that the
  // options could not have had, or on an open server.
  void set_keys(std::vector<std::string> keys);
  // The same for `backend_keys`, if the options had any.
  void set_backend_keys(std::vector<std::string> keys);

  [[nodiscard]] bool running() const;
  // HOST:PORT as bound by the latest start; empty before that.
  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::string admin_address() const;
  [[nodiscard]] std::string backend_address() const;
  // What to give a browser as its server: the gateway's URL and, after a #, the hashes of any certificates of its own
  // making. It stays good for six days. Empty without a gateway.
  [[nodiscard]] std::string web_address() const;

  // Both describe the latest start.
  [[nodiscard]] Metrics metrics() const;
  [[nodiscard]] std::vector<RoomStatus> rooms() const;

 private:
  std::future<BackendReply> ask(BackendRequest request) override;

  friend struct ServerAccess;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tactus
