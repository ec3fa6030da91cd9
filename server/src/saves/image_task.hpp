#pragma once

#include <memory>

#include <tactus/backend.hpp>

#include "recording/room_image.hpp"

namespace tactus {

// What the coordinator asks of the keeper of room images.
struct ImageTask {
  enum class Kind : std::uint8_t {
    read_save,
    read_sleeping,
    remove_sleeping,     // its match has been played to its end
    set_sleeping_aside,  // its match was cut short or has moved, so it becomes a save that is named by the match's id

    // For a hand-over, whose images are too large for the coordinator to spend time on.
    pack,        // the `image`
    unpack,      // the `file`
    write_save,  // of the `file`, with no answer
  };

  Kind kind = Kind::read_save;
  std::string name;
  std::uint64_t serial = 0;              // comes back with what was read
  std::string match_id;                  // for a sleeping room: an image of any other match is left alone,
  std::int64_t before_tick = INT64_MAX;  // and so is one of this tick or a later one
  std::shared_ptr<const RoomImage> image;
  Buffer file;
};

// What the keeper answers. The post office also says `stored`, of a message that a room had in its last steps, and
// of a room that has been given up.
struct ImageNews {
  enum class Kind : std::uint8_t { stored, save_read, sleeping_read, packed, unpacked };

  Kind kind = Kind::stored;
  std::uint64_t serial = 0;
  BackendReply reply;
  std::shared_ptr<const RoomImage> image;  // if one was read
  Buffer file;                             // if one was packed
};

}  // namespace tactus
