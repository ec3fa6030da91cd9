#pragma once

#include <list>
#include <set>

#include "backend/backend_request.hpp"
#include "handover/outgoing_room.hpp"

namespace tactus {

// Hands rooms over to other servers: one that the backend names, or all of them, a few at a time. Owns no clock.
class Giver {
 public:
  // The context must outlive it.
  explicit Giver(HandOverContext& context) noexcept : context_{&context} {}
  Giver(const Giver&) = delete;
  Giver& operator=(const Giver&) = delete;
  // Replies to all who still wait.
  ~Giver();

  // For a request without faults. The first needs its room open. The second tries again the rooms that have stayed.
  void give_room(BackendRequest request, const RoomAssignment& room, TimePoint now);
  void give_all(const BackendRequest& request, TimePoint now);

  // False if the datagram is not for a giver.
  bool receive(const Datagram& datagram);
  // Each ignores what is about no hand-over of its own.
  void follow(std::uint64_t serial, HandOverNews news, TimePoint now);
  void follow(ImageNews news, TimePoint now);
  void on_closed(RoomId room, Reason reason, TimePoint now);

  // Every few milliseconds while it is busy. Once, after `give_all`, it returns the deadline of the drain that is to
  // follow. `expects_rooms` keeps that waiting.
  [[nodiscard]] std::optional<TimePoint> serve(bool expects_rooms, TimePoint now);
  // For a server that is stopping.
  void abandon(TimePoint now);

  [[nodiscard]] bool is_busy() const noexcept { return !rooms_.empty() || exodus_; }
  // Of the drain that is to follow.
  [[nodiscard]] std::optional<TimePoint> drain_deadline() const noexcept {
    return exodus_ ? std::optional{exodus_->drain_deadline} : std::nullopt;
  }
  // Whether it has not yet been settled where the room, or the match, is to run.
  [[nodiscard]] bool is_giving(RoomId room) const noexcept;
  [[nodiscard]] bool is_offering(const std::string& match_id) const noexcept;

 private:
  using Stage = OutgoingRoom::Stage;

  // Of all the rooms.
  struct Exodus {
    std::string heir;
    HeirLookup lookup;
    TimePoint drain_deadline;
    TimePoint deadline;
    std::set<RoomId> tried;
    std::set<std::uint64_t> serials;  // of those attempts
    std::string why_unreachable;
    std::optional<PeerCall> names;  // until the retired ones have gone
    bool has_sent_names = false;
  };

  // Returns whether any room is yet to be tried.
  bool begin_next_rooms(TimePoint now);
  void send_room_names(TimePoint now);
  [[nodiscard]] std::size_t count_up_to(Stage stage) const noexcept;
  [[nodiscard]] std::optional<std::string> why_not_possible() const;

  HandOverContext* context_;
  std::list<OutgoingRoom> rooms_;
  std::optional<Exodus> exodus_;
};

}  // namespace tactus
