// A program of its own, since it replaces operator new.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include <tactus/server.hpp>

#include "arena.hpp"
#include "bot_fleet.hpp"
#include "scratch_folder.hpp"
#include "skirmish.hpp"
#include "swarm.hpp"

namespace {

thread_local bool is_tick_thread = false;
std::atomic<std::int64_t> tick_thread_allocations = 0;

}  // namespace

// NOLINTBEGIN(*-no-malloc, *-owning-memory)
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (is_tick_thread) ++tick_thread_allocations;
  return std::malloc(std::max<std::size_t>(size, 1));
}
void* operator new(std::size_t size) {
  if (auto* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(*-no-malloc, *-owning-memory)

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

// Buffers grow to the most that they have held, which on the real clock may come at any time. So this waits for a
// stretch that is long enough to hold reports, commands, events, losses and a block of the recording.
void expect_a_stretch_without_allocation(const GameType& game, ServerOptions options) {
  auto marked = game;
  marked.create = [&](const RoomSetup& setup) {
    is_tick_thread = true;
    return game.create(setup);
  };
  options.listen = "127.0.0.1:0";
  options.admin = {};
  options.threads = 1;
  Server server{marked, options};
  server.start();
  BotFleet bots{{.count = 6, .link = Link::wifi(), .games = {game}, .client = [&](std::size_t) {
                   return ClientOptions{.server = server.address(), .games = {game}};
                 }}};

  const auto ticks = [&] { return server.metrics().value("tactus_ticks_total"); };
  std::int64_t allocations = 0;
  double quiet_from = 0;
  for (const auto give_up = Clock::now() + 120s; ticks() - quiet_from < 150;) {
    ASSERT_LT(Clock::now(), give_up) << allocations << " allocations in " << ticks() << " ticks";
    bots.run_until(Clock::now() + 50ms);
    if (const auto seen = tick_thread_allocations.load(); std::exchange(allocations, seen) != seen)
      quiet_from = ticks();
  }
  EXPECT_GT(allocations, 0) << "opening a room allocates, so the counter is not counting";
  EXPECT_EQ(server.metrics().value("tactus_clients"), 6);
}

TEST(AWarmTick, AllocatesNothingWithSharedSnapshots) {
  expect_a_stretch_without_allocation(GameType::of<swarm::Swarm>(), {});
}

TEST(AWarmTick, AllocatesNothingWithViewsAndATightBudget) {
  expect_a_stretch_without_allocation(
      GameType::of<swarm::Swarm>(),
      {.player_bytes_per_second = 8000, .game_options = {{"view_m", "60"}, {"wanderers", "400"}}});
}

TEST(AWarmTick, AllocatesNothingWithHiddenEntitiesAndLagCompensation) {
  expect_a_stretch_without_allocation(GameType::of<arena::Arena>(), {});
}

TEST(AWarmTick, AllocatesNothingInLockstepWhileRecording) {
  const ScratchFolder folder;
  expect_a_stretch_without_allocation(
      GameType::of<skirmish::Skirmish>(),
      {.mode = Mode::lockstep, .game_options = {{"units", "60"}}, .record = folder.path()});
}

}  // namespace
}  // namespace tactus::testing
