#pragma once

#include <memory>

#include <tactus/server_options.hpp>

#include "outbox/room_capture.hpp"
#include "outbox/state_capture.hpp"
#include "outbox/tracked_match.hpp"

namespace tactus {

// Where a tick thread leaves the work that is too slow for it. No call blocks.
class Outbox {
 public:
  virtual ~Outbox() = default;

  // How many more rooms are sure to find a place with the next four.
  [[nodiscard]] virtual std::size_t room_capacity() = 0;
  virtual void track(std::shared_ptr<TrackedMatch> match) = 0;
  virtual void record(std::shared_ptr<Recording> recording) = 0;
  // A room has one capture at a time being packed.
  virtual void pack(std::shared_ptr<StateCapture> capture) = 0;
  // A room has one at a time being written, and one more as it closes.
  virtual void store(std::shared_ptr<RoomCapture> capture) = 0;

  // It may be dropped.
  virtual void report_desync(Desync desync) = 0;
  // False if it must be offered again later.
  [[nodiscard]] virtual bool submit(const std::shared_ptr<Job>& job) = 0;
};

}  // namespace tactus
