#pragma once

#include <functional>
#include <map>
#include <mutex>

#include <tactus/log.hpp>

#include "util/token_bucket.hpp"

namespace tactus {

// Passes log entries on, up to a rate for each kind, so that a flood of one neither fills a disk nor hides the others.
// Safe from any thread but a tick thread.
class RateLimitedLog {
 public:
  using Sink = std::function<void(const LogEntry&)>;

  // The sink must outlive it, and may be empty.
  explicit RateLimitedLog(const Sink& sink) : sink_{&sink} {}

  void write(const LogEntry& entry, TimePoint now);
  // Past the limit, for an entry that is the last copy of what it holds.
  void write_always(const LogEntry& entry) const noexcept { deliver(entry); }
  // For entries that never got this far.
  void count_lost(const std::string& message, std::uint64_t count);
  // Says how many were left out since it last did, at most once a second.
  void summarise(TimePoint now);

  [[nodiscard]] std::uint64_t suppressed() const;

 private:
  struct Kind {
    TokenBucket budget{250, std::chrono::seconds{10}};
    std::uint64_t suppressed = 0;
  };

  void deliver(const LogEntry& entry) const noexcept;

  const Sink* sink_;
  mutable std::mutex mutex_;
  std::map<std::string, Kind> kinds_;  // by message, of which there are only Tactus's own
  std::uint64_t suppressed_ = 0;
  TimePoint next_summary_ = TimePoint::min();
};

}  // namespace tactus
