#pragma once

#include <optional>
#include <vector>

#include "placement/moved_room.hpp"
#include "placement/placement_link.hpp"
#include "placement/room_registry.hpp"
#include "placement/sleeping_rooms.hpp"

namespace tactus {

// Decides which room each player enters, and on which tick thread and in which lane a new room opens. A tick thread
// that cannot follow an assignment hands it back, unless it has an empty seat for a player who will take any. Owns no
// clock.
class RoomPlacement {
 public:
  struct ThreadState {
    double load = 0;  // the share of its time that it works
    bool stuck = false;
    bool overloaded = false;  // it would refuse a new room
    bool has_slow_room = false;
  };

  // Both must outlive it.
  RoomPlacement(const Settings& settings, LaneTable& lanes);

  void update(std::size_t thread, const ThreadState& state) noexcept { threads_[thread].state = state; }
  // Until the next update.
  void note_overloaded(std::size_t thread) noexcept { threads_[thread].state.overloaded = true; }
  // From now on no room opens, and automatic ones take no strangers.
  void drain() noexcept { draining_ = true; }
  // Returns a misplaced admission, with its new destination. That may change the lane table.
  [[nodiscard]] std::optional<Admission> follow(std::size_t thread, PlacementEvent event, TimePoint now);

  // Books the place that it gives.
  [[nodiscard]] Destination place(const Claims& claims, Ticket ticket, TimePoint now) {
    return assign({claims, now}, ticket);
  }
  // For a room that the backend opens. The registry must be told to `release` the room that this gives.
  [[nodiscard]] Destination place_room(const std::string& name, TimePoint now);
  // For an admission that never reached its thread.
  void cancel(Ticket ticket) { registry_.cancel(ticket); }
  // For a room of the server before, whatever the load. The registry must be told to `release` it, and then this to
  // `end_recovery`.
  [[nodiscard]] RoomAssignment place_recovered(const std::string& name, bool automatic,
                                               std::optional<std::string> first_audience, TimePoint now);
  void end_recovery() noexcept { --recovering_; }
  // Whether there are rooms whose seats are not known yet.
  [[nodiscard]] bool is_recovering() const noexcept { return recovering_ > 0; }

  // For a room that another server offers. The registry must be told to `release` the room that this gives.
  [[nodiscard]] Destination place_inherited(const std::string& name, const RoomImage& record, TimePoint now);
  // For a while, whoever names that room is sent after it.
  void note_moved(const std::string& name, HeirAddress heir, TimePoint now) { moved_.put(name, std::move(heir), now); }
  void note_back(const std::string& name) { moved_.erase(name); }
  // Of the rooms that have not closed, that sleep, and that have lately moved.
  [[nodiscard]] std::vector<std::string> names_in_use() const;
  // For a server that is leaving, except where it has a name in use. Returns the names.
  [[nodiscard]] std::vector<std::string> forget_moves_to(const std::string& peer, std::vector<std::string> in_use,
                                                         TimePoint now);
  // Null unless it has lately moved, and has not been brought back asleep.
  [[nodiscard]] const HeirAddress* heir_of(const std::string& name, TimePoint now) {
    return sleeping_.contains(name) ? nullptr : moved_.find(name, now);
  }
  // Of the room that these claims lead to, if that opened on another server.
  [[nodiscard]] std::optional<std::string> first_audience_for(const Claims& claims) const;

  [[nodiscard]] std::size_t thread_of(SessionId session) const noexcept { return lanes_->thread_of_session(session); }

  [[nodiscard]] RoomRegistry& registry() noexcept { return registry_; }
  [[nodiscard]] SleepingRooms& sleeping_rooms() noexcept { return sleeping_; }
  // Those that were planned since the last call. The registry must be told to `release` each.
  [[nodiscard]] std::vector<RoomAssignment> take_rooms_to_wake() noexcept { return std::exchange(to_wake_, {}); }

 private:
  using Entry = RoomRegistry::Entry;

  struct Request {
    const Claims& claims;
    TimePoint now;
    std::optional<std::size_t> thread;  // to which the session is steered, if it has its id already
  };

  struct ThreadLoad {
    ThreadState state;
    Ring<TimePoint> new_rooms;  // too new to show in its load
  };

  [[nodiscard]] Admission place_again(Admission admission, TimePoint now);
  void forget_old_rooms(TimePoint now);
  [[nodiscard]] Destination assign(const Request& request, Ticket ticket);
  [[nodiscard]] Destination place_by_name(const Request& request);
  [[nodiscard]] Destination place_player(const Request& request);
  [[nodiscard]] Destination place_spectator(const Request& request) const;
  [[nodiscard]] Destination plan_room(const Request& request, std::optional<std::size_t> wanted_thread);
  [[nodiscard]] std::optional<std::size_t> thread_to_stay_on(const Request& request) const noexcept;
  [[nodiscard]] bool is_unfit(std::size_t thread) const noexcept;

  [[nodiscard]] bool can_reach(const Request& request, Lane lane) const noexcept;
  // The oldest automatic room within the request's reach that is suitable; or null.
  template <class Suitable>
  [[nodiscard]] const Entry* find_automatic(const Request& request, Suitable is_suitable) const;
  [[nodiscard]] std::size_t best_thread() const;
  [[nodiscard]] Lane emptiest_lane(std::size_t thread) const noexcept;
  [[nodiscard]] bool has_space_beyond_planned(std::size_t thread) const noexcept;

  const Settings* settings_;
  const LaneTable* lanes_;
  RoomRegistry registry_;
  SleepingRooms sleeping_;
  std::vector<RoomAssignment> to_wake_;
  RecentTable<std::string, HeirAddress> moved_{max_retired_names, MovedRoom::memory};
  std::vector<ThreadLoad> threads_;
  std::size_t recovering_ = 0;
  bool draining_ = false;
};

}  // namespace tactus
