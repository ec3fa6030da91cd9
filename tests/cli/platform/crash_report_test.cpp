#include "platform/crash_report.hpp"

#include <sys/resource.h>

#include <tactus/server.hpp>

#include "play.hpp"
#include "real_time.hpp"

namespace tactus::testing {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): it is meant to overflow the stack
int dive(const volatile int* above) {
  const volatile int here = *above + 1;
  return here > 0 ? dive(&here) + here : 0;
}

void crash_at_tick_three(bool as_json, void (*crash)()) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  report_crashes(as_json);
  Script script;
  script.step = [crash](Tick& tick) {
    if (tick.number() == 3) crash();
  };
  Server server{script.type(), {.listen = "127.0.0.1:0", .admin = ""}};
  server.start();
  server.open_room("a \"b\"\n");
  static_cast<void>(eventually([] { return false; }));
}

TEST(CrashReportDeathTest, NamesTheRoomTheTickAndTheSignal) {
  const auto overflow = [] {
    const volatile int top = 0;
    dive(&top);
  };
  EXPECT_DEATH(crash_at_tick_three(false, overflow),
               R"(Z error server crashed room="a \\"b\\"\\u000a" tick=3 signal="SIGSEGV")");
  EXPECT_DEATH(crash_at_tick_three(true, std::abort),
               R"("message":"server crashed","room":"a .*","tick":3,"signal":"SIGABRT"\})");
}

}  // namespace
}  // namespace tactus::testing
