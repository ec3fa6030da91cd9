#pragma once

#include <cstdint>
#include <future>
#include <string>

#include <tactus/time.hpp>

namespace tactus {

struct BackendRequest;

enum class BackendStatus : std::uint8_t {
  done,
  already_done,  // the room was open, or had had this message
  invalid,
  no_such_room,
  no_such_player,
  id_conflict,  // the room has had other data with this id
  already_ended,
  room_crashed,
  draining,  // or not running
  server_full,
  overloaded,
  busy,       // too many requests are waiting
  timed_out,  // it may yet be carried out
  no_such_save,
  unusable_save,  // it is damaged, or this game cannot load it
  name_in_use,    // by a room that did not open from this save
  store_failed,
  moved,      // the room is now on the server at `address`, so ask there
  not_moved,  // it could not be handed over, and plays on
};

struct BackendReply {
  [[nodiscard]] bool ok() const noexcept {
    return status == BackendStatus::done || status == BackendStatus::already_done;
  }

  BackendStatus status = BackendStatus::done;
  std::string error;        // empty if it is ok
  std::string match_id;     // from `open_room` and `open_save`
  std::string address;      // the game address of the server that the room has moved to
  std::string web_address;  // that server's, if it has a gateway
};

// What a game's backend can ask of the rooms, of a Server or of a Harness. Each call returns at once, and its reply may
// be ignored. A room takes its requests in the order of the calls.
class BackendCalls {
 public:
  static constexpr Duration usual_wait = std::chrono::minutes{1};

  BackendCalls(const BackendCalls&) = delete;
  BackendCalls& operator=(const BackendCalls&) = delete;
  virtual ~BackendCalls() = default;

  // Opens a room ahead of its players. `match` is JSON for RoomSetup::match, or empty. The room stays open for `wait`,
  // up to an hour, even while it is empty.
  std::future<BackendReply> open_room(std::string room, std::string match = {}, Duration wait = usual_wait);
  // Replies once a step has had the message. It is safe to send again with the same id, of 1 to 64 bytes.
  std::future<BackendReply> send_message(std::string room, std::string id, std::string data);
  // Removes the player or spectator of that name, who is shown the text.
  std::future<BackendReply> kick(std::string room, std::string player, std::string text = {});
  // Gives the game a last step. Unless that ends the match, the room closes as closed_by_backend, with the text.
  std::future<BackendReply> close_room(std::string room, std::string text = {});
  // Saves the room under that name, of 1 to 64 bytes, and replies once that is on the disk. The room plays on.
  std::future<BackendReply> save_room(std::string room, std::string save);
  // Opens a room from a save, as a new match. Its players' seats are held for `wait`, and taken by name.
  std::future<BackendReply> open_save(std::string room, std::string save, Duration wait = usual_wait);
  // Moves a running room and its players to the server with that game address, and replies once it runs there.
  std::future<BackendReply> hand_over_room(std::string room, std::string heir);

 protected:
  BackendCalls() = default;

 private:
  virtual std::future<BackendReply> ask(BackendRequest request) = 0;
};

}  // namespace tactus
