#include "util/log.hpp"

#include <spdlog/async.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <thread>

#include "text.hpp"
#include "util/json_text.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_waiting_lines = 4096;
constexpr int flush_milliseconds = 1000;

// Not through stdio, whose lock a stalled write would hold, and `exit` would wait for.
class StandardError final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    for (std::string_view rest{line.data(), line.size()}; !rest.empty();) {
      const auto written = write(STDERR_FILENO, rest.data(), rest.size());
      if (written <= 0) return;
      rest.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  void flush_() override {}
};

// Lines are written by a thread of their own, so a reader that stalls holds up nobody. It costs the oldest that wait.
class Lines {
 public:
  // Never destroyed, which would wait for that reader.
  static Lines& shared() {
    static auto* const lines = new Lines;  // NOLINT(*-owning-memory)
    return *lines;
  }

  spdlog::logger& logger(bool json) { return json ? *json_ : *text_; }

  void flush() {
    text_->flush();
    for (int waited = 0; waited < flush_milliseconds && pool_->queue_size() > 0; ++waited) {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
  }

 private:
  [[nodiscard]] std::shared_ptr<spdlog::logger> make_logger(const char* pattern) const {
    auto made = std::make_shared<spdlog::async_logger>("tactus", std::make_shared<StandardError>(), pool_,
                                                       spdlog::async_overflow_policy::overrun_oldest);
    made->set_pattern(pattern, spdlog::pattern_time_type::utc);
    return made;
  }

  std::shared_ptr<spdlog::details::thread_pool> pool_ =
      std::make_shared<spdlog::details::thread_pool>(max_waiting_lines, 1);
  std::shared_ptr<spdlog::logger> text_ = make_logger("%Y-%m-%dT%H:%M:%S.%eZ %l %v");
  std::shared_ptr<spdlog::logger> json_ = make_logger(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})");
};

std::string json_members(const LogEntry& entry) {
  auto members = R"("message":)" + json_text(entry.message);
  for (const auto& [name, value] : entry.fields) {
    const auto* number = std::get_if<double>(&value);
    members += ',' + json_text(name) + ':' +
               (number != nullptr ? number_text(*number) : json_text(std::get<std::string>(value)));
  }
  return members;
}

}  // namespace

void Log::operator()(const LogEntry& entry) const {
  if (entry.level < least) return;
  constexpr std::array levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  const auto line = json ? json_members(entry) : entry.text();
  Lines::shared().logger(json).log(levels[static_cast<std::size_t>(entry.level)], spdlog::string_view_t{line});
}

void Log::flush() { Lines::shared().flush(); }

std::optional<LogLevel> parse_log_level(std::string_view text) noexcept {
  if (text == "info") return LogLevel::info;
  if (text == "warning") return LogLevel::warning;
  return text == "error" ? std::optional{LogLevel::error} : std::nullopt;
}

}  // namespace tactus
