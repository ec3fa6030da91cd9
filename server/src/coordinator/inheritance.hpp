#pragma once

#include "placement/moved_room.hpp"
#include "placement/room_order.hpp"

namespace tactus {

// What earlier servers have left in the data folder.
struct Inheritance {
  std::vector<std::string> retired_names;
  std::vector<std::string> sleeping_rooms;
  std::vector<Recovery> running_rooms;      // the most recent first
  std::vector<std::string> crashing_rooms;  // that have lately crashed the process, too often to be tried again
  std::optional<Key> ticket_secret;         // with which their clients can resume
  std::vector<MovedRoom> moved_rooms;       // oldest first
};

}  // namespace tactus
