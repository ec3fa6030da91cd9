#include "util/log.hpp"

#include <spdlog/async.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "platform/process.hpp"
#include "util/json.hpp"
#include "util/utc_text.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_waiting_lines = 4096;
constexpr int flush_milliseconds = 1000;
constexpr auto level_names = std::to_array<std::string_view>({"info", "warning", "error"});

class StandardError final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    write_standard_error({line.data(), line.size()});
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
  std::shared_ptr<spdlog::logger> json_ = make_logger("%v");
};

std::string json_of(const LogEntry& entry) {
  nlohmann::ordered_json object{{"time", utc_text(std::chrono::system_clock::now())},
                                {"level", log_level_name(entry.level)},
                                {"message", entry.message}};
  for (const auto& [name, value] : entry.fields) {
    const auto* number = std::get_if<double>(&value);
    if (number == nullptr) {
      object[name] = std::get<std::string>(value);
    } else if (std::abs(*number) < 0x1p53 && *number == std::trunc(*number)) {
      object[name] = static_cast<std::int64_t>(*number);  // a typed reader takes no 60.0 for a count
    } else {
      object[name] = *number;
    }
  }
  return json_line(object);
}

}  // namespace

void Log::operator()(const LogEntry& entry) const {
  if (entry.level < least) return;
  constexpr std::array levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  const auto line = json ? json_of(entry) : entry.text();
  Lines::shared().logger(json).log(levels[static_cast<std::size_t>(entry.level)], spdlog::string_view_t{line});
}

void Log::flush() { Lines::shared().flush(); }

std::string_view log_level_name(LogLevel level) noexcept { return level_names[static_cast<std::size_t>(level)]; }

std::optional<LogLevel> parse_log_level(std::string_view text) noexcept {
  const auto* found = std::ranges::find(level_names, text);
  return found == level_names.end() ? std::nullopt : std::optional{static_cast<LogLevel>(found - level_names.begin())};
}

}  // namespace tactus
