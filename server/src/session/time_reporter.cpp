#include "session/time_reporter.hpp"

#include <cmath>

namespace tactus {
namespace {

// A client that has been out of touch for this long might misread a truncated tick.
constexpr std::int64_t tick_doubt = 1 << 14;

}  // namespace

bool TimeReporter::on_input(PacketNumber packet, std::int64_t stamp, TimePoint arrival) noexcept {
  if (newest_input_ && packet <= newest_input_->packet) return false;
  newest_input_ = {packet, stamp, arrival};
  return true;
}

TickHeader TimeReporter::header_for(const Broadcast& broadcast, const SendLog& sent, TimePoint now) noexcept {
  TickHeader header{.tick = broadcast.tick};
  if (broadcast.late) header.late = now - broadcast.due;

  if (announced_ != broadcast.skipped || broadcast.tick - heard_at_tick_ > tick_doubt) {
    announced_ = broadcast.skipped;
    announced_in_ = sent.next();
  }
  if (sent.newest_acked() < announced_in_) header.skipped = broadcast.skipped;

  if (newest_input_ && newest_input_->packet == newest_packet_) {
    const auto arrived = newest_input_->arrival - broadcast.due - broadcast.started_late;
    const auto margin = static_cast<double>(newest_input_->stamp - broadcast.tick) - to_seconds(arrived) * hertz_;
    header.input_margin = static_cast<std::int64_t>(std::floor(margin * margin_units_per_tick));
  }
  return header;
}

}  // namespace tactus
