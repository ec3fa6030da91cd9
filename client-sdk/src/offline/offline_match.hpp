#pragma once

#include <deque>
#include <vector>

#include <tactus/offline.hpp>

#include "fixed_step.hpp"
#include "input/controls.hpp"
#include "render/simulated_scenes.hpp"
#include "render/view.hpp"

namespace tactus {

// What an offline match knows of one of its clients.
struct OfflineSeat {
  OfflineSeat(const Seating& match_seating, OfflinePlayer who) : player{std::move(who)}, seating{match_seating} {}

  OfflinePlayer player;
  Seating seating;
  View view{seating, {.replay_time = player.replay_time}};

  Controls controls;
  PressCounters given_presses{};
  struct WaitingCommand {
    std::uint16_t presses;  // in all, before it
    std::string data;
  };
  std::deque<WaitingCommand> commands;
  std::size_t command_bytes = 0;
  ClientStats stats;

  bool has_joined = false;  // as far as the game has been told
  bool is_playing = false;
  Ending ending;
};

// A room without a network: it makes each input frame straight from its seats, and runs the jobs itself.
class OfflineMatch {
 public:
  OfflineMatch(GameType game, const OfflineOptions& options);

  // The seat comes back with an ending if it was refused.
  [[nodiscard]] std::shared_ptr<OfflineSeat> admit(const OfflinePlayer& player);
  // It reaches the others at once. False if the game has no chat.
  [[nodiscard]] bool relay(ChatMessage message);
  // Runs the ticks that are due by this time, and returns the tick to show for it.
  double advance(TimePoint time);

  [[nodiscard]] const InputFormat& format() const noexcept { return format_; }
  [[nodiscard]] const MessageTable& commands() const noexcept { return commands_; }
  [[nodiscard]] TimePoint now() const { return clock_(); }
  [[nodiscard]] Ledger ledger() const noexcept { return loop_ ? loop_->ledger(latest_) : Ledger{}; }
  [[nodiscard]] const Simulation& simulation() const noexcept { return simulation_; }
  [[nodiscard]] SimulatedScenes& scenes() noexcept { return scenes_; }

 private:
  struct FinishedJob {
    std::uint32_t id = 0;
    bool failed = false;
    std::string result;
  };

  [[nodiscard]] bool has_news() const noexcept;
  void step(const Claim& claim);
  void gather(OfflineSeat& seat);
  void deliver(OfflineSeat& seat);
  void run_jobs();
  void close(const Ending& ending);

  GameType game_;
  std::function<TimePoint()> clock_;
  Seating seating_;
  InputFormat format_;
  MessageTable commands_{seating_.schema.commands};
  Simulation simulation_;
  SimulatedScenes scenes_{seating_};

  std::optional<FixedStep> loop_;  // from the first call after a join, so that a loading screen loses no time
  TimePoint latest_;
  double render_tick_ = 0;

  std::vector<std::shared_ptr<OfflineSeat>> seats_;  // in order of id, so the spectators are last
  InputFrame frame_;
  std::vector<FinishedJob> jobs_;
  std::optional<Ending> ending_;
};

}  // namespace tactus
