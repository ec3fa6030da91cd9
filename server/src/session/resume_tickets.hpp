#pragma once

#include <unordered_map>

#include <tactus/reason.hpp>

#include "placement/admission.hpp"
#include "util/recent_table.hpp"

namespace tactus {

class Seat;

// The seats that can be resumed, and why those that lately ended cannot.
class ResumeTickets {
 public:
  void hold(Ticket ticket, Seat& seat) { held_.emplace(ticket, &seat); }
  void forget(Ticket ticket) noexcept { held_.erase(ticket); }

  void make_void(Ticket ticket, Reason reason, TimePoint now) {
    if (held_.erase(ticket) > 0 && reason != Reason::left) voided_.put(ticket, reason, now);
  }

  // For one from before a crash, which no seat has held since.
  void let_lapse(Ticket ticket, Reason reason, TimePoint now) { voided_.put(ticket, reason, now); }

  // Null if the ticket is void.
  [[nodiscard]] Seat* seat_of(Ticket ticket) const noexcept {
    const auto found = held_.find(ticket);
    return found == held_.end() ? nullptr : found->second;
  }

  [[nodiscard]] Reason why_void(Ticket ticket, TimePoint now) {
    const auto* reason = voided_.find(ticket, now);
    return reason != nullptr ? *reason : Reason::timed_out;
  }

 private:
  std::unordered_map<Ticket, Seat*> held_;
  RecentTable<Ticket, Reason> voided_{max_ended_seats, ended_seat_lifetime};
};

}  // namespace tactus
