#pragma once

#include <sys/socket.h>
#include <sys/time.h>

#include <cstring>

#include "net/arrival_clock.hpp"

namespace tactus {

// The socket option that asks for stamps, their type of message, and what that holds.
#ifdef SO_TIMESTAMPNS
inline constexpr int receive_stamp_option = SO_TIMESTAMPNS;
inline constexpr int receive_stamp_message = SCM_TIMESTAMPNS;
using ReceiveStamp = timespec;
#else
inline constexpr int receive_stamp_option = SO_TIMESTAMP;
inline constexpr int receive_stamp_message = SCM_TIMESTAMP;
using ReceiveStamp = timeval;
[[nodiscard]] inline ArrivalClock::WallTime wall_time_of(const timeval& stamp) noexcept {
  return wall_time_of(timespec{stamp.tv_sec, stamp.tv_usec * 1000L});
}
#endif

// The time at which the kernel had a message, on a socket with that option and no other such.
[[nodiscard]] inline std::optional<ArrivalClock::WallTime> stamp_of(const msghdr& header) noexcept {
  const auto* message = CMSG_FIRSTHDR(&header);
  if (message == nullptr || message->cmsg_type != receive_stamp_message) return std::nullopt;
  ReceiveStamp time{};
  std::memcpy(&time, CMSG_DATA(message), sizeof time);
  return wall_time_of(time);
}

}  // namespace tactus
