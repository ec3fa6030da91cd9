#include "outbox/job.hpp"

#include <stdexcept>

#include "util/current_error.hpp"
#include "util/text.hpp"

namespace tactus {

void Job::run(const GameType& game) {
  running_room = started_in;
  try {
    result = game.work(request);
    if (result.size() > max_message_bytes) throw std::length_error{"a job's result holds at most 16,384 bytes"};
  } catch (...) {
    result = clip_text(current_error(), max_message_bytes);
    failed = true;
  }
  running_room = {};
  done = true;
}

}  // namespace tactus
