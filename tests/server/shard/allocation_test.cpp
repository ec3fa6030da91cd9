// A program of its own, since it replaces operator new.
#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include <tactus/harness.hpp>

#include "arena.hpp"
#include "everything.hpp"
#include "farm.hpp"
#include "scratch_folder.hpp"
#include "script.hpp"
#include "simulation/simulated_thread.hpp"
#include "skirmish.hpp"
#include "swarm.hpp"

namespace {

std::int64_t tick_thread_allocations = 0;

}  // namespace

// NOLINTBEGIN(*-no-malloc, *-owning-memory)
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (tactus::SimulatedThread::running() != nullptr) ++tick_thread_allocations;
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

// A queue grows to the longest backlog that it has held, so the warm-up has a worse one than any that follows.
void warm_up(Harness& harness) {
  const std::array links{Link::lan(), Link::broadband(), Link::wifi(), Link::wifi(), Link::bad()};
  std::vector<HarnessPlayer*> players;
  players.reserve(links.size());
  for (const auto& link : links) players.push_back(&harness.join({.link = link, .bot = true}));
  harness.run_for(5s);
  // In turn, so that the others go on making events.
  for (std::size_t index = 0; index < links.size(); ++index) {
    players[index]->set_link({.loss = 1});
    harness.run_for(5s);
    players[index]->set_link(links[index]);
  }
  harness.run_for(10s);
}

void expect_no_allocation_once_warm(const GameType& game, const ServerOptions& options) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Harness harness{game, {.server = options, .seed = seed}};
    warm_up(harness);
    EXPECT_GT(std::exchange(tick_thread_allocations, 0), 0)
        << "opening a room allocates, so the counter is not counting";

    const auto ticks_before = harness.metrics().value("tactus_ticks_total");
    harness.run_for(60s);
    EXPECT_EQ(tick_thread_allocations, 0) << "with seed " << seed;
    EXPECT_NEAR(harness.metrics().value("tactus_ticks_total") - ticks_before, 3600, 1);
    EXPECT_EQ(harness.metrics().value("tactus_clients"), 5);
    EXPECT_EQ(harness.metrics().value("tactus_disconnects_total"), 0);
  }
}

TEST(AWarmTick, AllocatesNothingWithSharedSnapshots) {
  expect_no_allocation_once_warm(GameType::of<swarm::Swarm>(), {});
}

TEST(AWarmTick, AllocatesNothingWithViewsAndATightBudget) {
  expect_no_allocation_once_warm(
      GameType::of<swarm::Swarm>(),
      {.player_bytes_per_second = 8000, .game_options = {{"view_m", "60"}, {"wanderers", "400"}}});
}

TEST(AWarmTick, AllocatesNothingWithHiddenEntitiesAndLagCompensation) {
  expect_no_allocation_once_warm(GameType::of<arena::Arena>(), {});
}

TEST(AWarmTick, AllocatesNothingToRecordPastScenes) {
  const ScratchFolder folder;
  auto game = GameType::of<swarm::Swarm>();
  game.schema.max_rewind = 500ms;
  expect_no_allocation_once_warm(game, {.record = folder.path()});
}

TEST(AWarmTick, AllocatesNothingWhenEntitiesChangeForTheFirstTime) {
  Script script;
  script.publish = [](Scene& scene, std::int64_t tick) {
    // Only the first 50 move during the warm-up.
    for (std::uint32_t index = 0; index < 100; ++index) {
      const bool moves = index < 50 || tick / 60 == index;
      scene.add(0, {index}).set(position, moves ? static_cast<double>(tick % 60) : 0);
    }
  };
  expect_no_allocation_once_warm(script.type(), {});
}

struct Spark {
  static constexpr std::string_view name = "spark";
  static constexpr auto delivery = Delivery::unreliable;
  static auto fields(auto& self) { return std::tuple{field::vector("place", self.place)}; }

  Vector3 place;
};

TEST(AWarmTick, AllocatesNothingWithOwnerOnlyFieldsParentsAndTypedMessages) {
  struct Typed final : Game {
    static Schema schema() {
      return {.kinds = kinds_of<Rider, Everything>(),
              .commands = kinds_of<Spark>(),
              .events = kinds_of<Spark, Everything>()};
    }
    explicit Typed(const RoomSetup& /*setup*/) {}

    void step(Tick& tick) override {
      now = static_cast<std::uint32_t>(tick.number());
      for (const auto& command : tick.commands()) tick.send(command.as<Spark>().value());
      if (now % 30 == 0) tick.send(everything);
    }
    void publish(Scene& scene) const override {
      scene.publish({7, 2}, everything, {.owner = 0, .hidden = now % 100 < 50});
      for (PlayerId player = 0; player < 5; ++player)
        scene.publish({player}, Rider{{}, now / 9.0, EntityId{7, 2}, now}, {.owner = player});
    }

    std::uint32_t now = 0;
    Everything everything = Everything::sample();
  };
  expect_no_allocation_once_warm(GameType::of<Typed>(), {});
}

TEST(AWarmTick, AllocatesNothingInLockstepWhileRecording) {
  const ScratchFolder folder;
  expect_no_allocation_once_warm(GameType::of<skirmish::Skirmish>(),
                                 {.mode = Mode::lockstep, .game_options = {{"units", "60"}}, .record = folder.path()});
}

TEST(AWarmTick, AllocatesNothingToLogItsRoom) {
  expect_no_allocation_once_warm(GameType::of<swarm::Swarm>(), {.recover = true});
}

TEST(AWarmTick, AllocatesNothingToSaveItsRoom) {
  struct Autosaving final : Farm {
    using Farm::Farm;
    void step(Tick& tick) override {
      if (tick.number() % 60 == 0) tick.save_room("a name that is too long for a short string");
    }
  };
  expect_no_allocation_once_warm(GameType::of<Autosaving>(), {});
}

}  // namespace
}  // namespace tactus::testing
