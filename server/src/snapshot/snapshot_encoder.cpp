#include "snapshot/snapshot_encoder.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_whole_snapshots = 256;

}  // namespace

void SnapshotEncoder::begin(SnapshotSource& source, PlayerId viewer, std::int64_t budget_bytes,
                            std::int64_t history_ticks) {
  const auto& log = source.log();
  source_ = &source;
  if (tick_ == AckedTicks::never) first_tick_ = log.tick();
  is_plain_ = source.is_plain(viewer);
  // Entity baselines date what is new to the client by the scene in which they find it. Unless they have seen every
  // scene, a shared encoding would give the same entity another date.
  if (!is_plain_ || (!in_step_ && tick_ != log.tick_before(1))) {
    leave_step(source);
    whole_.clear();
    acked_.clear();
  }

  const auto budget_bits = 8 * budget_bytes;
  const bool takes_turns = is_plain_ && source.is_crowd();
  slices_ = takes_turns ? turns_.choose(source.sliced_scene(), acked_, budget_bits) : all_slices;
  const SnapshotSource::Knowledge known{acked_, in_step_ ? first_tick_ : AckedTicks::never};
  const auto shared = source.shared(known, slices_, history_ticks);
  own_page_.begin(shared && sends_slices() ? source.plan_own(known, viewer, slices_, history_ticks)
                                           : std::span<const SnapshotSource::Record>{},
                  budget_bits / 2);
  if (shared && (takes_turns || shared->bits <= budget_bits)) {
    in_step_ = true;
    source.keep_scenes_since(knowledge().horizon());
    shared_ = *shared;
    pages_left_ = shared->pages;
    if (takes_turns) baselines_.reset();  // those of a whole crowd would take hundreds of megabytes
  } else if (takes_turns) {
    leave_step(source).begin(source, viewer, slices_, budget_bits / 2, history_ticks);
  } else {
    leave_step(source).begin(source, viewer, budget_bits, history_ticks);
  }
  tick_ = log.tick();
  is_written_ = false;
  packets_ = 0;
  bits_ = 0;
}

// The baselines must take over while the source still knows all that has gone since the client's oldest one.
void SnapshotEncoder::skip(SnapshotSource& source, PlayerId viewer) {
  if (!in_step_ || tick_ == AckedTicks::never) return;
  source.keep_scenes_since(knowledge().horizon());
  if (!source.is_plain(viewer) || !source.can_share_with(knowledge())) leave_step(source);
}

EntityBaselines& SnapshotEncoder::leave_step(SnapshotSource& source) {
  if (!baselines_) baselines_ = std::make_unique<EntityBaselines>();
  if (std::exchange(in_step_, false) && tick_ != AckedTicks::never) baselines_->restart(source, knowledge(), tick_);
  return *baselines_;
}

std::size_t SnapshotEncoder::missing_of_first_scene() const noexcept {
  if (!in_step_) return baselines_->unacknowledged_since(first_tick_);
  if (acked_.oldest() != AckedTicks::never) return 0;
  const auto is_public = [](const SceneLog::Entry& entry) { return !entry.is_hidden(); };
  return tick_ == first_tick_ ? static_cast<std::size_t>(std::ranges::count_if(source_->log().entries(), is_public))
                              : 1;
}

bool SnapshotEncoder::write(BitWriter& out, PacketNumber packet, bool last, bool goes_on) {
  if (is_written_) {
    HeadingCoder::write_end(out);
  } else if (own_page_.is_due()) {
    write_own_page(out, packet);
  } else {
    const auto room_before = out.bits_left();
    is_written_ = in_step_ ? write_page(out) : baselines_->write(*source_, out, packet, DatagramEnd::max_bits);
    bits_ += room_before - out.bits_left();
    ++packets_;
    if (is_written_) end_snapshot(packet);
  }
  const bool ends = (is_written_ && !goes_on) || last;
  write_datagram_end(out, {ends, deferred()});
  return ends;
}

// If the slices have no news, this datagram stands for them too.
void SnapshotEncoder::write_own_page(BitWriter& out, PacketNumber packet) {
  own_page_.write(*source_, out);
  if (own_page_.is_due() || shared_.bits > HeadingCoder::end_bits) return;
  is_written_ = true;
  pages_left_ = 0;
  packets_ = 1;
  end_snapshot(packet);
}

// The last page is the shortest, and so goes first, beside whatever else there is to send.
bool SnapshotEncoder::write_page(BitWriter& out) noexcept {
  const auto page = shared_.first_page + pages_left_ - 1;
  if (source_->pages().bits_of(page) + DatagramEnd::max_bits > out.bits_left()) {
    HeadingCoder::write_end(out);
    return false;
  }
  source_->pages().write(out, page);
  return --pages_left_ == 0;
}

void SnapshotEncoder::end_snapshot(PacketNumber packet) {
  if (!is_plain_) return;
  if (source_->is_crowd()) turns_.learn(bits_);
  if (is_cut_short() || (!in_step_ && packets_ > source_->most_pages())) return;
  if (whole_.size() == max_whole_snapshots) whole_.pop_front();
  whole_.push_back({packet + 1 - packets_, tick_, slices_, packets_});
}

void SnapshotEncoder::on_acked(PacketNumber packet) {
  while (!whole_.empty() && whole_.front().first_packet + whole_.front().packets <= packet) whole_.pop_front();
  if (!whole_.empty() && whole_.front().first_packet <= packet && ++whole_.front().acked == whole_.front().packets) {
    acked_.add(whole_.front().tick, whole_.front().slices);
    whole_.pop_front();
  }
  if (!in_step_) baselines_->on_acked(packet);
}

}  // namespace tactus
