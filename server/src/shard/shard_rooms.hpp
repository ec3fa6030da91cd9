#pragma once

#include "shard/room_costs.hpp"
#include "telemetry/phase_timer.hpp"
#include "telemetry/span_recorder.hpp"

namespace tactus {

// A shard's rooms, from their opening to their report.
class ShardRooms {
 public:
  ShardRooms(ShardContext& context, ClosingSessions& closing, PhaseTimer& timer, SpanRecorder& spans)
      : context_{&context}, closing_{&closing}, timer_{&timer}, spans_{&spans}, epoch_{timer.now()} {}

  // Null unless it is open.
  [[nodiscard]] HostedRoom* find(RoomId id) const noexcept;
  // The open one that holds this player's seat, or else the oldest that would give them one; or null.
  [[nodiscard]] const HostedRoom* automatic_room_for(std::string_view player) const noexcept;
  // Whether it has lately closed, or failed to open.
  [[nodiscard]] bool has_closed(RoomId id) const noexcept;
  [[nodiscard]] Headroom headroom() const noexcept;
  // Beside so many others that may yet open.
  [[nodiscard]] Reason why_not_open(std::size_t reserved = 0) const;

  // Gives the room, or why it cannot open. `match` is the claim of the first to arrive.
  [[nodiscard]] std::variant<HostedRoom*, Reason> open(const RoomAssignment& assigned, const std::string& match);
  // The same from the order's image, for a save or a room that wakes. Throws whatever keeps the game from loading it,
  // and has then changed nothing.
  [[nodiscard]] std::variant<HostedRoom*, Reason> open_image(const RoomOrder& order);
  // Opens the room, or else ends its match, and tells placement which.
  void recover(const RoomAssignment& assigned, const Recovery& recovery);
  // For a room that another server has given up, which is too late to refuse.
  void inherit(const RoomAssignment& assigned, const RoomSetup& setup, RoomBeginning beginning);
  void thaw(HostedRoom& hosted, TimePoint now);
  // Tells the players and the hook, and settles the room's ledger. If the room is one to fall asleep, it does that
  // instead of ending its match. It stays in the list until `sweep`.
  void close(HostedRoom& hosted, Goodbye goodbye, std::string error = {});
  void sweep();

  // Takes a room out, for another shard's `take_in`.
  [[nodiscard]] std::shared_ptr<HostedRoom> give_up(HostedRoom& hosted);
  void take_in(std::shared_ptr<HostedRoom> hosted);
  // For a room that is not to open here, with no reason if its image would not load. Those on their way to it are then
  // handed back.
  void note_closed(RoomId id, Reason reason);

  // Closes every room, and opens no more.
  void shut();

  // Oldest first.
  [[nodiscard]] const HostedRooms& all() const noexcept { return rooms_; }
  // The same rooms, in the order in which they fall due.
  [[nodiscard]] const std::vector<HostedRoom*>& in_tick_order() const noexcept { return tick_order_; }

 private:
  static constexpr std::size_t max_closed_ids = 16'384;

  [[nodiscard]] std::optional<Simulation> create_game(const RoomSetup& setup, TrackedMatch& match);
  [[nodiscard]] std::shared_ptr<TrackedMatch> begin_match(const RoomAssignment& assigned, std::string id,
                                                          bool has_slept);
  HostedRoom* host(const RoomAssignment& assigned, std::shared_ptr<TrackedMatch> match, const RoomSetup& setup,
                   RoomBeginning beginning);
  void book_awaited(const RoomAssignment& assigned, const Room& room, const RoomImage& image);
  void book(const RoomAssignment& assigned, Ticket ticket, Claims claims);
  [[nodiscard]] std::size_t group_of(const Room& room) const noexcept;
  void note_outlived(const std::string& room, const std::string& match_id, Reason reason);
  [[nodiscard]] bool falls_asleep(const HostedRoom& hosted, Reason reason) const noexcept;
  HostedRoom* add(std::shared_ptr<HostedRoom> hosted);

  ShardContext* context_;
  ClosingSessions* closing_;
  PhaseTimer* timer_;
  SpanRecorder* spans_;
  TimePoint epoch_;

  HostedRooms rooms_;
  std::vector<HostedRoom*> tick_order_;
  // For admissions that were on their way. Allocated whole, so that memory does not grow with matches played.
  Ring<RoomId> closed_ids_{max_closed_ids};
  bool shut_ = false;
};

}  // namespace tactus
