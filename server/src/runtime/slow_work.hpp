#pragma once

#include <atomic>
#include <optional>

#include "recording/recording_writer.hpp"
#include "runtime/server_run.hpp"

namespace tactus {

// Does what the tick threads leave in their queues. Each method is the whole life of one thread, so that no kind of
// work waits for another, and ends after the tick threads have.
class SlowWork {
 public:
  // The run must outlive it. Throws std::runtime_error if recordings cannot be written.
  explicit SlowWork(ServerRun& run);

  void write_log();
  void call_hooks();
  void write_recordings();
  void pack_states();

 private:
  ServerRun* run_;
  std::optional<RecordingWriter> writer_;
  std::atomic<bool> writer_ended_ = false;
};

}  // namespace tactus
