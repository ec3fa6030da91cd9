#pragma once

#include <list>

#include "handover/giver.hpp"
#include "handover/incoming_room.hpp"

namespace tactus {

// Takes the rooms that other servers hand over. Owns no clock.
class Heir {
 public:
  // Both must outlive it. The giver is this server's own.
  Heir(HandOverContext& context, const Giver& giver) noexcept : context_{&context}, giver_{&giver} {}

  // A hello can be replayed, so only a packet under these keys makes a link.
  void expect(const SessionSetup& setup, const Datagram& hello) {
    greeted_.put(setup.id, {setup, hello.route}, hello.arrival);
  }
  // False if the datagram is not for an heir.
  bool receive(const Datagram& datagram);
  void take_word(const CommitWord& word, TimePoint now);
  void on_closed(RoomId room);
  // Every few milliseconds while it is busy.
  void serve(TimePoint now);
  // Refuses those that their servers can still keep.
  void drain(TimePoint now);

  // Null unless it has that serial.
  [[nodiscard]] IncomingRoom* find(std::uint64_t serial) noexcept;
  [[nodiscard]] bool is_busy() const noexcept { return !rooms_.empty(); }
  // Whether a room may yet open.
  [[nodiscard]] bool expects_rooms() const noexcept;

 private:
  using Stage = IncomingRoom::Stage;

  static constexpr std::size_t max_greeted = 256;

  struct Greeted {
    SessionSetup setup;
    Route route;
  };

  void vet(const std::string& match_id, TimePoint now);

  HandOverContext* context_;
  const Giver* giver_;
  RecentTable<SessionId, Greeted> greeted_{max_greeted, PeerLink::longest_silence};
  std::list<IncomingRoom> rooms_;
};

}  // namespace tactus
