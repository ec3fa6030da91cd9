#include "session/resumer.hpp"

#include <algorithm>
#include <array>

namespace tactus {
namespace {

using namespace std::chrono_literals;

struct Pacing {
  Duration hello_interval;
  Duration length;  // less than the server remembers a handshake
};
constexpr std::array<Pacing, 3> pacings{{{150ms, 3s}, {300ms, 6s}, {600ms, 8s}}};
// However long a restart takes, a probe finds the server soon after.
constexpr Pacing probe_pacing{200ms, 3s};

}  // namespace

bool Resumer::receive(Bytes datagram, TimePoint arrival) {
  if (!attempt_ || !attempt_->receive(datagram, arrival)) return false;
  if (connection() != nullptr) next_attempt_ = std::max(next_attempt_, arrival + pacings.front().length);
  return true;
}

std::optional<Buffer> Resumer::update(TimePoint now) {
  if (!is_probe() && is_hinted() && ++hinted_attempts_ < attempts_to_believe) next_attempt_ = now;
  if (now >= next_attempt_) {
    const auto& pacing = is_probe() ? probe_pacing : pacings[std::min(attempts_++, pacings.size() - 1)];
    next_attempt_ = now + pacing.length;
    transport_->try_all_addresses();
    attempt_.emplace(ticket_, request_, entropy_, pacing.hello_interval);
    request_.resume_sequence += resume_sequence_gap;
  }
  return attempt_ ? attempt_->update(now) : std::nullopt;
}

std::optional<Ending> Resumer::ending() const {
  if (hinted_attempts_ >= attempts_to_believe)
    return Ending{Reason::timed_out, "the server no longer knows the session"};
  // It has come back with another version of the game.
  const auto* refusal = outcome<Ending>();
  const bool is_final =
      refusal != nullptr && (refusal->reason == Reason::wrong_game || refusal->reason == Reason::needs_game);
  return is_final ? std::optional{*refusal} : std::nullopt;
}

bool Resumer::is_hinted() const noexcept {
  const auto* ending = outcome<Ending>();
  return ending != nullptr && (ending->reason == Reason::wrong_key || ending->reason == Reason::wrong_protocol);
}

}  // namespace tactus
