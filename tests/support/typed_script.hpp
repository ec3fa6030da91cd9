#pragma once

#include "everything.hpp"
#include "play.hpp"

namespace tactus::testing {

// A script with a schema of the test's own, which runs in either mode as long as the script keeps no state.
struct TypedScript : ::testing::Test {
  Harness& start(Schema schema, const HarnessOptions& options = {}) {
    game.schema = std::move(schema);
    game.saves = true;
    return harness.emplace(game, options);
  }

  // Calls `look` with each frame that has a scene.
  HarnessPlayer& watch(std::function<void(const Frame&)> look, PlayerOptions options = {}) {
    options.on_frame = [look = std::move(look)](Client& client, const Frame& frame, TimePoint) {
      if (client.state() != ClientState::connecting) look(frame);
    };
    return join_and_play(*harness, options);
  }

  [[nodiscard]] const Frame& frame_of(HarnessPlayer& player) const { return player.client().frame(harness->now()); }

  Script script;
  GameType game = script.type();
  std::optional<Harness> harness;
};

struct InBothModes : TypedScript, ::testing::WithParamInterface<Mode> {
  [[nodiscard]] static HarnessOptions options() { return {.server = {.mode = GetParam()}}; }
};

inline const auto both_modes = ::testing::Values(Mode::snapshot, Mode::lockstep);
inline std::string mode_name(const ::testing::TestParamInfo<Mode>& info) {
  return info.param == Mode::snapshot ? "snapshot" : "lockstep";
}

}  // namespace tactus::testing
