#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <tactus/input.hpp>
#include <tactus/message.hpp>
#include <tactus/reason.hpp>
#include <tactus/time.hpp>

namespace tactus {

class Profiler;
struct InputFrame;
struct StepContext;

struct Join {
  PlayerId player = 0;
  std::string_view name;
  std::string_view claims;  // the token's `player` claim as JSON, or empty
};

struct Leave {
  PlayerId player = 0;
  Reason reason = Reason::none;
};

// Bytes from a player: reliable, in order, exactly once, and untrusted.
struct Command {
  // Nothing if it is of another type.
  template <detail::TypedMessage T>
  [[nodiscard]] std::optional<T> as() const {
    return from_bytes<T>(data);
  }

  PlayerId player = 0;
  std::string_view data;
};

// What the game's `work` made of a request.
struct JobResult {
  std::uint32_t id = 0;
  bool failed = false;  // then the data says why
  std::string_view data;
};

// Bytes from the game's backend, exactly once for each id.
struct BackendMessage {
  std::string_view id;
  std::string_view data;
};

// A named stretch of a step in the server's flight recorder. It ends with this object, which must not outlive the step.
class [[nodiscard]] Span {
 public:
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;
  ~Span();

 private:
  friend class Tick;
  Span(Profiler* profiler, std::string_view name);

  Profiler* profiler_;
  std::string_view name_;
  TimePoint began_;
};

// All that a step may read, and all that it can do to the world outside. Views end with the step.
// Every list is in order of player. A player is in at most one of joins, leaves, away and back.
class Tick {
 public:
  // The game time that this step reaches, in ticks.
  [[nodiscard]] std::int64_t number() const noexcept;
  // How many ticks the step covers: 1, unless the server merges its catch-up.
  [[nodiscard]] std::int64_t ticks() const noexcept;
  // The same in seconds, times the speed. It is 0 in a pause.
  [[nodiscard]] double seconds() const noexcept;
  // How many more ticks are already due. Above 0, the game may want to shed work.
  [[nodiscard]] std::int64_t backlog() const noexcept;
  // Set while the server drains, or when the backend closes the room: the seconds until it closes. The last step has 0,
  // and can still end the match.
  [[nodiscard]] std::optional<double> closing_in() const noexcept;

  // True in the first step after the server has recovered the room from a crash, which may have undone the steps just
  // before. Always false unless the game has declared GameFeature::recovery_notice.
  [[nodiscard]] bool recovered() const noexcept;

  // As the steps before this one left them.
  [[nodiscard]] bool paused() const noexcept;
  [[nodiscard]] double speed() const noexcept;

  // Each join is followed by exactly one leave, unless the room closes first.
  [[nodiscard]] std::span<const Join> joins() const noexcept;
  [[nodiscard]] std::span<const Leave> leaves() const noexcept;
  // Players whose connection timed out and whose seat is held, and those who took it again.
  [[nodiscard]] std::span<const PlayerId> away() const noexcept;
  [[nodiscard]] std::span<const PlayerId> back() const noexcept;
  // One for every player in the room, those joining included and those leaving not.
  [[nodiscard]] std::span<const PlayerInput> inputs() const noexcept;
  [[nodiscard]] std::span<const Command> commands() const noexcept;
  // One for every job, in some step after the one that started it, in no set order.
  [[nodiscard]] std::span<const JobResult> job_results() const noexcept;
  // In the order in which the server took them. Empty unless the game has declared their GameFeature.
  [[nodiscard]] std::span<const BackendMessage> backend_messages() const noexcept;

  // The scene as this input's player saw it, `view_lag` ago: quantised, interpolated, and without what was hidden from
  // them. It lasts until the next call. Throws std::logic_error unless the schema has a max_rewind.
  [[nodiscard]] const Scene& seen_by(const PlayerInput& input);

  // Sends a typed event to everybody, to one player or to some, as one of the three kinds of `emit` below. Throws
  // std::logic_error for one with a name that is not among the schema's events.
  template <detail::TypedMessage T>
  void send(const T& event) {
    send_encoded<T>(std::nullopt, event);
  }
  template <detail::TypedMessage T>
  void send_to(PlayerId player, const T& event) {
    send_encoded<T>(std::span<const PlayerId>{&player, 1}, event);
  }
  template <detail::TypedMessage T>
  void send_to(std::span<const PlayerId> players, const T& event) {
    send_encoded<T>(players, event);
  }

