#pragma once

#include <memory>
#include <optional>

#include "fixed_step.hpp"
#include "recording/recorder.hpp"
#include "replication/replication.hpp"
#include "room/backend_line.hpp"
#include "room/checkpointer.hpp"
#include "room/delayed_spectators.hpp"
#include "room/frame_log.hpp"
#include "room/room_beginning.hpp"
#include "room/room_jobs.hpp"
#include "room/room_saver.hpp"
#include "room/roster.hpp"
#include "room/spectator_list.hpp"

namespace tactus {

// One match: its game, its players and its place in time. A tick is `claim`, `step`, `publish` and `send`, which are
// apart so that the caller can time them. Those that run the game let its exceptions through.
class Room {
 public:
  Room(ShardContext& context, ClosingSessions& closing, std::shared_ptr<TrackedMatch> match, const RoomSetup& setup,
       RoomBeginning beginning, TimePoint origin);

  // Between two ticks. After the first, it can only be given the second, or destroyed.
  void leave_shard();
  void enter_shard(ShardContext& context, ClosingSessions& closing, Profiler& profiler);

  // Refuses a player or a spectator for whom there is no space.
  void admit(std::unique_ptr<Seat> seat, const Claims& claims);
  // Who that ticket's client was before a crash, if the room still awaits them.
  [[nodiscard]] std::optional<Claims> awaited(Ticket ticket) const;

  // These are for between two ticks too.

  void stay_open_until(TimePoint time) noexcept { stays_open_until_ = std::max(stays_open_until_, time); }
  // Until a drain.
  void run_while_empty() noexcept { runs_while_empty_ = true; }
  void add_message(RoomOrder order) { backend_.add_message(std::move(order)); }
  // It is carried out after the messages that came before it. The game must have `save`.
  void add_save(const RoomOrder& order);
  // False if nobody has that name.
  [[nodiscard]] bool kick(std::string_view name, const std::string& text);
  // For a player who has been seated in another room.
  void replace_seat(Ticket ticket) { roster_.dismiss(ticket, {Reason::replaced}); }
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

  // These are for a hand-over, just after a tick, and are in room_hand_over.cpp. The game must have `save`.

  [[nodiscard]] RoomImage image(bool with_state);
  // Between these two, `take_frames` gives all the steps since the first, or since its own last call.
  void begin_logging() { frame_log_ = std::make_unique<FrameLog>(context_->settings.input_format, tick()); }
  void end_logging() noexcept { frame_log_.reset(); }
  [[nodiscard]] FrameStretch take_frames() { return frame_log_->take(simulation_); }
  // False while it has something to do that would not go with it.
  [[nodiscard]] bool can_freeze();
  // It must then be left alone, until it thaws or closes. The second returns the time that it has booked as paused.
  [[nodiscard]] LiveRoom freeze();
  [[nodiscard]] Duration thaw(TimePoint now);
  // On the heir: whether a crash would leave it as well off as any other room.
  [[nodiscard]] bool is_durable() const noexcept { return !checkpointer_ || checkpointer_->durable_tick() >= 0; }

  // But for delayed spectators, who have a time of their own and do not move to another server.
  template <class Visit>
  void each_seat(Visit visit) {
    roster_.each_seat(visit);
    spectators_.each_seat(visit);
  }

  // Why the room should close now, if it should.
  [[nodiscard]] std::optional<Goodbye> ending() const;
  // Before `close`, unless the game has thrown: captures the saves that are still waiting.
  void save_at_close(bool falls_asleep);
  // Also before it: has the checkpoint, if there is one, kept as a save.
  void keep_checkpoint() noexcept { match_->report.keeps_checkpoint = checkpointer_ != nullptr; }
  // Dismisses the players, ends the recording, and closes the match.
  void close(const Goodbye& goodbye, std::string error, const Ledger& ledger);

  [[nodiscard]] const std::string& name() const noexcept { return match_->room; }
  [[nodiscard]] const std::string& match_id() const noexcept { return match_->id; }
  [[nodiscard]] const Roster& roster() const noexcept { return roster_; }
  [[nodiscard]] std::size_t congested_seats() const noexcept { return congested_seats_; }
  [[nodiscard]] std::size_t spectator_count() const noexcept {
    return spectators_.size() + (delayed_ ? delayed_->list().size() : 0);
  }
  [[nodiscard]] const FixedStep& loop() const noexcept { return loop_; }
  [[nodiscard]] const Measures& gauges() const noexcept { return simulation_.gauges(); }
  [[nodiscard]] std::int64_t tick() const noexcept { return frame_.tick; }

 private:
  struct Chat {
    ChatInbox inbox;
    std::vector<PlayerId> recipients;
  };

  [[nodiscard]] StepTerms terms() const noexcept { return {is_paused(), backlogged_, chat_ ? &chat_->inbox : nullptr}; }
  void admit_delayed(std::unique_ptr<Seat> seat, std::string_view name);
  void drop_malformed_commands();
  void relay_chat();  // in room_chat.cpp
  [[nodiscard]] bool is_last_step() const noexcept { return simulation_.output().result || frame_.ticks_left == 0; }
  [[nodiscard]] bool is_deserted() const noexcept;
  [[nodiscard]] bool sending_is_due() const noexcept;
  void gather_news(std::int64_t ticks, std::int64_t backlog);
  void go_on_from(const RoomBeginning& beginning);

  // These, and the public calls about saves, are in room_images.cpp.
  void restore(const RoomBeginning& beginning);
  void write_image(RoomImage& image, bool is_whole);
  void serve_saves();
  void capture(RoomSaver::Occasion occasion);
  void serve_checkpoint();

  ShardContext* context_;
  ClosingSessions* closing_;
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
  bool has_waiting_saves_ = false;
  bool runs_while_empty_ = false;
  bool is_automatic_;
  bool owes_recovery_notice_ = false;
  std::int64_t awaits_until_ = INT64_MAX;  // a slot
  std::int64_t first_tick_ = frame_.tick;
  std::int64_t rested_slots_ = 0;
  std::unique_ptr<RoomSaver> saver_;            // null if the game cannot be saved
  std::unique_ptr<Checkpointer> checkpointer_;  // null unless the server recovers
  std::unique_ptr<Recorder> recorder_;          // null if there is none
  std::unique_ptr<FrameLog> frame_log_;         // null unless it is being handed over
  std::unique_ptr<Chat> chat_;                  // null unless the game has chat
  std::unique_ptr<DelayedSpectators> delayed_;  // null unless there are any
  std::shared_ptr<TrackedMatch> match_;
  BackendLine backend_{*match_};
  TimePoint stays_open_until_ = TimePoint::min();
  std::optional<std::string> closing_text_;  // set once the backend has asked it to close
  std::optional<std::string> first_audience_;
};

}  // namespace tactus
