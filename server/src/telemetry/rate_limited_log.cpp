#include "telemetry/rate_limited_log.hpp"

#include <utility>

#include "util/text.hpp"

namespace tactus {

std::string LogEntry::text() const {
  auto line = message;
  for (const auto& [name, value] : fields) {
    const auto* number = std::get_if<double>(&value);
    line += ' ' + name + '=' + (number != nullptr ? number_text(*number) : quote(std::get<std::string>(value)));
  }
  return line;
}

void RateLimitedLog::write(const LogEntry& entry, TimePoint now) {
  {
    const std::scoped_lock lock{mutex_};
    auto& kind = kinds_[entry.message];
    if (!kind.budget.has_token(now)) {
      ++kind.suppressed;
      ++suppressed_;
      return;
    }
    kind.budget.take(now);
  }
  deliver(entry);
}

void RateLimitedLog::count_lost(const std::string& message, std::uint64_t count) {
  const std::scoped_lock lock{mutex_};
  kinds_[message].suppressed += count;
  suppressed_ += count;
}

void RateLimitedLog::summarise(TimePoint now) {
  std::vector<LogEntry> summaries;
  {
    const std::scoped_lock lock{mutex_};
    if (now < next_summary_) return;
    for (auto& [message, kind] : kinds_) {
      if (kind.suppressed == 0) continue;
      const auto count = static_cast<double>(std::exchange(kind.suppressed, 0));
      summaries.push_back({LogLevel::warning, "log entries left out", {{"kind", message}, {"count", count}}});
      next_summary_ = now + std::chrono::seconds{1};
    }
  }
  for (const auto& summary : summaries) deliver(summary);
}

std::uint64_t RateLimitedLog::suppressed() const {
  const std::scoped_lock lock{mutex_};
  return suppressed_;
}

// A sink that throws has nowhere to be reported.
void RateLimitedLog::deliver(const LogEntry& entry) const noexcept {
  try {
    if (*sink_) (*sink_)(entry);
  } catch (...) {
    return;
  }
}

}  // namespace tactus
