#pragma once

#include <memory>
#include <optional>

#include "lockstep/authority.hpp"
#include "messages/hashes.hpp"
#include "messages/state_offer.hpp"
#include "packets/checksum.hpp"
#include "peer/live_room.hpp"
#include "transfer/bulk_transfer.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// Keeps one lockstep client's simulation equal to the room's: gives it a state to start from, checks its checksums,
// and on a mismatch finds where it went wrong and gives it a state again.
class DesyncRepair {
 public:
  // The authority must outlive it. With `piece_bytes` of 0, all states go through the reliable channel.
  DesyncRepair(Authority& authority, std::string player, std::size_t piece_bytes)
      : authority_{&authority}, player_{std::move(player)}, piece_bytes_{piece_bytes} {}

  void on_checksum(const Checksum& checksum) noexcept { checksum_ = checksum; }
  // False if they are malformed, or were not asked for.
  [[nodiscard]] bool on_hashes(Bytes message);

  // After every step. False if the client has desynced too often to keep.
  [[nodiscard]] bool follow(ReliableSender& stream);

  // For a hand-over. A state that is on its way is given up, and the heir sends another.
  [[nodiscard]] LiveFeed live() const noexcept;
  void go_on_from(const LiveFeed& live) noexcept;

  // Null unless a state is on its way in pieces.
  [[nodiscard]] BulkTransfer* transfer() const noexcept { return transfer_.get(); }

  // Until the last chunk of its first state is on the way, the client cannot make its events for itself.
  [[nodiscard]] bool needs_events() const noexcept { return !started_; }

 private:
  enum class Stage : std::uint8_t { needs_state, packing, sending, checking, asking };

  void offer_state(ReliableSender& stream);
  void send_chunk(ReliableSender& stream);
  void check(ReliableSender& stream);
  [[nodiscard]] bool diagnose();

  Authority* authority_;
  std::string player_;
  std::size_t piece_bytes_;
  Stage stage_ = Stage::needs_state;
  bool started_ = false;
  StateOffer offer_;
  std::shared_ptr<const StateCapture> capture_;
  std::size_t sent_bytes_ = 0;
  std::unique_ptr<BulkTransfer> transfer_;

  std::optional<Checksum> checksum_;
  std::int64_t good_tick_ = 0;
  std::optional<Hashes> hashes_;
  Ring<std::int64_t> desync_ticks_;
};

}  // namespace tactus
