#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tactus/harness.hpp>
#include <tactus/token.hpp>

#include "bots/smoothness.hpp"
#include "script.hpp"

namespace tactus {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
inline void PrintTo(Reason reason, std::ostream* out) { *out << name_of(reason); }

}  // namespace tactus

namespace tactus::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

inline Link dead_link() { return {.loss = 1}; }

inline HarnessPlayer& join_and_play(Harness& harness, PlayerOptions options = {}) {
  auto& player = harness.join(std::move(options));
  EXPECT_TRUE(harness.run_until([&] { return player.client().state() != ClientState::connecting; }));
  EXPECT_EQ(player.client().ending().reason, Reason::none);
  return player;
}

inline const Ending& run_until_closed(Harness& harness, HarnessPlayer& player) {
  EXPECT_TRUE(harness.run_until([&] { return player.client().state() == ClientState::closed; }));
  return player.client().ending();
}

inline PlayerOptions with_token(const TokenOptions& token, const Link& link = Link::lan()) {
  return {.client = {.token = mint_token(test_key, token)}, .link = link};
}

inline void expect_balance(const Metrics& metrics) {
  EXPECT_NEAR(metrics.value("tactus_elapsed_seconds_total"),
              metrics.value("tactus_simulated_seconds_total") + metrics.value("tactus_lost_seconds_total") +
                  metrics.value("tactus_paused_seconds_total") + metrics.value("tactus_pending_seconds"),
              1e-9);
}

// Measures one player's frames as the bots do.
struct Watcher {
  [[nodiscard]] auto on_frame() {
    return [this](Client& client, const Frame& frame, TimePoint present) {
      meter.observe(client, frame, present, 0, seen);
      delay = frame.delay();
    };
  }

  // At a low send rate, each loss that is not covered starves several frames.
  void expect_smooth(double starved_share = 0.005) const {
    EXPECT_GT(seen.frames, 100U);
    EXPECT_LE(seen.judder.at(1 - 2 * starved_share), 0.005);
    EXPECT_LE(seen.starved_share(), starved_share);
    EXPECT_EQ(seen.backward_frames, 0U);
  }

  SmoothnessMeter meter;
  Smoothness seen;
  Duration delay{};
};

}  // namespace tactus::testing
