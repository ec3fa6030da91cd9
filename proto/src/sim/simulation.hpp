#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include <tactus/game.hpp>

#include "features/features.hpp"
#include "input_frame.hpp"
#include "sim/rewind.hpp"
#include "step_context.hpp"
#include "util/bytes.hpp"

namespace tactus {

// A hash of each part of a saved state, in order; 0 where there is none.
using PartHashes = std::array<std::uint32_t, max_state_parts + 1>;

struct Digest {
  std::uint64_t whole = 0;
  PartHashes parts{};
};

[[nodiscard]] std::uint64_t hash_bytes(Bytes bytes) noexcept;
// Both stop at the first part that is malformed.
[[nodiscard]] Digest digest_of(Bytes state) noexcept;
// The name of the first part of the state that hashes differently there, or empty.
[[nodiscard]] std::string differing_part(Bytes state, const PartHashes& ours, const PartHashes& theirs);

// A game and the roster that its frames imply. A room, a lockstep client, a replay and a check all run one of these,
// so the same frames take the same path everywhere. Its methods let the game's exceptions through.
class Simulation {
 public:
  struct Saved {
    Bytes bytes;
    Digest digest;
  };

  Simulation(const GameType& type, const RoomSetup& setup, Features features, std::int64_t first_tick,
             Profiler* profiler = nullptr);

  void prefetch() const noexcept;
  void step(const InputFrame& frame);
  // Replaces what the scene held.
  void publish(Scene& scene) const;
  void idle(Duration available) { game_->idle(available); }

  // The bytes last until the next call. It allocates only when the state has grown.
  Bytes save();
  // The same with its hashes, made once a step however many ask.
  [[nodiscard]] const Saved& saved();
  void load(Bytes state);

  [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
  // Of the latest step.
  [[nodiscard]] const StepOutput& output() const noexcept { return context_.output; }
  [[nodiscard]] const Measures& counted() const noexcept { return context_.counted; }
  [[nodiscard]] const Measures& gauges() const noexcept { return context_.gauges; }
  [[nodiscard]] const Game& game() const noexcept { return *game_; }

 private:
  struct Member {
    static auto members(auto& self) { return std::tie(self.id, self.name, self.away); }

    PlayerId id = 0;
    std::string name;
    bool away = false;
  };

  void follow_roster(const InputFrame& frame);

  std::unique_ptr<Game> game_;
  std::int64_t tick_;
  std::vector<Member> roster_;      // in order of id
  std::unique_ptr<Rewind> rewind_;  // null unless the game compensates for lag
  StepContext context_;
  Writer writer_;
  std::optional<Saved> saved_;
};

}  // namespace tactus
