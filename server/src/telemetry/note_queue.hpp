#pragma once

#include "telemetry/rate_limited_log.hpp"
#include "telemetry/visit_note.hpp"
#include "util/spsc_queue.hpp"

namespace tactus {

// Takes notes from a thread that must not wait to the one that logs them. Those that do not fit are counted.
class NoteQueue {
 public:
  void push(VisitNote note) {
    if (!notes_.push(std::move(note))) ++lost_;  // NOLINT(performance-move-const-arg): the queue takes nothing else
  }

  // For the other end. `address_of` gives a route's text.
  template <class AddressOf>
  void write_to(RateLimitedLog& log, AddressOf address_of, TimePoint now) {
    while (const auto note = notes_.pop()) log.write(note->entry(address_of(note->route)), now);
    if (const auto lost = lost_.exchange(0)) log.count_lost("joined, refused or left", lost);
  }

 private:
  SpscQueue<VisitNote> notes_{1024};
  std::atomic<std::uint64_t> lost_ = 0;
};

}  // namespace tactus
