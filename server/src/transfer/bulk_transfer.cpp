#include "transfer/bulk_transfer.hpp"

namespace tactus {
namespace {

// A client acknowledges once a tick, and that must reach back over all the packets of a step.
constexpr std::size_t max_pieces_per_step = max_ack_span * 3 / 4;
constexpr std::size_t max_overdue_sendings = 4096;

}  // namespace

BulkTransfer::BulkTransfer(std::uint8_t number, Bytes data, std::size_t piece_bytes, Duration slot)
    : number_{number},
      data_{data},
      piece_bytes_{piece_bytes},
      pacer_{slot},
      delivered_((data.size() + piece_bytes - 1) / piece_bytes),
      missing_{delivered_.size()} {}

void BulkTransfer::on_acked(PacketNumber packet) noexcept {
  const auto place = sendings_.partition_point([&](const Sending& sending) { return sending.packet < packet; });
  if (place == sendings_.size() || sendings_[place].packet != packet) return;
  auto& sending = sendings_[place];
  sending.acked = true;
  ++newly_acked_;
  their_ages_ += step_ - sending.time;
  if (!delivered_[sending.index]) --missing_;
  delivered_[sending.index] = true;
}

void BulkTransfer::begin_step(TimePoint now, const SendLog& log) {
  const auto acked = std::exchange(newly_acked_, 0);
  const auto since_last = now - std::exchange(step_, now);
  if (acked > 0)
    pacer_.on_delivered(acked, std::exchange(their_ages_, {}) + static_cast<std::int64_t>(acked) * since_last);
  find_losses(log);

  // What was sent before the newest that has arrived is in no queue, whatever became of it.
  const auto passed =
      sendings_.partition_point([&](const Sending& sending) { return sending.packet <= log.newest_acked(); });
  allowance_ = std::min(pacer_.allowance(now, sendings_.size() - std::max(passed, overdue_)), max_pieces_per_step);
}

void BulkTransfer::find_losses(const SendLog& log) {
  const auto patience = std::max(log.round_trip().resend_timeout(), 2 * pacer_.delay());
  for (; overdue_ < sendings_.size() && step_ - sendings_[overdue_].time > patience; ++overdue_) {
    if (const auto index = sendings_[overdue_].index; !delivered_[index]) lost_.push_back(index);
  }
  const auto is_settled = [&](const Sending& sending) {
    return sending.acked || sending.packet < log.newest_acked() - max_ack_span;
  };
  for (; overdue_ > 0 && (overdue_ > max_overdue_sendings || is_settled(sendings_.front())); --overdue_)
    sendings_.pop_front();
}

bool BulkTransfer::has_piece() noexcept {
  while (!lost_.empty() && delivered_[lost_.front()]) lost_.pop_front();
  return allowance_ > 0 && (!lost_.empty() || next_new_ < delivered_.size());
}

Piece BulkTransfer::take_piece(PacketNumber packet) {
  const auto index = lost_.empty() ? next_new_++ : lost_.front();
  if (!lost_.empty()) lost_.pop_front();
  --allowance_;
  sendings_.push_back({packet, index, step_});
  const auto rest = data_.subspan(index * piece_bytes_);
  return {number_, index, rest.first(std::min(rest.size(), piece_bytes_))};
}

}  // namespace tactus
