#pragma once

#include <memory>
#include <optional>

#include "placement/admission.hpp"

namespace tactus {

// What became of the admissions that a tick thread was given. It is all that placement knows of who is where.
struct PlacementEvent {
  enum class Kind : std::uint8_t {
    arrived,      // the admission's first packet came
    left,         // the ticket's seat ended, or was refused, for the reason
    room_closed,  // or would not open, for the reason
    misplaced,    // the admission's room had closed or filled up, so it needs another
  };

  Kind kind = Kind::arrived;
  std::unique_ptr<Admission> admission;
  Ticket ticket = 0;
  RoomId room = 0;
  Reason reason = Reason::none;
};

// A tick thread's line to the thread that places players. No call blocks.
class PlacementLink {
 public:
  virtual ~PlacementLink() = default;

  [[nodiscard]] virtual std::optional<Admission> next_admission() = 0;
  // Events arrive in order, and none is lost.
  virtual void tell(PlacementEvent event) = 0;
};

}  // namespace tactus
