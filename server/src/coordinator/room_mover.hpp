#pragma once

#include <functional>
#include <map>

#include "placement/room_placement.hpp"

namespace tactus {

// Moves rooms between tick threads, and gets every order to its room wherever that is. Owns no clock.
//
// The old thread is told to let the room depart, and hands it back after its next tick. Then the room's lane is steered
// to the new thread, which is given the room. Orders wait here meanwhile, so none overtakes another.
class RoomMover {
 public:
  struct Links {
    std::function<void(std::size_t, RoomOrder)> order;
    // Replaces the kernel's filter. False if that failed.
    std::function<bool(const LaneTable&)> steer;
  };

  // All that it is given must outlive it.
  RoomMover(const Settings& settings, LaneTable& lanes, RoomRegistry& registry, Links links)
      : settings_{&settings}, lanes_{&lanes}, registry_{&registry}, links_{std::move(links)} {}

  void send(RoomOrder order);

  // False if the room cannot go there now.
  [[nodiscard]] bool begin_move(RoomId room, std::size_t thread);
  void on_departed(RoomId room, std::shared_ptr<HostedRoom> moving);
  void on_closed(RoomId room) { moves_.erase(room); }
  // Where it is, or is going. Nothing unless it is open.
  [[nodiscard]] std::optional<std::size_t> final_thread_of(RoomId room) const;

  // Brings the filter up to date with the lane table.
  bool steer() { return !lanes_->take_change() || links_.steer(*lanes_); }
  // Takes out of the filter what has not been needed for a while.
  void tidy(TimePoint now);

 private:
  struct Move {
    std::size_t to = 0;
    std::vector<RoomOrder> held;
  };

  const Settings* settings_;
  LaneTable* lanes_;
  RoomRegistry* registry_;
  Links links_;
  std::map<RoomId, Move> moves_;
  std::set<Lane> unused_lanes_;  // moved ones, when it last tidied
  TimePoint next_tidying_ = TimePoint::min();
};

}  // namespace tactus
