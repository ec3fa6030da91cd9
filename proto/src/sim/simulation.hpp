#pragma once

#include <memory>
#include <string>
#include <vector>

#include <tactus/game.hpp>

#include "features/features.hpp"
#include "input_frame.hpp"
#include "scene/ancestry.hpp"
#include "sim/digest.hpp"
#include "sim/rewind.hpp"
#include "step_context.hpp"
#include "util/bytes.hpp"

namespace tactus {

// A game and the roster that its frames imply. A room, a lockstep client, a replay and a check all run one of these,
// so the same frames take the same path everywhere. Its methods let the game's exceptions through.
class Simulation {
 public:
  Simulation(const GameType& type, const RoomSetup& setup, Features features, std::int64_t first_tick,
             Profiler* profiler = nullptr);

  void prefetch() const noexcept;
  void set_profiler(Profiler* profiler) noexcept { context_.profiler = profiler; }
  void step(const InputFrame& frame);
  // Replaces what the scene held.
  void publish(Scene& scene) const;
  // The same, unless the latest step has published for lag compensation. Then that scene is given, until the next step.
  [[nodiscard]] const Scene& published(Scene& space) const;
  void idle(Duration available) { game_->idle(available); }

  // The hashes of the state, made once a step however many ask. It gathers no bytes, so it is far cheaper than a save.
  // With `compact_rewind` it leaves out the past scenes, and so is not the digest of what `save` gives.
  [[nodiscard]] const Digest& digest();
  [[nodiscard]] Buffer save();
  // The first replaces what the buffer held, keeping its memory.
  void save(Buffer& state);
  void save(PartSink& sink) { write_state(sink, /*with_past=*/true); }
  void load(Bytes state, ValueObserver* observer = nullptr) { load(Reader{state, observer}); }
  void load(PartSource& source) { load(Reader{source}); }
  // For a state that any version of the game may have written, with other features and another schema. So the past
  // scenes of lag compensation are left out, and the tempo is given.
  void load_from_version(std::string_view game_version, Bytes state, Tempo saved_tempo);

  [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
  // For the next step.
  [[nodiscard]] const Tempo& tempo() const noexcept { return context_.next_tempo; }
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
  void write_state(PartSink& sink, bool with_past);
  void load(Reader in);
  void load_tick_and_roster(Reader& in);

  std::unique_ptr<Game> game_;
  std::int64_t tick_;
  std::vector<Member> roster_;      // in order of id
  std::unique_ptr<Rewind> rewind_;  // null unless the game compensates for lag
  StepContext context_;
  std::unique_ptr<Ancestry> ancestry_;  // null unless a kind has a parent
  Writer writer_;
  std::unique_ptr<Digester> digester_;  // null until a digest is wanted
  bool has_digest_ = false;
  bool has_draft_ = false;
  std::string game_version_;
};

}  // namespace tactus
