#pragma once

#include <cstddef>
#include <utility>

#include <tactus/time.hpp>

namespace tactus {

// How fast a socket's receive buffer has been filling, in places that each hold one small datagram.
class ReceiveRate {
 public:
  // The kernel rounds a datagram's memory up, by as much as its size again.
  void count(std::size_t bytes) noexcept { places_ += 1 + bytes / small_bytes; }

  // What was counted since the last call came within this time.
  void settle(Duration waited) noexcept {
    const auto places = static_cast<double>(std::exchange(places_, 0));
    per_second_ = (per_second_ * smoothing_seconds + places) / (smoothing_seconds + to_seconds(waited));
  }

  [[nodiscard]] double per_second() const noexcept { return per_second_; }

 private:
  static constexpr std::size_t small_bytes = 512;
  static constexpr double smoothing_seconds = 0.05;

  std::size_t places_ = 0;
  double per_second_ = 0;
};

}  // namespace tactus
