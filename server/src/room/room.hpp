#pragma once

#include <memory>
#include <optional>

#include "fixed_step.hpp"
#include "recording/recorder.hpp"
#include "replication/replication.hpp"
#include "room/backend_line.hpp"
#include "room/room_jobs.hpp"
#include "room/roster.hpp"
#include "room/spectator_list.hpp"

namespace tactus {

// One match: its game, its players and its place in time. A tick is `claim`, `step`, `publish` and `send`, which are
// apart so that the caller can time them. Those that run the game let its exceptions through.
class Room {
 public:
  Room(ShardContext& context, ClosingSessions& closing, std::shared_ptr<TrackedMatch> match, const RoomSetup& setup,
       Simulation simulation, TimePoint origin);

  // Between two ticks. After the first, it can only be given the second, or destroyed.
  void leave_shard();
  void enter_shard(ShardContext& context, ClosingSessions& closing, Profiler& profiler);

  // Refuses a player or a spectator for whom there is no space.
  void admit(std::unique_ptr<Seat> seat, const Claims& claims);

  // These are for between two ticks too.

  void stay_open_until(TimePoint time) noexcept { stays_open_until_ = time; }
  void add_message(RoomOrder order) { backend_.add_message(std::move(order)); }
  // False if nobody has that name.
  [[nodiscard]] bool kick(std::string_view name, const std::string& text);
  // For a player who has been seated in another room.
  void replace_seat(Ticket ticket);
  // Makes the step that has its last message the last.
  void close_for_backend(std::string text) { closing_text_ = std::move(text); }
  void list_players(std::vector<PlayerStatus>& list, TimePoint now);

  // What a tick uses beyond the room itself.
  void prefetch() noexcept;
  // In a pause, a slot that is due begins with `wakes`. If the game has nothing to be told, the slot is booked as
  // paused, and `rest` and `send` are all that follows.
  [[nodiscard]] bool is_paused() const noexcept { return simulation_.tempo().paused; }
  [[nodiscard]] bool wakes(TimePoint now);
  void rest();

  [[nodiscard]] std::optional<Claim> claim(TimePoint now) noexcept;
  void step(const Claim& claim);
  // Takes what replication and recording need from the game. `now` is when the step ended.
  void publish(TimePoint now);
  void send(TimePoint now);
  void idle(Duration available) { simulation_.idle(available); }

  // Why the room should close now, if it should.
  [[nodiscard]] std::optional<Goodbye> ending() const;
  // Dismisses the players, ends the recording, and closes the match.
  void close(const Goodbye& goodbye, std::string error, const Ledger& ledger);

  [[nodiscard]] const std::string& name() const noexcept { return seating_.room; }
  [[nodiscard]] const std::string& match_id() const noexcept { return match_->id; }
  [[nodiscard]] const Roster& roster() const noexcept { return roster_; }
  [[nodiscard]] std::size_t congested_seats() const noexcept { return congested_seats_; }
  [[nodiscard]] std::size_t spectator_count() const noexcept { return spectators_.size(); }
  [[nodiscard]] const FixedStep& loop() const noexcept { return loop_; }
  [[nodiscard]] const Measures& gauges() const noexcept { return simulation_.gauges(); }
  [[nodiscard]] std::int64_t tick() const noexcept { return frame_.tick; }

 private:
  [[nodiscard]] bool is_last_step() const noexcept { return simulation_.output().result || frame_.ticks_left == 0; }
  [[nodiscard]] bool is_deserted() const noexcept { return roster_.empty() && claimed_at_ >= stays_open_until_; }
  [[nodiscard]] bool sending_is_due() const noexcept;
  void gather_news(std::int64_t ticks, std::int64_t backlog);
  template <class Visit>
  void each_seat(Visit visit);

  ShardContext* context_;
  Simulation simulation_;
  FixedStep loop_;
  std::unique_ptr<Replication> replication_;
  Seating seating_;  // what every player is told, but for their id and tick
  Roster roster_;
  SpectatorList spectators_;
  RoomJobs jobs_;
  InputFrame frame_;
  TimePoint claimed_at_;
  Broadcast broadcast_;  // the latest
  bool was_behind_ = false;
  bool backlogged_ = false;
  std::size_t congested_seats_ = 0;
  bool resting_ = false;  // in the latest slot
  std::int64_t rested_slots_ = 0;
  std::unique_ptr<Recorder> recorder_;  // null if there is none
  std::shared_ptr<TrackedMatch> match_;
  BackendLine backend_{*match_};
  TimePoint stays_open_until_ = TimePoint::min();
  std::optional<std::string> closing_text_;  // set once the backend has asked it to close
};

}  // namespace tactus
