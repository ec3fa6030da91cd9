#pragma once

#include "room/spectator_list.hpp"

namespace tactus {

// The spectators of a room with a spectator delay. All that the room would have sent them waits here, so no client can
// get at it sooner. It exists only while there are any or have just been, and outlasts its room until they have seen
// the end.
class DelayedSpectators final : public Epilogue {
 public:
  DelayedSpectators(const Settings& settings, ClosingSessions& closing, Replication& live, Seating seating);

  void admit(std::unique_ptr<Seat> seat, std::string_view name);
  void move_to(ShardContext& context, ClosingSessions& closing);
  [[nodiscard]] SpectatorList& list() noexcept { return list_; }

  // In each slot of the room, in this order. It has a step or a rest.
  void add_chat(const ChatMessage& message);
  void add_step(Simulation& simulation, const InputFrame& frame, bool state_is_due);
  void add_rest(Simulation& simulation, const InputFrame& frame);
  void end_slot(const Broadcast& broadcast, TimePoint now);
  [[nodiscard]] bool is_unwanted() const noexcept;

  // The room has closed.
  void end_with(const Goodbye& goodbye, bool has_final_state);
  void serve(TimePoint now) override;
  void cut_short() override;
  [[nodiscard]] bool is_over() const noexcept override { return list_.size() == 0; }

 private:
  // What the room did in one.
  struct Slot {
    Broadcast broadcast;
    bool has_step = false;
    bool has_state = false;
    StepOutput output;  // only its events for spectators
    std::vector<ChatMessage> chat;
  };

  void add_state(Simulation& simulation, const InputFrame& frame, bool state_is_due);
  void fail(const Goodbye& goodbye);
  void play_until(TimePoint time, bool is_late, TimePoint now);
  void play(Slot& slot, bool is_late, TimePoint now);
  [[nodiscard]] static std::size_t bytes_of(const Slot& slot) noexcept;

  const Settings* settings_;
  Duration delay_;
  std::unique_ptr<DelayedReplication> line_;
  Seating seating_;
  SpectatorList list_;  // its seats borrow from the line
  Slot coming_;
  Ring<Slot> slots_;
  std::size_t waiting_bytes_ = 0;
  Duration unwatched_for_{};
  bool has_failed_ = false;
  bool has_state_ = false;  // of the game, in any slot so far
  bool has_begun_ = false;  // to play
  Broadcast played_;        // the latest
  InputFrame no_input_;
  Goodbye goodbye_;
  bool has_final_state_ = false;
};

}  // namespace tactus
