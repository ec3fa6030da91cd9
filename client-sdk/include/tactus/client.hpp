#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/frame.hpp>
#include <tactus/frame_pacer.hpp>
#include <tactus/game.hpp>
#include <tactus/reason.hpp>

namespace tactus {

class ClientBackend;

struct ClientOptions {
  // HOST:PORT. Every address of the name is tried at once, and the first to answer is kept.
  std::string server = "127.0.0.1:7777";
  // From the game's backend. Leave it empty for an open server, which takes the three options below instead.
  std::string token;
  std::string name = "player";
  std::string room;  // empty for the first with space
  bool spectate = false;

  // If given, a server that runs another game or version refuses the join.
  std::string game;
  std::string game_version;
  // Up to eight games that this client can run itself. A lockstep server needs its own to be among them. In snapshot
  // mode, the server's game is predicted if it is here and has a `predict`.
  std::vector<GameType> games;
  // Predicts whichever game the server runs, in snapshot mode, for a client that does not have its class.
  std::function<void(Prediction&)> predict;
  // The time constant with which a wrong prediction fades. At 0 it is corrected at once.
  Duration correction_time = std::chrono::milliseconds{100};
  // When state runs out, entities carry on as they were going for this long, at most 1 s, before they hold.
  Duration max_extrapolation{};

  // Receives and sends on a thread of the SDK's, so that the session outlasts a game that stops calling. That thread
  // never calls the game.
  bool network_thread = false;

  Duration connect_timeout = std::chrono::seconds{5};
  // How long the server may be silent.
  Duration timeout = std::chrono::seconds{15};
  // How long the client then tries to resume its session. At 0 it closes at once.
  Duration reconnect_time = std::chrono::seconds{20};

  // In lockstep, how far past what it would show without rollback the game may be predicted, up to 1 s. At 0 there is
  // no rollback. Latency beyond it becomes input delay.
  Duration max_rollback{};
  // In lockstep, how long the player's own input always takes to show, up to 1 s. That much less is rolled back.
  Duration input_delay{};
  // For debugging: each desync is written to a file in this folder, which `tactus diff` reads. The client then keeps a
  // copy of each recent state, and blocks while it writes.
  std::string desync_folder;
  // The delay that is worth as much as one starved frame in a hundred, from 1 ms to 1 s. Raise it for a game that would
  // sooner run late than stand still.
  Duration starvation_cost = std::chrono::milliseconds{30};
  // How much of the past `replay_frame` can show, up to a minute. At 0 nothing is kept.
  Duration replay_time{};
};

// While it is reconnecting, frames hold and commands queue up.
enum class ClientState : std::uint8_t { connecting, playing, reconnecting, closed };

// What the server said at the join.
struct Match {
  std::string room;
  PlayerId player = 0;  // or `spectators`
  Rate tick_rate{60};
  Schema schema;
  std::string game;
  std::string game_version;
  Mode mode = Mode::snapshot;
};

// Where a lockstep client's simulation left the server's.
struct Divergence {
  std::int64_t tick = 0;
  std::string part;
};

struct Ending {
  Reason reason = Reason::none;
  // The result for match_over, the game's text for a kick or its refusal, and otherwise detail or nothing.
  std::string text;
};

struct ClientStats {
  Duration round_trip{};
  // What the room has lost, and what its game has forgiven, since this client joined.
  Duration server_lost{};
  Duration server_paused{};
  std::uint64_t bytes_sent = 0;  // UDP payload
  std::uint64_t bytes_received = 0;
  std::uint64_t datagrams_dropped = 0;
  std::uint64_t commands_sent = 0;
  std::uint64_t commands_confirmed = 0;  // given to the game's step
  std::uint64_t resumes = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t repairs = 0;

  // With rollback: how far the latest frame was past the verified tick.
  Duration rollback_depth{};
  std::uint64_t mispredictions = 0;     // times that the server's frame or snapshot differed from the one predicted
  std::uint64_t resimulated_steps = 0;  // of ticks that had been predicted before
  std::uint64_t prediction_errors = 0;  // times that the game threw in a prediction, which then rests for a while

  // The share of packets that was lost in about the last 5 s, on the way to the server and on the way back.
  double loss_up = 0;
  double loss_down = 0;
  Duration jitter{};                // how much one round trip differs from the next
  bool congested = false;           // either end is sending less than it would like, for the link's sake
  std::uint64_t stale_presses = 0;  // dropped under the schema's max_press_age
  std::uint64_t recoveries = 0;     // times that the match has gone on after a crash of its server
  std::uint64_t hand_overs = 0;     // times that it has moved to another server

