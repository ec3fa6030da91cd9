#pragma once

#include "coordinator/room_mover.hpp"

namespace tactus {

// For one_seat_per_player. A player's older seat ends only once a game has accepted them in the newer.
class SeatKeeper {
 public:
  // The mover must outlive it.
  explicit SeatKeeper(RoomMover& mover) noexcept : mover_{&mover} {}

  void on_arrived(const Admission& admission) {
    arrivals_[admission.ticket] = {admission.claims->subject, std::get<RoomAssignment>(admission.destination)};
  }

  void on_seated(Ticket ticket) {
    const auto older = std::exchange(seats_[arrivals_.at(ticket).player], ticket);
    if (older != ticket) replace(older);
  }

  // Its room may have recovered only after the player joined another.
  void on_awaited(Ticket ticket) {
    if (!seats_.try_emplace(arrivals_.at(ticket).player, ticket).second) replace(ticket);
  }

  void on_left(Ticket ticket) {
    const auto arrival = arrivals_.extract(ticket);
    const auto seat = arrival ? seats_.find(arrival.mapped().player) : seats_.end();
    if (seat != seats_.end() && seat->second == ticket) seats_.erase(seat);
  }

 private:
  struct Arrival {
    std::string player;
    RoomAssignment room;
  };

  void replace(Ticket ticket) {
    if (const auto found = arrivals_.find(ticket); found != arrivals_.end())
      mover_->send({.kind = RoomOrder::Kind::replace_seat, .room = found->second.room, .ticket = ticket});
  }

  RoomMover* mover_;
  std::map<Ticket, Arrival> arrivals_;
  std::map<std::string, Ticket> seats_;  // each player's newest
};

}  // namespace tactus
