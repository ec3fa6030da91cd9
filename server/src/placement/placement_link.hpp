#pragma once

#include <memory>
#include <optional>

#include <tactus/backend.hpp>

#include "placement/room_order.hpp"

namespace tactus {

// What became of the admissions and orders that a tick thread was given. It is all that placement knows of who is
// where.
struct PlacementEvent {
  enum class Kind : std::uint8_t {
    arrived,      // the admission's first packet came
    left,         // the ticket's seat ended, or was refused, for the reason
    room_closed,  // or would not open, for the reason
    misplaced,    // the admission's room had closed, filled up or moved, so it needs another
    seated,       // the game accepted the ticket's player; told only with one_seat_per_player
    awaited,      // instead of that, for a player who had the seat before a crash
    answered,     // the order with the serial was carried out, or not
    departed,     // the room has left its thread
    captured,     // the order with the serial no longer needs its room, and is answered once that is on the disk
    woke,         // or was recovered, at the tick. The reply says why not, or why without its frames
    fell_asleep,  // the room of the name is about to close, and its image is on its way to the disk
    outlived,     // the room of the name had woken, and its match is about to end for the reason
    hand_over,    // `news` of the one with the serial
  };

  Kind kind = Kind::arrived;
  std::unique_ptr<Admission> admission;
  Ticket ticket = 0;
  RoomId room = 0;
  Reason reason = Reason::none;
  std::uint64_t serial = 0;
  BackendReply reply;
  std::shared_ptr<HostedRoom> moving;
  std::string name;
  std::int64_t tick = 0;
  std::shared_ptr<HandOverNews> news;
};

// All that a tick thread is given comes in one order.
using Errand = std::variant<Admission, RoomOrder>;

// A tick thread's line to the thread that places players. No call blocks.
class PlacementLink {
 public:
  virtual ~PlacementLink() = default;

  [[nodiscard]] virtual std::optional<Errand> next_errand() = 0;
  // Events arrive in order, and none is lost.
  virtual void tell(PlacementEvent event) = 0;
  void tell_of_hand_over(std::uint64_t serial, HandOverNews news) {
    tell({.kind = PlacementEvent::Kind::hand_over,
          .serial = serial,
          .news = std::make_shared<HandOverNews>(std::move(news))});
  }
};

}  // namespace tactus
