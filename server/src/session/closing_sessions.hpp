#pragma once

#include <memory>

#include "session/seat.hpp"
#include "util/ring.hpp"

namespace tactus {

// Seats that have left their room. Each stays for a while, to deliver its last events and the reason.
class ClosingSessions {
 public:
  void add(std::unique_ptr<Seat> seat, const Goodbye& goodbye) {
    seat->dismiss(goodbye);
    if (!seat->connected()) return;
    if (seats_.size() == capacity) forget_oldest();
    seats_.push_back({std::move(seat), std::nullopt});
  }

  void serve(TimePoint now) {
    for (std::size_t index = 0; index < seats_.size(); ++index) {
      auto& [seat, until] = seats_[index];
      until = until.value_or(now + stay);
      seat->linger(now);
    }
    while (!seats_.empty() && seats_.front().until <= now) forget_oldest();
  }

  [[nodiscard]] bool empty() const noexcept { return seats_.empty(); }

  [[nodiscard]] bool all_delivered() const noexcept {
    for (std::size_t index = 0; index < seats_.size(); ++index) {
      if (seats_[index].seat->has_undelivered()) return false;
    }
    return true;
  }

 private:
  static constexpr std::size_t capacity = 8192;
  static constexpr Duration stay = std::chrono::seconds{5};

  struct Departure {
    std::unique_ptr<Seat> seat;
    std::optional<TimePoint> until;
  };

  void forget_oldest() noexcept {
    seats_.front().seat.reset();
    seats_.pop_front();
  }

  Ring<Departure> seats_;
};

}  // namespace tactus
