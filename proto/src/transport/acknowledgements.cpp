#include "transport/acknowledgements.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr Duration hold_unit = 100us;
constexpr std::int64_t max_hold_units = 600'000;
constexpr unsigned hold_order = 6;
constexpr unsigned span_order = 2;
constexpr std::size_t max_logged_packets = 8192;

}  // namespace

bool ReceiveLog::is_fresh(PacketNumber number) const noexcept {
  return number > newest_ || (number >= first_ && newest_ - number < window && !seen_[slot(number)]);
}

void ReceiveLog::record(PacketNumber number, TimePoint arrival) noexcept {
  if (number > newest_) {
    for (auto skipped = std::max(newest_ + 1, number - window); skipped < number; ++skipped) seen_.reset(slot(skipped));
    newest_ = number;
    newest_arrival_ = arrival;
  }
  seen_.set(slot(number));
  ++count_;
  unreported_ = std::min(unreported_, number);
}

void ReceiveLog::write(BitWriter& out, TimePoint now) const noexcept {
  if (!out.flag(newest_ >= first_)) return;
  out.bits(static_cast<std::uint64_t>(newest_), 16);
  out.count(std::clamp<std::int64_t>((now - newest_arrival_) / hold_unit, 0, max_hold_units), hold_order);

  auto oldest = std::clamp(unreported_, newest_ - max_ack_span, newest_);
  while (!seen_[slot(oldest)]) ++oldest;
  out.count(newest_ - oldest, span_order);

  bool gaps = false;
  for (auto number = oldest; number < newest_; ++number) gaps = gaps || !seen_[slot(number)];
  if (!out.flag(gaps)) return;
  for (auto number = oldest; number < newest_; ++number) out.flag(seen_[slot(number)]);
}

void RoundTrip::add(Duration sample) noexcept {
  if (smoothed_) jitter_ += (std::chrono::abs(sample - latest_) - jitter_) / 64;
  latest_ = sample;
  deviation_ = smoothed_ ? (3 * deviation_ + std::chrono::abs(*smoothed_ - sample)) / 4 : sample / 2;
  smoothed_ = (7 * smoothed_.value_or(sample) + sample) / 8;
}

Duration RoundTrip::resend_timeout() const noexcept {
  // A peer acknowledges on its next tick or frame, not at once.
  constexpr Duration allowance_for_hold = 40ms;
  return smoothed_ ? *smoothed_ + 4 * deviation_ + allowance_for_hold : 200ms;
}

void SendLog::record(TimePoint now, std::size_t datagram_bytes, const ReceiveLog& received) {
  if (sent_.size() == max_logged_packets) sent_.pop_front();
  sent_.push_back({.time = now, .reported = received.newest(), .bytes = static_cast<std::uint32_t>(datagram_bytes)});
  ++next_;
}

void SendLog::read(BitReader& in, TimePoint arrival, ReceiveLog& received) {
  just_acked_.clear();
  just_named_ = -1;
  just_timed_.reset();
  if (!in.flag()) return;
  const auto newest = expand(in.bits(16), 16, next_ - 1);
  const auto hold_units = in.count(hold_order);
  const auto span = in.count(span_order);
  const bool gaps = in.flag();
  if (newest >= next_ || hold_units > max_hold_units || span > max_ack_span) in.fail();
  if (!in.ok()) return;

  for (auto number = newest - span; number < newest; ++number) {
    if (!gaps || in.flag()) acknowledge(number, received);
  }
  if (const auto* sent = acknowledge(newest, received)) {
    just_timed_ = Timed{sent->time, std::max(arrival - sent->time - hold_units * hold_unit, Duration{})};
    round_trip_.add(just_timed_->round_trip);
  }
  just_named_ = newest;
  newest_acked_ = std::max(newest_acked_, newest);
  while (!sent_.empty() && (sent_.front().acked || oldest() < newest_acked_ - max_ack_span)) sent_.pop_front();
}

const SendLog::Sent* SendLog::acknowledge(PacketNumber number, ReceiveLog& received) {
  if (number < oldest()) return nullptr;
  auto& sent = sent_[static_cast<std::size_t>(number - oldest())];
  if (std::exchange(sent.acked, true)) return nullptr;
  received.reported_through(sent.reported);
  ++acked_;
  acked_bytes_ += sent.bytes;
  just_acked_.push_back(number);
  return &sent;
}

}  // namespace tactus
