#pragma once

#include <functional>
#include <map>
#include <memory>
#include <queue>
#include <string>
#include <vector>

#include <tactus/client.hpp>
#include <tactus/link.hpp>

#include "bots/smoothness.hpp"

namespace tactus {

struct FleetOptions {
  std::size_t count = 10;
  double display_hz = 60;
  Link link;
  std::optional<LinkTrace> link_trace;  // for that link to play
  std::uint64_t seed = 1;
  // The games that the bots know how to play, and can simulate.
  std::vector<GameType> games;
  // A drill for lockstep: this long after the start, one bit of the first bot's state is changed.
  std::optional<Duration> desync_at;
  // As in ClientOptions, for every bot.
  Duration max_rollback{};
  Duration input_delay{};
  Duration starvation_cost = ClientOptions{}.starvation_cost;
  std::string desync_folder;
  // The other options of each bot, by its number from 0.
  std::function<ClientOptions(std::size_t)> client;
  // Sees the first bot's frames while it plays.
  std::function<void(const Frame&, TimePoint)> trace;
};

struct DesyncDrill {
  TimePoint began;
  std::int64_t tick = 0;  // whose state was changed
  std::optional<Divergence> reported;
  std::optional<Duration> repaired_after;
};

struct FleetReport {
  std::size_t clients = 0;
  std::size_t connected = 0;    // got as far as playing
  std::size_t disconnects = 0;  // of those, dropped before they chose to leave or their match ended
  // Why bots failed to join or were dropped, and how many.
  std::map<std::pair<Reason, std::string>, std::size_t> failures;
  Smoothness smoothness;
  double median_round_trip_seconds = 0;
  double down_bytes_per_client_second = 0;
  double up_bytes_per_client_second = 0;
  std::uint64_t commands_sent = 0;
  std::uint64_t commands_confirmed = 0;
  double server_lost_seconds = 0;
  double mean_loss_up = 0;
  double mean_loss_down = 0;
  double congested_share = 0;
  std::uint64_t resumes = 0;
  std::uint64_t recoveries = 0;
  std::uint64_t hand_overs = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t repairs = 0;
  double mean_rollback_depth_seconds = 0;
  std::uint64_t mispredictions = 0;
  std::uint64_t resimulated_steps = 0;
  std::uint64_t prediction_errors = 0;
  std::optional<DesyncDrill> drill;
};

// Bots on the real clock, each a real client with its own socket and display. They all run on the caller's thread.
class BotFleet {
 public:
  explicit BotFleet(FleetOptions options);
  BotFleet(const BotFleet&) = delete;
  BotFleet& operator=(const BotFleet&) = delete;
  ~BotFleet();

  void run_until(TimePoint end);
  [[nodiscard]] bool all_closed() const;
  // Lets the bots finish joining and have their last commands confirmed, for at most this long; then they leave.
  void finish(Duration patience);

  [[nodiscard]] FleetReport report() const;

 private:
  struct Member;

  void serve(Member& member, TimePoint now);
  void run_drill(Client& client, TimePoint now);
  void measure_traffic(Member& member, TimePoint now);

  FleetOptions options_;
  std::vector<std::unique_ptr<Member>> members_;
  // When each is to be served, the earliest on top.
  using Appointment = std::pair<TimePoint, std::size_t>;
  std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> agenda_;
  Smoothness smoothness_;
  Quantiles round_trips_;
  std::size_t samples_ = 0;
  // Their sums.
  Duration rollback_depths_{};
  double losses_up_ = 0;
  double losses_down_ = 0;
  double congestions_ = 0;
  TimePoint start_ = Clock::now();
  std::optional<DesyncDrill> drill_;
  bool finishing_ = false;
};

}  // namespace tactus
