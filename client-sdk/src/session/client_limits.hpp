#pragma once

#include <algorithm>
#include <string_view>

#include <tactus/time.hpp>

namespace tactus {

// Given the commands that are not yet confirmed. With this, an honest client stays inside a server's buffer for unread
// messages.
[[nodiscard]] inline bool has_room_for_command(std::size_t count, std::size_t bytes, std::string_view data) noexcept {
  return count < 1024 && bytes + data.size() <= std::size_t{256} << 10U;
}

// A present time that is far from the call is not believed.
[[nodiscard]] inline TimePoint believed_present(TimePoint present, TimePoint now) noexcept {
  constexpr Duration furthest = std::chrono::milliseconds{250};
  return std::clamp(present, now - furthest, now + furthest);
}

}  // namespace tactus
