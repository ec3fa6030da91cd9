#pragma once

#include "placement/room_order.hpp"
#include "settings/settings.hpp"

namespace tactus {

// A room's checkpoint, as a server finds it when it starts.
struct StoredCheckpoint {
  // A room that has crashed its process this often is not tried again. A crash is forgotten after that time.
  static constexpr std::int64_t crashes_to_set_aside = 2;
  static constexpr std::chrono::minutes crash_memory{10};

  // What is kept of a room that is set aside.
  [[nodiscard]] static std::string save_name(const std::string& match_id) { return match_id + "-crashed"; }

  std::string match_id;
  std::string room;
  Buffer file;
  double logged_at = 0;  // in seconds since 1970
  std::int64_t crashes = 0;
};

// Decodes it, and checks all that can be known without running the game. `now` is in seconds since 1970.
[[nodiscard]] Recovery plan_recovery(const Settings& settings, const StoredCheckpoint& stored, double now);

}  // namespace tactus
