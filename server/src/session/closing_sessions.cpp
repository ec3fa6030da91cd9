#include "session/closing_sessions.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_closing_sessions = 8192;
constexpr std::size_t max_epilogues = 256;
constexpr Duration closing_time = 5s;
// Of that, how long the goodbye waits for the final state, which is repeated often enough to get through a slow and
// lossy link in this time. Afterwards the two travel together.
constexpr Duration final_state_time = 2s;
constexpr Duration max_repeat_interval = 100ms;
// A longer gap is a stall of the server's, which uses up no client's time.
constexpr Duration longest_counted_gap = 50ms;

}  // namespace

void ClosingSessions::add(std::unique_ptr<Seat> seat, const Goodbye& goodbye,
                          const std::optional<Broadcast>& final_state) {
  seat->dismiss(goodbye);
  if (!seat->connected()) return;

  Session session{std::move(seat)};
  if (final_state && session.seat->owes_state()) {
    session.owed = std::make_unique<FinalState>(FinalState{*final_state, goodbye});
    session.owed->broadcast.late = true;  // so that the client does not take a repeat for jitter
  } else {
    session.seat->drop_feed();
    session.seat->send_goodbye(goodbye);
  }
  if (sessions_.size() == max_closing_sessions) forget_oldest();
  sessions_.push_back(std::move(session));
}

void ClosingSessions::add(std::unique_ptr<Epilogue> epilogue) {
  if (epilogues_.size() == max_epilogues) return epilogue->cut_short();
  epilogues_.push_back(std::move(epilogue));
}

void ClosingSessions::serve(TimePoint now) {
  for (const auto& epilogue : epilogues_) epilogue->serve(now);
  std::erase_if(epilogues_, [](const auto& epilogue) { return epilogue->is_over(); });

  const auto passed = std::min(now - std::exchange(served_at_, now), longest_counted_gap);
  for (std::size_t index = 0; index < sessions_.size(); ++index) {
    auto& session = sessions_[index];
    session.age += passed;
    if (session.owed) deliver_state(session, now);
    if (!session.owed || session.owed->goodbye) session.seat->send_messages(now);
  }
  while (!sessions_.empty() && sessions_.front().age >= closing_time) forget_oldest();
}

void ClosingSessions::deliver_state(Session& session, TimePoint now) {
  auto& seat = *session.seat;
  const bool is_gone = !session.owed->goodbye && !seat.has_undelivered();
  if (is_gone || !seat.owes_state()) {
    stop_waiting(session);
    seat.drop_feed();
    return session.owed.reset();
  }
  if (session.age >= final_state_time) stop_waiting(session);

  auto& repeat_at = session.owed->repeat_at;
  if (repeat_at && now < *repeat_at) return;
  if (repeat_at) seat.repeat_state(session.owed->broadcast, now);
  repeat_at = now + std::min(seat.resend_timeout(), max_repeat_interval);
}

void ClosingSessions::stop_waiting(Session& session) {
  if (!session.owed || !session.owed->goodbye) return;
  session.seat->send_goodbye(*std::exchange(session.owed->goodbye, std::nullopt));
  session.owed->repeat_at = TimePoint::min();
}

void ClosingSessions::hurry() {
  for (const auto& epilogue : std::exchange(epilogues_, {})) epilogue->cut_short();
  for (std::size_t index = 0; index < sessions_.size(); ++index) stop_waiting(sessions_[index]);
}

bool ClosingSessions::all_delivered() const noexcept {
  for (std::size_t index = 0; index < sessions_.size(); ++index) {
    const auto& session = sessions_[index];
    if ((session.owed && session.owed->goodbye) || session.seat->has_undelivered()) return false;
  }
  return epilogues_.empty();
}

void ClosingSessions::forget_oldest() noexcept {
  sessions_.front() = {};
  sessions_.pop_front();
}

}  // namespace tactus