  // In snapshot mode, the most by which a predicted scalar was off, in its own units: in the latest of the
  // `mispredictions`, and in any.
  double misprediction_size = 0;
  double max_misprediction_size = 0;
};

enum class SendResult : std::uint8_t {
  queued,
  not_playing,  // or only watching
  too_large,    // over max_message_bytes, or max_chat_bytes
  queue_full,   // 1,024 commands or 256 KiB are waiting to be confirmed
  not_offered,  // the server's game has no such typed command, or no chat
};

// One player's connection to a server. Without a network thread it works only inside its calls, so call `frame` or
// `poll` regularly. Use it from one thread at a time. Only the constructor can block, while it resolves a name.
class Client {
 public:
  // Begins to connect. Throws std::invalid_argument for a malformed address, token, name or option.
  explicit Client(const ClientOptions& options);
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  // Leaves.
  ~Client();

  // Holds until the next call. Every press is counted, even one that is released before the next frame.
  void set_input(const Input& input) noexcept;
  // The same from a struct. Once it has a seat, it throws std::invalid_argument unless the struct's axes and buttons
  // are the first of the schema's.
  template <detail::Declared Controls>
  void set_controls(const Controls& controls) {
    if (const auto* joined = match()) detail::require_controls(detail::declared_controls<Controls>(), joined->schema);
    set_input(Input::of(controls));
  }
  [[nodiscard]] SendResult send_command(std::string_view data);
  // The same for a typed one. Its numbers are clamped. Throws std::length_error for a list or bytes over their bound.
  template <detail::TypedMessage T>
  [[nodiscard]] SendResult send(const T& command) {
    const detail::EncodedMessage encoded{command};
    return detail::Patterned<T> ? send_command(encoded.bytes()) : send_listed(encoded.bytes());
  }
  // The server may drop or change it, and passes it back too. Its text ends at any zero byte.
  [[nodiscard]] SendResult send_chat(const ChatMessage& message);

  // Receives and sends, in lockstep runs the game, then interpolates for the moment at which the frame will be on the
  // screen.
  const Frame& frame(TimePoint present_time);
  // The same for a pacer's present time. The frames that it dropped are reported to the server.
  const Frame& frame(const Pace& pace);
  // What the frames showed at an earlier render tick, without prediction, for a kill-cam. It has the events since the
  // last such call. Go on calling `frame` meanwhile. The tick is brought within the replay_time, and without one this
  // throws std::logic_error. The result lasts until the next call of either.
  const Frame& replay_frame(double tick);
  // The same as `frame`, without drawing. Events wait for the next frame.
  void poll();

  // Tells the server, and closes. A command that is not yet confirmed may be lost.
  void leave() noexcept;

  [[nodiscard]] ClientState state() const noexcept;
  // Null until the server has seated the player.
  [[nodiscard]] const Match* match() const noexcept;
  // Its reason is none until the client closes.
  [[nodiscard]] const Ending& ending() const noexcept;
  // Set once the server has begun to drain: about when it will close the room, if the match has not ended by then.
  [[nodiscard]] std::optional<TimePoint> closing_time() const noexcept;
  [[nodiscard]] ClientStats stats() const noexcept;
  // From 0 to 1, which it reaches as the client begins to play. It follows the download of the first scene, or in
  // lockstep of the state.
  [[nodiscard]] double join_progress() const noexcept;

  // In lockstep, the client's own copy of the game, at the newest tick that the server has verified. A repair replaces
  // it, so it lasts only until the next `frame` or `poll`. Otherwise, and before the client plays, null.
  template <std::derived_from<Game> Rules>
  [[nodiscard]] const Rules* game() const noexcept {
    return dynamic_cast<const Rules*>(simulated_game());
  }
  // With rollback, the copy that has been stepped on to the tick after the latest frame's. Otherwise the same.
  template <std::derived_from<Game> Rules>
  [[nodiscard]] const Rules* predicted_game() const noexcept {
    return dynamic_cast<const Rules*>(foremost_game());
  }
  // With rollback, why the game is not being predicted just now. Otherwise empty.
  [[nodiscard]] std::string rollback_problem() const;
  // What the server said of the latest desync, once its repair has begun.
  [[nodiscard]] std::optional<Divergence> divergence() const;
  // The path of the latest file in `desync_folder`. Empty before the first repair is done, or if the file could not be
  // written.
  [[nodiscard]] std::string desync_file() const;

 private:
  friend struct ClientAccess;
  [[nodiscard]] SendResult send_listed(std::string_view command);
  [[nodiscard]] const Game* simulated_game() const noexcept;
  [[nodiscard]] const Game* foremost_game() const noexcept;

  explicit Client(std::unique_ptr<ClientBackend> backend) noexcept;

  std::unique_ptr<ClientBackend> backend_;
};

}  // namespace tactus
