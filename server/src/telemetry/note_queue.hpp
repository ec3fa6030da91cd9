#pragma once

#include "telemetry/visit_note.hpp"
#include "util/spsc_queue.hpp"

namespace tactus {

// Takes notes from a thread that must not wait to the one that logs them. Those that do not fit are counted.
class NoteQueue {
 public:
  void push(VisitNote note) {
    if (!notes_.push(std::move(note))) ++lost_;  // NOLINT(performance-move-const-arg): the queue takes nothing else
  }

  [[nodiscard]] std::optional<VisitNote> pop() { return notes_.pop(); }
  [[nodiscard]] std::uint64_t take_lost() noexcept { return lost_.exchange(0); }

 private:
  SpscQueue<VisitNote> notes_{1024};
  std::atomic<std::uint64_t> lost_ = 0;
};

}  // namespace tactus
