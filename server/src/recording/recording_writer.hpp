#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "recording/recording.hpp"
#include "settings/settings.hpp"
#include "telemetry/rate_limited_log.hpp"

namespace tactus {

// Writes recordings to their folder. It blocks on the disk, so it has a thread of its own. It never deletes a file: at
// the folder's limit, or on an error, a recording stops at its last whole block.
class RecordingWriter {
 public:
  // Makes the folder. Throws std::runtime_error if it cannot be written.
  RecordingWriter(const Settings& settings, RateLimitedLog& log);

  void add(std::shared_ptr<Recording> recording);
  // Writes all that has been handed over.
  void pump();

  // How many recordings have ended in each way. Safe from any thread.
  [[nodiscard]] std::uint64_t whole() const noexcept { return whole_; }
  [[nodiscard]] std::uint64_t stopped() const noexcept { return stopped_; }

 private:
  struct Open {
    std::shared_ptr<Recording> recording;
    std::filesystem::path path;
    bool begun = false;
    bool stopped = false;
  };

  void write_pieces(Open& open);
  void append(Open& open, Bytes bytes);
  void stop(Open& open, const std::string& why) const;
  [[nodiscard]] std::uintmax_t measure_folder() const;

  const Settings* settings_;
  RateLimitedLog* log_;
  std::filesystem::path folder_;
  std::uintmax_t used_bytes_ = 0;
  std::vector<Open> open_;
  std::atomic<std::uint64_t> whole_ = 0;
  std::atomic<std::uint64_t> stopped_ = 0;
};

}  // namespace tactus
