#include "lockstep/desync_repair.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// One more desync than this within the period drops the client.
constexpr std::size_t max_repairs = 3;
constexpr Duration repair_period = 60s;

}  // namespace

bool DesyncRepair::on_hashes(Bytes message) {
  if (stage_ != Stage::asking || hashes_) return false;
  hashes_ = decode_hashes(message);
  return hashes_.has_value();
}

bool DesyncRepair::follow(Authority& authority, ReliableSender& outbox, std::string_view player) {
  if (stage_ == Stage::checking) check(authority, outbox);
  if (stage_ == Stage::asking && hashes_ && !diagnose(authority, player)) return false;

  if (stage_ == Stage::needs_state && (image_ = authority.capture())) stage_ = Stage::packing;
  if (stage_ == Stage::packing && image_->packed.load(std::memory_order_acquire)) {
    ++offer_.epoch;
    offer_.tick = good_tick_ = image_->tick;
    offer_.chain = image_->chain;
    offer_.packed_bytes = image_->bytes.size();
    outbox.push(MessageType::state_offer, {encode(offer_)});
    sent_bytes_ = 0;
    stage_ = Stage::sending;
  }
  // No more than the channel can have in flight, so that other messages wait little.
  while (stage_ == Stage::sending && outbox.backlog_bytes() < stream_window_bytes) send_chunk(outbox);
  return true;
}

void DesyncRepair::send_chunk(ReliableSender& outbox) {
  const auto rest = Bytes{image_->bytes}.subspan(sent_bytes_);
  const auto chunk = rest.first(std::min(rest.size(), max_message_bytes));
  outbox.push(MessageType::state_chunk, {chunk});
  sent_bytes_ += chunk.size();
  if (chunk.size() < rest.size()) return;
  image_.reset();
  started_ = true;
  stage_ = Stage::checking;
}

void DesyncRepair::check(const Authority& authority, ReliableSender& outbox) {
  const auto checksum = std::exchange(checksum_, std::nullopt);
  if (!checksum || checksum->epoch != offer_.epoch || checksum->tick <= good_tick_) return;
  const auto ours = authority.hashes().at(checksum->tick);
  if (!ours) return;
  if (ours->chain == checksum->chain) {
    good_tick_ = checksum->tick;
    return;
  }
  ++context_->counters.desyncs;
  offer_.bad_tick = checksum->tick;
  outbox.push(MessageType::desync, {encode_counter(good_tick_ + 1)});
  stage_ = Stage::asking;
}

// If the client's hashes show no difference, the report names the tick of the checksum, and no part.
bool DesyncRepair::diagnose(const Authority& authority, std::string_view player) {
  const auto theirs = *std::exchange(hashes_, std::nullopt);
  offer_.bad_part.clear();
  for (auto tick = theirs.first_tick; const auto& parts : theirs.ticks) {
    if (const auto ours = authority.hashes().at(tick); ours && ours->parts != parts) {
      offer_.bad_tick = tick;
      offer_.bad_part = differing_part(authority.state(), ours->parts, parts);
      break;
    }
    ++tick;
  }
  context_->host.report_desync({std::string{authority.room()}, std::string{player}, offer_.bad_tick, offer_.bad_part});

  const auto forgiven_before = authority.tick() - context_->settings.options.tick_rate.slots_in(repair_period);
  while (!desync_ticks_.empty() && desync_ticks_.front() < forgiven_before) desync_ticks_.pop_front();
  if (desync_ticks_.size() == max_repairs) return false;
  desync_ticks_.push_back(authority.tick());
  stage_ = Stage::needs_state;
  return true;
}

}  // namespace tactus
