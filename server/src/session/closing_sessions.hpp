#pragma once

#include <memory>
#include <optional>

#include "session/seat.hpp"
#include "util/ring.hpp"

namespace tactus {

// Seats whose room has closed, and that have yet to be shown its end. It dismisses them itself.
class Epilogue {
 public:
  virtual ~Epilogue() = default;

  virtual void serve(TimePoint now) = 0;
  virtual void cut_short() = 0;
  [[nodiscard]] virtual bool is_over() const noexcept = 0;
};

// Seats that have left their room. Each stays for a while, to deliver its last state, its last events and the reason.
class ClosingSessions {
 public:
  // With the broadcast of a match's final state, the goodbye waits until the client has that state.
  void add(std::unique_ptr<Seat> seat, const Goodbye& goodbye, const std::optional<Broadcast>& final_state = {});
  void add(std::unique_ptr<Epilogue> epilogue);
  void serve(TimePoint now);
  // Sends the goodbyes that are waiting, for a server that is about to stop.
  void hurry();

  [[nodiscard]] bool empty() const noexcept { return sessions_.empty() && epilogues_.empty(); }
  [[nodiscard]] bool all_delivered() const noexcept;

 private:
  struct FinalState {
    Broadcast broadcast;
    std::optional<Goodbye> goodbye;  // until it is sent
    std::optional<TimePoint> repeat_at;
  };

  struct Session {
    std::unique_ptr<Seat> seat;
    std::unique_ptr<FinalState> owed;  // null once the client has it
    Duration age{};
  };

  static void deliver_state(Session& session, TimePoint now);
  static void stop_waiting(Session& session);
  void forget_oldest() noexcept;

  Ring<Session> sessions_;
  std::vector<std::unique_ptr<Epilogue>> epilogues_;
  TimePoint served_at_;
};

}  // namespace tactus
