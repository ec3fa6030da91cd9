#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "placement/admission.hpp"
#include "settings/settings.hpp"
#include "util/recent_table.hpp"
#include "util/ring.hpp"

namespace tactus {

// How many names of matches that ended a server refuses, for each of its tick threads.
inline constexpr std::size_t max_retired_names = 16'384;

// A player who has not arrived by then is hardly coming, and a room that has opened shows in its thread's load.
inline constexpr Duration arrival_time = std::chrono::seconds{2};

// Every room of a server and who is in it, with the rooms and players that are still on their way. RoomPlacement
// decides from it. Owns no clock.
class RoomRegistry {
 public:
  enum class Stage : std::uint8_t { planned, open, closed };

  struct Headcount {
    std::size_t seated = 0;
    std::size_t expected = 0;  // were sent here a moment ago
  };

  struct Entry {
    RoomAssignment room;
    Stage stage = Stage::planned;
    Headcount players;
    Headcount spectators;
    std::size_t bookings = 0;                   // a room that is not open is forgotten with its last
    std::optional<std::string> first_audience;  // if it opened on another server
  };

  struct RoomCount {
    std::size_t planned = 0;
    std::size_t open = 0;
  };

  // Both must outlive it.
  RoomRegistry(const Settings& settings, LaneTable& lanes);

  // Gives a new room its id, and a name if it has none. It must be booked at once.
  [[nodiscard]] RoomAssignment plan(RoomAssignment room, std::optional<std::string> first_audience = {});
  void book(Ticket ticket, const Claims& claims, RoomId room, TimePoint now);
  void cancel(Ticket ticket);
  // For an admission that was placed anew, and so has an id from before.
  void note_session(Ticket ticket, SessionId session);
  // The same for a room that the backend is opening, until the second call says whether it has.
  void hold(RoomId room) { ++rooms_.at(room).bookings; }
  void release(RoomId room, bool has_opened);
  // Stops counting on those who have not come, and later forgets them.
  void expire(TimePoint now);

  void arrive(const Admission& admission, TimePoint now);
  void leave(Ticket ticket, Reason reason, std::size_t thread, TimePoint now);
  void close(RoomId room, Reason reason);
  void retire(std::string_view name);
  // As hashes, oldest first, for another server's registry.
  [[nodiscard]] std::vector<std::uint64_t> retired_names() const;
  void retire_hashes(const std::vector<std::uint64_t>& hashes);

  // Takes the room's lane with it, so the room must have that to itself.
  void move(RoomId room, std::size_t thread);
  // Steers each session to its room's thread.
  void pin_strays();

  [[nodiscard]] const Entry& at(RoomId room) const { return rooms_.at(room); }
  // Null unless it is open.
  [[nodiscard]] const RoomAssignment* open_room(RoomId room) const;
  [[nodiscard]] std::vector<RoomAssignment> open_rooms() const;
  // Of the rooms that are open or planned.
  [[nodiscard]] std::vector<std::string> names_in_use() const;
  // The newest room of this name, which may have closed; or null.
  [[nodiscard]] const Entry* named(const std::string& name) const;
  // Oldest first, and none that has closed.
  [[nodiscard]] const std::set<RoomId>& automatic_rooms() const noexcept { return automatic_; }
  // The automatic room in which this player has a seat, or with `or_expected` is about to have one; or null.
  [[nodiscard]] const Entry* room_of(const std::string& player, bool or_expected) const;
  [[nodiscard]] bool is_retired(std::string_view name) const noexcept;

  [[nodiscard]] RoomCount rooms_on(std::size_t thread) const noexcept { return by_thread_[thread]; }
  [[nodiscard]] std::size_t rooms_in(Lane lane) const noexcept { return by_lane_[lane]; }
  [[nodiscard]] bool is_booked(Ticket ticket) const noexcept { return bookings_.contains(ticket); }
  // That of a ticket's room. If its seat has lately ended, one that leads to the thread on which it did.
  [[nodiscard]] std::optional<Lane> lane_of(Ticket ticket, TimePoint now);

 private:
  enum class Presence : std::uint8_t { expected, overdue, seated };
  using PlayerIndex = std::multimap<std::string, Ticket>;

  struct Booking {
    RoomId room = 0;
    bool spectator = false;
    Presence presence = Presence::expected;
    TimePoint made;
    std::optional<PlayerIndex::iterator> indexed;
    std::optional<SessionId> stray_session;  // its id, if that is of another lane than its room's
  };

  struct Dated {
    Ticket ticket = 0;
    TimePoint made;
  };

  void add(const RoomAssignment& room);
  void retire_hash(std::uint64_t hash);
  void set_stage(Entry& entry, Stage stage);
  void set_presence(Booking& booking, Presence presence);
  void forget_if_unused(RoomId room);
  // Null unless that very booking is still waiting for its player.
  [[nodiscard]] Booking* unanswered(const Dated& dated);

  const Settings* settings_;
  LaneTable* lanes_;

  std::map<RoomId, Entry> rooms_;
  std::map<std::string, RoomId> by_name_;
  std::set<RoomId> automatic_;
  std::vector<RoomCount> by_thread_;
  std::vector<std::size_t> by_lane_;
  RoomId last_room_ = 0;
  std::uint64_t last_automatic_number_ = 0;
  // Hashes of the latest. Allocated whole at the start, so that memory does not grow with matches played.
  Ring<std::uint64_t> retired_names_;

  std::map<Ticket, Booking> bookings_;
  PlayerIndex by_player_;
  Ring<Dated> expected_;
  Ring<Dated> overdue_;
  RecentTable<Ticket, std::size_t> ended_seats_;  // and their threads
};

}  // namespace tactus
