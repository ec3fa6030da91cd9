#pragma once

#include "coordinator/inheritance.hpp"
#include "coordinator/request_router.hpp"
#include "coordinator/room_balancer.hpp"
#include "coordinator/room_waker.hpp"
#include "coordinator/seat_keeper.hpp"
#include "handover/heir.hpp"
#include "handshake/handshake_server.hpp"

namespace tactus {

// All that is decided for a server as a whole: who gets in, where each room runs, and where each of the backend's
// requests goes. The handshake thread drives it, and so does the harness. Owns no clock, socket or thread.
class Coordinator {
 public:
  struct Links {
    HandshakeServer::Links handshakes;
    RoomMover::Links rooms;
    // What each tick thread has last shown of itself.
    std::function<std::vector<ThreadStatus>()> read_threads;
    std::function<void(const LogEntry&)> log;
    // The answers come to `follow`. None is lost.
    std::function<void(ImageTask)> ask_keeper;
    // These are for hand-overs. `drain` begins the one that follows a hand-over of all the rooms.
    SendDatagram send;
    std::function<HeirLookup(const std::string&)> find_heir;
    std::function<void(const MoveNote&)> note_move;
    std::function<void(TimePoint)> drain;
    std::function<std::string()> web_address = [] { return std::string{}; };
  };

  // All that it is given must outlive it.
  Coordinator(const Settings& settings, const KeyRing& keys, LaneTable& lanes, Entropy entropy, Links links);

  // Returns the reply, if there is one.
  [[nodiscard]] Buffer receive(const Datagram& datagram, WallTime wall_time);
  void submit(BackendRequest request, TimePoint now);
  void follow(ImageNews news, TimePoint now);
  // These two take what a tick thread says.
  void update(std::size_t thread, RoomPlacement::ThreadState state);
  void follow(std::size_t thread, PlacementEvent event, TimePoint now);
  // After all of those, and at least every few tenths of a second while there are rooms.
  void keep_house(TimePoint now);
  // While this holds, that is due every few milliseconds.
  [[nodiscard]] bool is_handing_over() const noexcept { return giver_.is_busy() || heir_.is_busy(); }
  static constexpr Duration hand_over_interval = std::chrono::milliseconds{2};

  // From now on no room opens, or moves to another thread.
  void drain(TimePoint now);
  // While it hands all its rooms over, and the tick threads know of no drain.
  [[nodiscard]] std::optional<TimePoint> coming_drain_deadline() const noexcept { return giver_.drain_deadline(); }
  // Last of all.
  void stop(TimePoint now) { giver_.abandon(now); }
  // Before anything else.
  void inherit(Inheritance left, TimePoint now);

  [[nodiscard]] const SocketCounters& counters() const noexcept { return handshakes_.counters(); }
  [[nodiscard]] const HandOverCounts& hand_over_counts() const noexcept { return hand_overs_.counts; }

 private:
  [[nodiscard]] HandshakeServer::Links handshake_links();
  [[nodiscard]] HandOverContext::Links hand_over_links();
  void submit_hand_over(BackendRequest request, TimePoint now);
  void follow_hand_over(PlacementEvent event, TimePoint now);
  void follow_placement(std::size_t thread, PlacementEvent event, TimePoint now);
  [[nodiscard]] bool begin_move(RoomId room, std::size_t thread);

  const Settings* settings_;
  const LaneTable* lanes_;
  Links links_;
  RoomPlacement placement_;
  HandshakeServer handshakes_;
  RoomMover mover_;
  RequestRouter requests_{*settings_, placement_, mover_, links_.ask_keeper};
  RoomWaker waker_{placement_, mover_, {links_.ask_keeper, links_.log}};
  RoomBalancer balancer_{*settings_};
  SeatKeeper seats_{mover_};
  HandOverContext hand_overs_;
  Giver giver_{hand_overs_};
  Heir heir_{hand_overs_, giver_};
  TimePoint next_housekeeping_ = TimePoint::min();
  bool draining_ = false;
};

}  // namespace tactus
