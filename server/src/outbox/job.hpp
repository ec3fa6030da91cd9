#pragma once

#include <atomic>
#include <string>

#include <tactus/game.hpp>

#include "util/running_room.hpp"

namespace tactus {

// One of a game's slow jobs, between its room and a worker. The room leaves it alone from handing it over until it is
// done.
struct Job {
  // On a worker. A failure becomes the result.
  void run(const GameType& game);

  RunningRoom started_in;
  std::uint32_t id = 0;
  std::string request;
  std::string result;
  bool failed = false;
  std::atomic<bool> done = false;
};

}  // namespace tactus
