#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <tactus/client.hpp>

namespace tactus {

class OfflineMatch;

// What a server's options and its first token would have said.
struct OfflineOptions {
  Rate tick_rate{60};
  std::size_t room_size = 10;
  GameOptions::Values game_options;
  std::string room = "offline";
  std::string match;                  // as JSON, or empty
  std::optional<std::uint64_t> seed;  // a random one, unless it is given
  // The clock that present times are on, if that is not the steady clock. A test can give one that it moves itself.
  std::function<TimePoint()> clock;
};

struct OfflinePlayer {
  std::string name = "player";
  std::string claims;  // as JSON, or empty
  bool spectate = false;
  Duration replay_time{};  // as in ClientOptions
};

// A match inside the program, with no server and no socket. Its players are ordinary Clients that share one game, which
// steps inside their `frame` and `poll`. Use the room and all its clients from one thread at a time.
class OfflineRoom {
 public:
  // Throws std::invalid_argument for a wrong schema or option, and whatever the game's constructor throws.
  explicit OfflineRoom(const GameType& game, const OfflineOptions& options = {});

  // The client plays from the next step on, and may outlive this object. If the room is full or its match has ended, it
  // is closed at once. Throws std::invalid_argument for a name over max_name_bytes.
  [[nodiscard]] Client join(const OfflinePlayer& player = {});

 private:
  std::shared_ptr<OfflineMatch> match_;
};

}  // namespace tactus
