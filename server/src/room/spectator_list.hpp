#pragma once

#include <memory>
#include <string>
#include <vector>

#include "recording/room_image.hpp"
#include "session/closing_sessions.hpp"
#include "step_output.hpp"

namespace tactus {

// A room's spectators. The game is never told of them, and they do not keep the room open.
class SpectatorList {
 public:
  SpectatorList(const Settings& settings, ClosingSessions& closing) : settings_{&settings}, closing_{&closing} {}

  [[nodiscard]] bool has_space() const noexcept { return size() < settings_->options.max_spectators; }
  // Refuses the spectator if there is no space. A token's second use replaces its first.
  void admit(std::unique_ptr<Seat> seat, std::string_view name);

  // From another server, whatever this one's limit is.
  void inherit(std::unique_ptr<Seat> seat, std::string name) {
    spectators_.push_back({std::move(name), std::move(seat)});
  }

  void write_to(RoomImage& image) const;
  // For a room that was recovered. They are awaited by their tickets, which the caller must end with `stop_awaiting`.
  void restore(const RoomImage& image) { awaited_ = image.spectators; }
  // Null unless that ticket is awaited.
  [[nodiscard]] const std::string* awaited_name(Ticket ticket) const noexcept;
  // Ends the tickets of those with this name, or of all.
  void stop_awaiting(ShardContext& context, Reason reason, std::optional<std::string_view> name = std::nullopt);

  void move_to(ClosingSessions& closing) noexcept { closing_ = &closing; }

  // Before each step. It adds nothing to the frame.
  void follow_connections(InputFrame& frame);
  // After each step: seats newcomers and queues the events.
  void deliver(const StepOutput& output, const Seating& seating);
  // Returns whether there was one of that name.
  bool dismiss(std::string_view name, const Goodbye& goodbye);
  void dismiss_all(const Goodbye& goodbye, const std::optional<Broadcast>& final_state);

  template <class Visit>
  void each_seat(Visit visit) {
    for (auto& spectator : spectators_) visit(*spectator.seat);
  }

  [[nodiscard]] std::size_t size() const noexcept { return spectators_.size(); }

 private:
  struct Spectator {
    std::string name;
    std::unique_ptr<Seat> seat;
  };

  const Settings* settings_;
  ClosingSessions* closing_;
  std::vector<Spectator> spectators_;
  std::vector<RoomImage::Seat> awaited_;
};

}  // namespace tactus
