#include "snapshot/snapshot_encoder.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_whole_packets = 256;

}  // namespace

void SnapshotEncoder::begin(SnapshotSource& source, PlayerId viewer, std::int64_t budget_bytes,
                            std::int64_t history_ticks) {
  const auto& log = source.log();
  const auto last_sent = std::exchange(tick_, log.tick());
  const bool was_in_step = shared_.has_value();
  const auto acked = acked_;
  source_ = &source;
  is_written_ = false;
  may_be_whole_ = source.is_plain(viewer);
  if (!may_be_whole_ || last_sent != log.tick_before(1)) {
    whole_.clear();
    acked_ = {};
  }

  shared_ = source.shared(acked_, history_ticks);
  if (shared_ && shared_->bits <= 8 * budget_bytes) return;
  shared_.reset();
  if (was_in_step) baselines_->restart(source, acked, last_sent);
  baselines_->begin(source, viewer, 8 * budget_bytes, history_ticks);
}

// The baselines must take over now, while the source still knows all that has gone since the client's last scene.
void SnapshotEncoder::skip(SnapshotSource& source) {
  if (std::exchange(shared_, std::nullopt)) baselines_->restart(source, acked_, tick_);
}

bool SnapshotEncoder::write(BitWriter& out, PacketNumber packet, bool last, bool goes_on) {
  if (std::exchange(is_written_, true)) {
    HeadingCoder::write_end(out);
  } else if (shared_) {
    source_->write(out, *shared_);
  } else {
    is_written_ = baselines_->write(*source_, out, packet, DatagramEnd::max_bits);
  }
  const bool ends = (is_written_ && !goes_on) || last;
  write_datagram_end(out, {ends, deferred()});

  if (std::exchange(may_be_whole_, false) && !deferred()) {
    if (whole_.size() == max_whole_packets) whole_.pop_front();
    whole_.push_back({packet, tick_});
  }
  return ends;
}

void SnapshotEncoder::on_acked(PacketNumber packet) noexcept {
  for (; !whole_.empty() && whole_.front().packet <= packet; whole_.pop_front()) {
    if (whole_.front().packet == packet) acked_.add(whole_.front().tick);
  }
  if (!shared_) baselines_->on_acked(packet);
}

}  // namespace tactus
