#include <pthread.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <filesystem>

#include <tactus/server.hpp>

#include "play.hpp"
#include "real_time.hpp"
#include "scratch_folder.hpp"
#include "tally.hpp"

namespace {

std::atomic<int> threads_left = INT_MAX;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the linker sends the server's calls here first, by these names
extern "C" {

decltype(pthread_create) __real_pthread_create;

int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*), void* argument) {
  return threads_left-- > 0 ? __real_pthread_create(thread, attributes, run, argument) : EAGAIN;
}
}
// NOLINTEND(readability-identifier-naming)

namespace tactus::testing {
namespace {

std::ptrdiff_t count_in(const char* folder) { return std::distance(std::filesystem::directory_iterator{folder}, {}); }

TEST(AServerWhoseThreadCannotStart, ThrowsAndLeavesNothingBehindWhicheverThreadItIs) {
  auto game = GameType::of<Tally>();
  game.work = [](std::string_view) { return std::string{}; };
  const ScratchFolder folder;
  Server server{
      game,
      {.listen = "127.0.0.1:0", .admin = "127.0.0.1:0", .mode = Mode::lockstep, .threads = 2, .record = folder.path()}};
  std::thread{[] {}}.join();  // a sanitizer starts one of its own with the first
  const auto descriptors = count_in("/proc/self/fd");
  const auto threads = count_in("/proc/self/task");

  constexpr int threads_of_a_server = 11;
  for (int started = 0; started < threads_of_a_server; ++started) {
    threads_left = started;
    EXPECT_THAT([&] { server.start(); },
                ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("cannot start the thread tactus-")));
    EXPECT_FALSE(server.running());
    EXPECT_EQ(count_in("/proc/self/fd"), descriptors);
    EXPECT_TRUE(eventually([&] { return count_in("/proc/self/task") <= threads; }));
  }

  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  EXPECT_EQ(sigismember(&blocked, SIGTERM), 0);

  threads_left = INT_MAX;
  server.start();
  Client client{{.server = server.address(), .games = {game}, .connect_timeout = 30s}};
  EXPECT_TRUE(reaches(client, ClientState::playing));
}

}  // namespace
}  // namespace tactus::testing
