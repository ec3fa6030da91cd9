#pragma once

#include <cstdint>
#include <vector>

#include <tactus/tick.hpp>

namespace tactus {

// How many commands and events a step has memory for from the start, so that a rare burst does not make it allocate.
inline constexpr std::size_t usual_messages_per_player = 4;

// What a client's picture was at a press, where its view lag alone does not say.
struct DrawnTicks {
  static constexpr std::size_t max_ahead = 8;
  static constexpr double leads_per_tick = 64;

  static auto members(auto& self) {
    return std::tie(self.age, self.apart, self.ahead_count, self.ahead_leads, self.ahead_indices);
  }
  [[nodiscard]] bool empty() const noexcept { return apart == 0 && ahead_count == 0; }

  // The two snapshots that it was interpolating between, when they were not of neighbouring ticks.
  std::uint16_t age = 0;    // of the earlier, in ticks before the input's own
  std::uint16_t apart = 0;  // less than that, or 0
  // The entities that it predicted, each with how long after the input's own tick the moment was that it drew.
  std::uint8_t ahead_count = 0;
  std::array<std::int16_t, max_ahead> ahead_leads{};
  std::array<std::uint32_t, max_ahead> ahead_indices{};

  bool operator==(const DrawnTicks&) const = default;
};

struct DrawnByPlayer {
  PlayerId player = 0;
  DrawnTicks ticks;
};

// Everything that one step reads. The same frames, given to the same game, make the same match.
// Its text is borrowed from whoever filled it.
struct InputFrame {
  std::int64_t tick = 0;
  std::int64_t ticks = 1;
  std::int64_t backlog = 0;
  std::vector<Join> joins;
  std::vector<Leave> leaves;
  std::vector<PlayerId> away;
  std::vector<PlayerId> back;
  std::vector<PlayerInput> inputs;
  std::vector<DrawnByPlayer> drawn;
  std::vector<Command> commands;
  std::vector<JobResult> job_results;
  std::vector<BackendMessage> backend_messages;
  std::optional<std::int64_t> ticks_left;  // after this step, if the room is to close
  bool recovered = false;

  // Whether it has something that even a paused game must be told.
  [[nodiscard]] bool has_news() const noexcept {
    return !joins.empty() || !leaves.empty() || !away.empty() || !back.empty() || !commands.empty() ||
           !job_results.empty() || !backend_messages.empty() || ticks_left == 0;
  }

  // Moves on to the next step, keeping the lists' memory.
  void advance(std::int64_t step_ticks, std::int64_t step_backlog) noexcept {
    tick += step_ticks;
    ticks = step_ticks;
    backlog = step_backlog;
    joins.clear();
    leaves.clear();
    away.clear();
    back.clear();
    inputs.clear();
    drawn.clear();
    commands.clear();
    job_results.clear();
    backend_messages.clear();
    ticks_left.reset();
    recovered = false;
  }
};

}  // namespace tactus
