#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/backend.hpp>
#include <tactus/client.hpp>
#include <tactus/game.hpp>
#include <tactus/link.hpp>
#include <tactus/metrics.hpp>
#include <tactus/server_options.hpp>

namespace tactus {

struct HarnessOptions {
  // Its addresses, URLs, data folder and threads are not used. The hooks and the log are called, jobs run and
  // recordings written on the caller's thread.
  ServerOptions server;
  // Drives the links, the bots, the rooms' seeds and the keys. The same seed gives the same run.
  std::uint64_t seed = 1;
  // The server wakes up to this late.
  Duration wake_jitter{};
  // How long each of the game's jobs takes.
  Duration job_time{};
  // Where the clock and the counters begin, to test a long uptime or a wrap. The counters must be below 2^40.
  Duration uptime{};
  std::int64_t first_tick = 0;
  std::int64_t first_sequence = 0;
  // Sees every datagram as it is sent, before the link has its say.
  std::function<void(Direction, std::string_view)> on_datagram;
  // Simulated, from 1 to 64. Each has a clock of its own, so a slow step holds up only the rooms that share its thread.
  std::size_t tick_threads = 1;
};

// How a display differs from one that is perfectly even.
struct DisplayQuirks {
  // Its rate swings this far to either side, once in 20 s.
  double wander_hz = 0;
  // If above 0, the display is variable: each frame lasts for a random time, down to this rate.
  double slowest_hz = 0;
  // If set, the game does not know its present times. It gets them from a FramePacer, whose stamps have normal noise
  // with this standard deviation.
  std::optional<Duration> stamp_noise;
};

struct PlayerOptions {
  // Its `server` is not used, and `games` is the harness's game unless it is given. A network thread is simulated.
  ClientOptions client;
  Link link = Link::lan();
  // `frame` is called this often, one period before the present time. At 0 the client only polls, once a tick.
  double display_hz = 60;
  DisplayQuirks display;
  // How fast the client's clock runs, as a share of the true rate.
  double clock_speed = 1;
  // Plays by itself, as `tactus bots` does.
  bool bot = false;
  // Called with each frame and its true present time. It may set input and send commands.
  std::function<void(Client&, const Frame&, TimePoint)> on_frame;
  // As over WebTransport. Its room can then be handed over only to a server whose options have a `web.listen`.
  bool in_browser = false;
};

// One client of a harness, and the world around it.
class HarnessPlayer {
 public:
  HarnessPlayer() = default;
  HarnessPlayer(const HarnessPlayer&) = delete;
  HarnessPlayer& operator=(const HarnessPlayer&) = delete;
  virtual ~HarnessPlayer() = default;

  [[nodiscard]] virtual Client& client() noexcept = 0;
  // For datagrams sent from now on.
  virtual void set_link(const Link& link) noexcept = 0;
  // The game makes no call for this long. A network thread goes on.
  virtual void pause(Duration span) noexcept = 0;
  // Moves the client to a new address. What is sent to the old one is lost.
  virtual void change_address() = 0;
  // In lockstep, changes one bit of the client's state after its next step, and returns the tick of that step.
  virtual std::optional<std::int64_t> corrupt_state() = 0;
  // In lockstep, from now on each step of the client's own takes this long, and holds up its next call.
  virtual void set_step_cost(Duration /*cost*/) noexcept {}
};

// The real handshakes, rooms and clients, on a fake clock and seeded links, all on the caller's thread.
// A backend's request is carried out as the harness runs, and `get` on its future runs the harness until the reply.
class Harness : public BackendCalls {
 public:
  // Throws std::invalid_argument as Server does.
  explicit Harness(GameType game, HarnessOptions options = {});
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;
  ~Harness() override;

  // The player begins to connect, and lasts as long as the harness.
  HarnessPlayer& join(PlayerOptions options = {});

  void run_for(Duration span);
  // Stops as soon as the condition holds. False if the limit came first.
  [[nodiscard]] bool run_until(const std::function<bool()>& condition, Duration limit = std::chrono::seconds{30});

  // From now on, each step of each room takes this long.
  void set_step_cost(Duration cost) noexcept;
  // The same for the room of this name alone, whatever the others take.
  void set_room_step_cost(std::string room, Duration cost);
  // The server's process stops for this long, as under SIGSTOP. Datagrams wait for it.
  void stall_server(Duration span) noexcept;
  // As Server::drain does.
  void drain_server(Duration limit);
  // Closes every room, as Server::stop does. Run on for the players to be told.
  void stop_server();
  // The server is killed, and a new one takes its place with the same options, saves and sleeping rooms.
  // With `recover`, that one reopens the rooms. Call `stall_server` next for a restart that takes a while.
  void restart_server();
  // The same, as if that room's game had crashed the process.
  void crash_server(std::string_view room);

  // Starts another server, with a data folder of its own, and returns its address. It has the first one's game and
  // options, unless others are given. Every server of a harness accepts rooms, and needs no key for that.
  std::string add_server(std::optional<ServerOptions> options = {}, std::optional<GameType> game = {});
  // From now on, that is the server that players join, and that all other calls are about. Throws
  // std::invalid_argument for an address that is not the first server's or from `add_server`.
  void use_server(std::string_view address);
  [[nodiscard]] std::string server_address() const;
  // As Server::hand_over does.
  void hand_over_server(std::string heir, Duration limit = std::chrono::seconds{25});
  // The network between the servers, which is a `lan` at first.
  void set_server_link(const Link& link);

  void shift_wall_clock(Duration shift) noexcept;
  // Delivers a datagram to the server, from an address that no player has.
  void inject(std::string_view datagram);

  [[nodiscard]] TimePoint now() const noexcept;
  // The time that the server checks tokens against. It begins in 2001.
  [[nodiscard]] std::chrono::system_clock::time_point wall_time() const noexcept;
  [[nodiscard]] Metrics metrics() const;
  [[nodiscard]] std::vector<RoomStatus> rooms() const;
  // What /trace would serve.
  [[nodiscard]] std::string trace() const;
  // The body that the admin port would serve for a path, with its query. Throws std::invalid_argument if it has none.
  [[nodiscard]] std::string admin_page(std::string target) const;

  // What a server would keep as files, by name. A test may copy, damage or add to them, as with the saves of an
  // earlier version of its game. A server lists the sleeping rooms when it first runs, so add any before that.
  [[nodiscard]] std::map<std::string, std::string>& saves() noexcept;
  [[nodiscard]] std::map<std::string, std::string>& sleeping_rooms() noexcept;

  // The game of the room with this name, or with no name of the oldest room. Null if there is none.
  template <std::derived_from<Game> Rules>
  [[nodiscard]] Rules* game(std::string_view room = {}) const {
    return dynamic_cast<Rules*>(find_game(room));
  }

 private:
  std::future<BackendReply> ask(BackendRequest request) override;
  [[nodiscard]] Game* find_game(std::string_view room) const noexcept;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tactus
