#pragma once

#include <atomic>

#include "recording/room_image.hpp"
#include "util/fixed_name.hpp"

namespace tactus {

// A room's image on its way to the disk. The tick thread fills it, and uses it again once it has been written.
struct RoomCapture {
  struct Save {
    FixedName name;
    std::uint64_t serial = 0;  // of the backend's request; 0 if the game asked
  };

  RoomImage image;
  std::vector<Save> saves;
  bool falls_asleep = false;
  bool is_asleep_on_disk = false;  // once it has been written
  std::atomic<bool> is_being_written = false;
};

}  // namespace tactus
