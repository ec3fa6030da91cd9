#include "lockstep/desync_repair.hpp"

#include "messages/desync.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// One more desync than this within the period drops the client.
constexpr std::size_t max_repairs = 3;
constexpr Duration repair_period = 60s;
// A state this small is through the reliable channel before pieces could be acknowledged.
constexpr std::size_t most_chunked_bytes = 16'384;

}  // namespace

bool DesyncRepair::on_hashes(Bytes message) {
  if (stage_ != Stage::asking || hashes_) return false;
  hashes_ = decode_hashes(message);
  return hashes_.has_value();
}

bool DesyncRepair::follow(ReliableSender& stream) {
  if (stage_ == Stage::checking) check(stream);
  if (stage_ == Stage::asking && hashes_ && !diagnose()) return false;

  if (stage_ == Stage::needs_state && (capture_ = authority_->capture())) stage_ = Stage::packing;
  if (stage_ == Stage::packing && capture_->packed.load(std::memory_order_acquire)) offer_state(stream);
  if (transfer_ && !transfer_->is_done()) return true;
  transfer_.reset();
  // No more than the channel can have in flight, so that other messages wait little.
  while (stage_ == Stage::sending && stream.backlog_bytes() < stream_window_bytes) send_chunk(stream);
  return true;
}

LiveFeed DesyncRepair::live() const noexcept {
  using enum LiveFeed::Repair;
  return {.repair = stage_ == Stage::checking ? checking
                    : stage_ == Stage::asking ? asking
                                              : needs_state,
          .has_started = started_,
          .epoch = offer_.epoch,
          .good_tick = good_tick_,
          .bad_tick = offer_.bad_tick};
}

void DesyncRepair::go_on_from(const LiveFeed& live) noexcept {
  using enum LiveFeed::Repair;
  stage_ = live.repair == checking ? Stage::checking : live.repair == asking ? Stage::asking : Stage::needs_state;
  started_ = live.has_started;
  offer_.epoch = live.epoch;
  offer_.bad_tick = live.bad_tick;
  good_tick_ = live.good_tick;
}

void DesyncRepair::offer_state(ReliableSender& stream) {
  ++offer_.epoch;
  offer_.tick = good_tick_ = capture_->tick;
  offer_.chain = capture_->chain;
  offer_.packed_bytes = capture_->bytes.size();
  offer_.piece_bytes = offer_.packed_bytes > most_chunked_bytes ? piece_bytes_ : 0;
  stream.push(MessageType::state_offer, {encode(offer_)});
  stage_ = Stage::sending;
  sent_bytes_ = 0;
  if (offer_.piece_bytes == 0) return;
  // The one chunk is then empty. It tells the client where the events that it is sent end.
  sent_bytes_ = offer_.packed_bytes;
  transfer_ =
      std::make_unique<BulkTransfer>(offer_.epoch, capture_->bytes, offer_.piece_bytes, authority_->rate().span_of(1));
}

void DesyncRepair::send_chunk(ReliableSender& stream) {
  const auto rest = Bytes{capture_->bytes}.subspan(sent_bytes_);
  const auto chunk = rest.first(std::min(rest.size(), max_message_bytes));
  stream.push(MessageType::state_chunk, {chunk});
  sent_bytes_ += chunk.size();
  if (chunk.size() < rest.size()) return;
  capture_.reset();
  started_ = true;
  stage_ = Stage::checking;
}

void DesyncRepair::check(ReliableSender& stream) {
  const auto checksum = std::exchange(checksum_, std::nullopt);
  if (!checksum || checksum->epoch != offer_.epoch || checksum->tick <= good_tick_) return;
  const auto ours = authority_->hashes().at(checksum->tick);
  if (!ours) return;
  if (ours->chain == checksum->chain) {
    good_tick_ = checksum->tick;
    return;
  }
  authority_->count_desync();
  offer_.bad_tick = checksum->tick;
  write_desync(stream, good_tick_ + 1);
  stage_ = Stage::asking;
}

// If the client's hashes show no difference, the report names the tick of the checksum, and no part.
bool DesyncRepair::diagnose() {
  const auto theirs = *std::exchange(hashes_, std::nullopt);
  offer_.bad_part.clear();
  for (auto tick = theirs.first_tick; const auto& parts : theirs.ticks) {
    if (const auto ours = authority_->hashes().at(tick); ours && ours->parts != parts) {
      offer_.bad_tick = tick;
      offer_.bad_part = differing_part(authority_->state(), ours->parts, parts);
      break;
    }
    ++tick;
  }
  authority_->report_desync(player_, offer_.bad_tick, offer_.bad_part);

  const auto forgiven_before = authority_->tick() - authority_->rate().slots_in(repair_period);
  while (!desync_ticks_.empty() && desync_ticks_.front() < forgiven_before) desync_ticks_.pop_front();
  if (desync_ticks_.size() == max_repairs) return false;
  desync_ticks_.push_back(authority_->tick());
  stage_ = Stage::needs_state;
  return true;
}

}  // namespace tactus
