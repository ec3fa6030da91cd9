#pragma once

#include <tactus/log.hpp>

#include "coordinator/room_mover.hpp"
#include "saves/image_task.hpp"

namespace tactus {

// Keeps the list of sleeping rooms, and gets each its image once placement has planned it for somebody. It also sends
// the rooms of a server that crashed to their threads. Owns no clock.
class RoomWaker {
 public:
  struct Links {
    std::function<void(ImageTask)> ask_keeper;
    std::function<void(const LogEntry&)> log;
  };

  // All that it is given must outlive it.
  RoomWaker(RoomPlacement& placement, RoomMover& mover, Links links)
      : placement_{&placement}, mover_{&mover}, links_{std::move(links)} {}

  void recover(Recovery recovery, TimePoint now);
  // After anything that may have placed somebody.
  void wake_planned_rooms();
  void on_read(ImageNews news);
  // Returns the image if the room has woken from it.
  [[nodiscard]] std::shared_ptr<const RoomImage> on_woke(RoomId room, std::int64_t tick, const BackendReply& reply);
  void on_closed(RoomId room, Reason reason, TimePoint now);
  // For a room whose match has ended since it woke.
  void on_ended(const std::string& name, std::string match_id, Reason reason);

 private:
  struct Waking {
    RoomAssignment room;
    std::shared_ptr<const RoomImage> image;
    BackendReply failure;
    bool recovers = false;
  };

  RoomPlacement* placement_;
  RoomMover* mover_;
  Links links_;
  std::map<RoomId, Waking> waking_;  // at most one for each sleeping room
};

}  // namespace tactus
