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

}  // namespace

bool Resumer::receive(Bytes datagram, TimePoint arrival) {
  if (!attempt_ || !attempt_->receive(datagram, arrival)) return false;
  if (connection() != nullptr) next_attempt_ = std::max(next_attempt_, arrival + pacings.front().length);
  return true;
}

std::optional<Buffer> Resumer::update(TimePoint now) {
  if (is_hinted() && ++hinted_attempts_ < attempts_to_believe) next_attempt_ = now;
  if (now >= next_attempt_) {
    const auto& pacing = pacings[std::min(attempts_++, pacings.size() - 1)];
    next_attempt_ = now + pacing.length;
    transport_->try_all_addresses();
    attempt_.emplace(ticket_, JoinRequest{.resume_sequence = first_sequence_}, entropy_, pacing.hello_interval);
    first_sequence_ += resume_sequence_gap;
  }
  return attempt_ ? attempt_->update(now) : std::nullopt;
}

bool Resumer::is_hinted() const noexcept {
  const auto* ending = outcome<Ending>();
  return ending != nullptr && (ending->reason == Reason::wrong_key || ending->reason == Reason::wrong_protocol);
}

}  // namespace tactus
