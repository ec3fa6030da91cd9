#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "room/room.hpp"
#include "shard/phase_schedule.hpp"
#include "telemetry/phase_timer.hpp"
#include "telemetry/span_recorder.hpp"
#include "telemetry/status.hpp"

namespace tactus {

// A room, with what its shard keeps about it.
struct HostedRoom {
  Room room;
  OverrunAttribution blame;
  std::size_t group = 0;
  Duration short_tick = std::chrono::hours{1};  // the least of its recent ticks' lengths
  bool automatic = false;                       // opened for players who named no room
  bool idle_owed = false;
  bool closed = false;
  RoomRecord record;
};

// Opens and closes a shard's rooms, and decides who goes where.
class ShardRooms {
 public:
  ShardRooms(ShardContext& context, ClosingSessions& closing, PhaseTimer& timer, SpanRecorder& spans)
      : context_{&context}, closing_{&closing}, timer_{&timer}, spans_{&spans}, epoch_{timer.now()} {}

  // Puts the seat in the room that the claims lead to, opening it if need be; or refuses it.
  void place(std::unique_ptr<Seat> seat, const Claims& claims);
  // Whether the join needs a new room, and the newest have yet to show what they cost.
  [[nodiscard]] bool must_wait(const Claims& claims) const noexcept;

  // Tells the players and the hook, and settles the room's ledger. The room stays in the list until `sweep`.
  void close(HostedRoom& hosted, const Goodbye& goodbye, std::string error = {});
  void sweep();
  // Closes every room, and opens no more.
  void shut();

  // It reuses the tenancy's memory.
  void read_tenancy(Tenancy& tenancy) const;

  // Oldest first.
  [[nodiscard]] const std::vector<std::unique_ptr<HostedRoom>>& rooms() const noexcept { return rooms_; }
  // The same rooms, in the order in which they fall due.
  [[nodiscard]] const std::vector<HostedRoom*>& train() const noexcept { return train_; }

 private:
  enum class Headroom : std::uint8_t { enough, unknown, none };

  [[nodiscard]] HostedRoom* find(const Claims& claims) const noexcept;
  [[nodiscard]] HostedRoom* find_named(std::string_view name) const noexcept;
  [[nodiscard]] HostedRoom* find_automatic(std::string_view subject) const noexcept;
  [[nodiscard]] HostedRoom* find_to_watch() const noexcept;
  [[nodiscard]] std::variant<HostedRoom*, Reason> open(const Claims& claims);
  [[nodiscard]] double age_of(const HostedRoom& hosted) const noexcept;  // in seconds
  // Its mean share of the thread, once it is old enough to have one.
  [[nodiscard]] std::optional<double> load_of(const HostedRoom& hosted) const noexcept;
  [[nodiscard]] Headroom headroom() const noexcept;
  [[nodiscard]] std::string unused_name();
  [[nodiscard]] PhaseSchedule timetable() const noexcept;
  void report(RoomReport room);

  ShardContext* context_;
  ClosingSessions* closing_;
  PhaseTimer* timer_;
  SpanRecorder* spans_;
  TimePoint epoch_;
  std::vector<std::unique_ptr<HostedRoom>> rooms_;
  std::vector<HostedRoom*> train_;
  // Hashes of the latest names. Allocated whole at the start, so that memory does not grow with matches played.
  Ring<std::uint64_t> ended_matches_{max_ended_matches};
  std::uint64_t automatic_rooms_ = 0;
  std::uint64_t automatic_joins_ = 0;
  bool shut_ = false;
};

}  // namespace tactus
