#include "platform/crash_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>

#include <tactus/server.hpp>

#include "platform/process.hpp"
#include "util/running_room.hpp"

namespace tactus {
namespace {

struct FatalSignal {
  int number;
  const char* name;
  struct sigaction before;
};

// NOLINTBEGIN(*-avoid-non-const-global-variables): a handler is given nothing else
auto fatal_signals = std::to_array<FatalSignal>({{SIGSEGV, "SIGSEGV"},
                                                 {SIGBUS, "SIGBUS"},
                                                 {SIGFPE, "SIGFPE"},
                                                 {SIGILL, "SIGILL"},
                                                 {SIGABRT, "SIGABRT"},
                                                 {SIGTRAP, "SIGTRAP"}});
bool writes_json = false;
// NOLINTEND(*-avoid-non-const-global-variables)

// The heap or a lock may be what broke, so this uses neither: a line fits in the buffer's own space.
using Line = fmt::basic_memory_buffer<char, 1024>;

void add_time(Line& line) {
  using namespace std::chrono;
  const auto now = floor<milliseconds>(system_clock::now());
  const year_month_day date{floor<days>(now)};
  const hh_mm_ss time{now - floor<days>(now)};
  fmt::format_to(fmt::appender(line), "{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), time.hours().count(),
                 time.minutes().count(), time.seconds().count(), time.subseconds().count());
}

void add_escaped(Line& line, std::string_view text) {
  for (const char letter : text) {
    if (const auto byte = static_cast<unsigned char>(letter); byte < ' ' || byte == 0x7F) {
      fmt::format_to(fmt::appender(line), "\\u{:04x}", byte);
      continue;
    }
    if (letter == '"' || letter == '\\') line.push_back('\\');
    line.push_back(letter);
  }
}

void on_fatal_signal(int number, siginfo_t* cause, void* /*context*/) {
  const auto& fatal = *std::ranges::find(fatal_signals, number, &FatalSignal::number);
  note_crash();
  Line line;
  const auto add = [&](std::string_view in_json, std::string_view in_text) {
    line.append(writes_json ? in_json : in_text);
  };
  add(R"({"time":")", "");
  add_time(line);
  add(R"(","level":"error","message":"server crashed",)", " error server crashed ");
  if (const auto room = running_room.name.view(); !room.empty()) {
    add(R"("room":")", R"(room=")");
    add_escaped(line, room);
    add(R"(","tick":)", R"(" tick=)");
    fmt::format_to(fmt::appender(line), "{}{}", running_room.tick, writes_json ? ',' : ' ');
  }
  add(R"("signal":")", R"(signal=")");
  line.append(std::string_view{fatal.name});
  add("\"}\n", "\"\n");
  write_standard_error({line.data(), line.size()});

  sigaction(number, &fatal.before, nullptr);
  // A fault happens again by itself, and so reaches the next handler with its own address and registers.
  const bool repeats = cause->si_code > 0 && number != SIGTRAP;
  if (!repeats) static_cast<void>(raise(number));
}

}  // namespace

void report_crashes(bool as_json) {
  writes_json = as_json;
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;  // NOLINT(*-union-access)
  action.sa_flags = SA_ONSTACK | SA_SIGINFO;
  for (auto& fatal : fatal_signals) {
    struct sigaction before {};
    sigaction(fatal.number, &action, &before);
    if (before.sa_sigaction != on_fatal_signal) fatal.before = before;  // NOLINT(*-union-access)
  }
}

}  // namespace tactus
