#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "session/closing_sessions.hpp"
#include "step_output.hpp"

namespace tactus {

// Who is in a room. It turns what happens to connections, at any time, into what the game is told, one step at a time.
class Roster {
 public:
  Roster(ShardContext& context, ClosingSessions& closing, std::size_t size)
      : context_{&context}, closing_{&closing}, size_{size} {}

  // Whether a token with this subject takes over a seat.
  [[nodiscard]] bool holds_seat_for(std::string_view subject) const noexcept { return find(subject).has_value(); }
  [[nodiscard]] bool has_space() const noexcept { return taken_ < size_; }
  // Refuses the player unless one of the two above holds.
  void admit(std::unique_ptr<Seat> seat, const Claims& claims);

  // The frame is that of the latest step.
  void write_to(RoomImage& image, const InputFrame& frame) const;

  // When the game is told that the players who have not come back are away, and when that they have left.
  struct Patience {
    std::int64_t away_at = 0;
    std::int64_t leave_at = 0;
  };
  // Before the first step. The image's players are awaited: by name, and with `keeps_tickets` by ticket too.
  void restore(const RoomImage& image, Patience slots, bool keeps_tickets);
  // For a hand-over. The heir restores the image first, and then gives those who are awaited their seats.
  void write_to(LiveRoom& live, std::int64_t slot);
  void set_patience(Patience slots) noexcept { patience_ = slots; }
  [[nodiscard]] bool awaits(PlayerId player) const noexcept {
    return player < members_.size() && members_[player] && members_[player]->awaited;
  }
  void inherit(std::unique_ptr<Seat> seat, PlayerId player, std::int64_t away_since);

  // Null unless that ticket is awaited.
  [[nodiscard]] const std::string* awaited_name(Ticket ticket) const noexcept;

  void move_to(ShardContext& context, ClosingSessions& closing) noexcept {
    context_ = &context;
    closing_ = &closing;
  }
  void prefetch() const noexcept { prefetch_all(std::span{members_}); }
  // Between them, these fill in all of a frame but its time. `slot` counts the room's ticks and the slots of its
  // pauses.
  void gather_news(InputFrame& frame, std::int64_t slot, StepTerms terms);
  void gather_inputs(InputFrame& frame, StepTerms terms);

  // Seats those whom the step accepted, queues its events, and carries out its kicks.
  void deliver(const StepOutput& output, const Seating& seating);
  // Both are for between steps. The first returns whether there was anybody of that name.
  bool dismiss(std::string_view name, const Goodbye& goodbye);
  void dismiss(Ticket ticket, const Goodbye& goodbye);
  // Adds those who have been told of their seat to the list, in order.
  void list_seated(std::vector<PlayerId>& players) const;
  void send_chat(PlayerId player, const ChatMessage& message);
  void dismiss_all(const Goodbye& goodbye, const std::optional<Broadcast>& final_state);

  // Calls `visit(seat)` for everybody who is neither awaited nor on their way out.
  template <class Visit>
  void each_seat(Visit visit) {
    for (auto& member : members_) {
      if (member && member->seat) visit(*member->seat);
    }
  }

  [[nodiscard]] bool empty() const noexcept { return taken_ == 0; }
  [[nodiscard]] std::size_t connected() const noexcept;

 private:
  enum class Told : std::uint8_t { nothing, present, away };

  // A player who was in the image that the room opened from, and has not come since.
  struct Awaited {
    Ticket ticket = 0;  // or none
    std::array<double, max_axes> axes{};
  };

  struct Member {
    [[nodiscard]] bool has_place() const noexcept { return seat || awaited; }
    [[nodiscard]] Ticket ticket() const noexcept { return seat ? seat->ticket() : awaited ? awaited->ticket : 0; }

    std::string name;
    std::string claims;
    std::unique_ptr<Seat> seat;     // null while they are awaited, and once they are on their way out
    Reason leaving = Reason::none;  // why, then
    Told told = Told::nothing;
    std::unique_ptr<Awaited> awaited;
    std::int64_t commands_before = 0;  // that their client sent before a recovery
    std::int64_t joined_at = 0;
    std::int64_t away_since = 0;  // a slot
  };

  [[nodiscard]] std::optional<std::size_t> find(std::string_view subject) const noexcept;
  [[nodiscard]] std::optional<std::size_t> find_awaited(Ticket ticket) const noexcept;
  [[nodiscard]] Member* staying(PlayerId player) noexcept;
  void follow_connection(Member& member, PlayerId player, InputFrame& frame, std::int64_t slot, StepTerms terms);
  void await(Member& member, PlayerId player, InputFrame& frame, std::int64_t slot);
  void stop_awaiting(Member& member, Reason reason);
  void remove(Member& member, const Goodbye& goodbye);

  ShardContext* context_;
  ClosingSessions* closing_;
  std::vector<std::optional<Member>> members_;  // by player id
  std::size_t size_;
  std::size_t taken_ = 0;
  Patience patience_;
};

}  // namespace tactus