  // Sends an event: reliable, in order, exactly once, and shown when a client's render time reaches this tick.
  // Throws std::length_error past max_message_bytes, or past 4 MiB of events in one step.
  void emit(std::string_view data);
  void emit_to(PlayerId player, std::string_view data);
  void emit_to(std::span<const PlayerId> players, std::string_view data);

  // The same for an event that must never be taken back, such as a goal. A client that rolls back shows it only once
  // the server has verified this tick.
  void emit_verified(std::string_view data);
  void emit_verified_to(PlayerId player, std::string_view data);

  // For an effect that is worthless once it is late. In snapshot mode it is sent once, with the next snapshot, and may
  // be lost. Throws std::length_error past max_unreliable_event_bytes.
  void emit_unreliable(std::string_view data);
  void emit_unreliable_to(PlayerId player, std::string_view data);

  // Has this step's scene sent, even if the send rate would pass it over. For a moment that interpolation must not cut
  // short, such as a bounce.
  void force_snapshot() noexcept;

  // Both hold from the next step on, and throw std::logic_error unless the game has declared their GameFeature.
  // In a pause, a step runs only to bring a command, a job's result, a backend's message, or a change in who is there.
  void set_paused(bool paused);
  // Scales `seconds`, and leaves the tick rate alone. Throws std::invalid_argument unless it is from 0.01 to 100.
  void set_speed(double speed);

  // Removes a player, who is shown the text. In the step of their join, this refuses the join.
  void kick(PlayerId player, std::string_view text);
  // Closes the room after this step. The result reaches the players and the room-closed hook.
  void end_match(std::string_view result);
  // The latest reaches the backend with the room's result, however the room closes. No player is sent it, but a
  // lockstep client runs the same step. Throws std::length_error past max_message_bytes.
  void set_private_result(std::string_view data);
  // Has the server post this to the backend while the match goes on. Throws std::length_error past max_message_bytes,
  // or past max_posts_per_step.
  void post_to_backend(std::string_view data);
  // Has the server save the room under this name, as this step leaves it. It replaces a save of that name. Throws
  // std::invalid_argument unless the name is text of 1 to 64 bytes, std::length_error past max_saves_per_step, and
  // std::logic_error if the game lacks `save` or `load`.
  void save_room(std::string_view name);
  // Books the backlog as paused when this step ends, instead of catching up. For a step known to be long.
  void forgive_backlog() noexcept;

  // Has a worker thread of the server run the game's `work`. The id is the game's own, and comes back with the result.
  // A job beyond max_jobs at once fails. Throws std::length_error past max_message_bytes or max_jobs in one step, and
  // std::logic_error if the game has no `work`.
  void start_job(std::uint32_t id, std::string_view request);

  // Each takes a position in the game's `metrics`, and throws std::logic_error if that is not of its type. A value that
  // is not finite, or an amount below 0, is ignored.
  void count(std::size_t counter, double amount = 1);
  void set_gauge(std::size_t gauge, double value);
  // The name must last as long as the span. Only the first 64 of a step are recorded.
  Span span(std::string_view name);

 private:
  friend class Simulation;
  Tick(const InputFrame& frame, StepContext& context) : frame_{&frame}, context_{&context} {}

  using Recipients = std::optional<std::span<const PlayerId>>;  // none means everybody

  template <class T>
  void send_encoded(Recipients players, const T& event) {
    const detail::EncodedMessage encoded{event};
    if constexpr (!detail::Patterned<T>) require_in_schema(T::name, encoded.bytes());
    if constexpr (requires { Delivery{T::delivery}; }) {
      deliver(T::delivery, players, encoded.bytes());
    } else {
      deliver(Delivery::reliable, players, encoded.bytes());
    }
  }
  void require_in_schema(std::string_view name, std::string_view event) const;
  void deliver(Delivery delivery, Recipients players, std::string_view data);

  const InputFrame* frame_;
  StepContext* context_;
};

}  // namespace tactus
