#pragma once

#include <sys/socket.h>

#include <cstring>

#include "net/arrival_clock.hpp"

namespace tactus {

// The time at which the kernel had a message, on a socket with SO_TIMESTAMPNS and no other such option.
[[nodiscard]] inline std::optional<ArrivalClock::WallTime> stamp_of(const msghdr& header) noexcept {
  const auto* message = CMSG_FIRSTHDR(&header);
  if (message == nullptr || message->cmsg_type != SCM_TIMESTAMPNS) return std::nullopt;
  timespec time{};
  std::memcpy(&time, CMSG_DATA(message), sizeof time);
  return wall_time_of(time);
}

}  // namespace tactus
