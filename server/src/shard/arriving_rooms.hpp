#pragma once

#include <deque>
#include <map>

#include "shard/room_loader.hpp"
#include "shard/shard_rooms.hpp"

namespace tactus {

// A shard's side of taking rooms from another server. Until it is told to start, each is only a copy of the game, which
// follows that server's frames and never steps on its own.
class ArrivingRooms {
 public:
  ArrivingRooms(ShardContext& context, ShardRooms& rooms, Profiler& profiler)
      : context_{&context}, rooms_{&rooms}, profiler_{&profiler} {}

  void take(const RoomOrder& order);
  // Does one piece of work for each. Returns whether there was any.
  bool work();
  // For a room that has started.
  void after_tick(HostedRoom& hosted);

  [[nodiscard]] bool empty() const noexcept { return standbys_.empty(); }
  // Whether that ticket's seat is in a room that has yet to start.
  [[nodiscard]] bool awaits(Ticket ticket) const noexcept;

 private:
  struct Standby {
    RoomAssignment room;
    std::uint64_t serial = 0;
    std::deque<std::shared_ptr<HandOverOrder>> waiting;  // the coordinator limits them
    std::shared_ptr<const RoomImage> image;
    std::optional<RoomLoader> loader;
    std::optional<Simulation> simulation;  // none once it has diverged
    std::string why_diverged;
    std::shared_ptr<HandOverOrder> final;  // once it holds
    std::optional<RoomBeginning> beginning;
  };

  struct Settling {
    std::uint64_t serial = 0;
    bool is_durable = false;
  };

  // These throw whatever keeps the room from coming here.
  void carry_out(const std::shared_ptr<HandOverOrder>& step, Standby& standby);
  void load(std::shared_ptr<const RoomImage> image, Standby& standby) const;
  void hold(const std::shared_ptr<HandOverOrder>& final, Standby& standby) const;

  void follow(const peer::Frames& frames, Standby& standby) const;
  void start(Standby& standby, std::string_view address);

  ShardContext* context_;
  ShardRooms* rooms_;
  Profiler* profiler_;
  std::map<RoomId, Standby> standbys_;
  std::map<RoomId, Settling> settling_;
};

}  // namespace tactus
