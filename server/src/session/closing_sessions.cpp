#include "session/closing_sessions.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_closing_sessions = 8192;
constexpr Duration closing_time = 5s;
// Of that, for the final state. It is repeated often enough to get through a slow and lossy link in this time.
constexpr Duration final_state_time = 2s;
constexpr Duration max_repeat_interval = 100ms;

}  // namespace

void ClosingSessions::add(std::unique_ptr<Seat> seat, const Goodbye& goodbye,
                          const std::optional<Broadcast>& final_state) {
  seat->dismiss(goodbye);
  if (!seat->connected()) return;

  Session session{std::move(seat)};
  if (final_state && session.seat->owes_state()) {
    session.waiting = std::make_unique<FinalState>(FinalState{*final_state, goodbye});
    session.waiting->broadcast.late = true;  // so that the client does not take a repeat for jitter
  } else {
    session.seat->send_goodbye(goodbye);
  }
  if (sessions_.size() == max_closing_sessions) forget_oldest();
  sessions_.push_back(std::move(session));
}

void ClosingSessions::serve(TimePoint now) {
  for (std::size_t index = 0; index < sessions_.size(); ++index) {
    auto& session = sessions_[index];
    session.since = session.since.value_or(now);
    if (session.waiting) deliver_state(session, now);
    session.seat->send_messages(now);
  }
  while (!sessions_.empty() && now - *sessions_.front().since >= closing_time) forget_oldest();
}

void ClosingSessions::deliver_state(Session& session, TimePoint now) {
  auto& seat = *session.seat;
  if (!seat.owes_state() || now - *session.since >= final_state_time) return stop_waiting(session);

  auto& repeat_at = session.waiting->repeat_at;
  if (repeat_at && now < *repeat_at) return;
  if (repeat_at) seat.repeat_state(session.waiting->broadcast, now);
  repeat_at = now + std::min(seat.resend_timeout(), max_repeat_interval);
}

void ClosingSessions::stop_waiting(Session& session) {
  session.seat->send_goodbye(std::exchange(session.waiting, nullptr)->goodbye);
}

void ClosingSessions::hurry() {
  for (std::size_t index = 0; index < sessions_.size(); ++index) {
    if (sessions_[index].waiting) stop_waiting(sessions_[index]);
  }
}

bool ClosingSessions::all_delivered() const noexcept {
  for (std::size_t index = 0; index < sessions_.size(); ++index) {
    if (sessions_[index].waiting || sessions_[index].seat->has_undelivered()) return false;
  }
  return true;
}

void ClosingSessions::forget_oldest() noexcept {
  sessions_.front() = {};
  sessions_.pop_front();
}

}  // namespace tactus
