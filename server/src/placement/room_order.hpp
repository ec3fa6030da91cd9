#pragma once

#include <memory>

#include "placement/admission.hpp"
#include "placement/hand_over_steps.hpp"
#include "recording/checkpoint.hpp"

namespace tactus {

struct HostedRoom;

// A room that the server before this one left running.
struct Recovery {
  std::string match_id;
  std::string room;
  std::optional<Checkpoint> checkpoint;  // none if it is to be set aside
  std::string why_not;
  bool waits_for_its_game = false;  // instead: it is whole, and another server could recover it
  std::string private_result;       // for its result, then
  Duration gap{};                   // since it was last logged
  bool has_slept = false;
};

// What a tick thread is told to do with one room.
struct RoomOrder {
  enum class Kind : std::uint8_t {
    // From the backend. Each is answered, unless the room closes first.
    open,     // with `data` as its match, or from the `image` of the save `name`, and stay open for `wait`
    message,  // `name` is its id
    kick,     // the player `name`, showing them `data`
    close,    // showing the players `data`
    save,     // under `name`. It is answered once it is stored

    wake,  // from the `image`, which is null if it could not be read
    recover,
    replace_seat,  // the ticket's player has been seated in another room
    hand_over,     // a `step` of the one with the serial

    // A move: the first and the last are for the thread that the room leaves.
    depart,
    arrive,
    steered_away,  // its datagrams now go to the other thread
  };

  Kind kind = Kind::open;
  RoomAssignment room;
  std::uint64_t serial = 0;  // comes back with the answer
  std::string name;
  std::string data;
  Duration wait{};
  Ticket ticket = 0;
  std::shared_ptr<HostedRoom> moving;
  std::shared_ptr<const RoomImage> image;
  std::shared_ptr<const Recovery> recovery;
  MessageMark mark;  // of a message
  std::shared_ptr<HandOverOrder> step;
};

}  // namespace tactus
