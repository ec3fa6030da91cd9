#pragma once

#include <vector>

#include "packets/piece.hpp"
#include "transfer/delivery_pacer.hpp"
#include "transport/acknowledgements.hpp"

namespace tactus {

// Gets something large to one client at the speed of its link. The pieces go beside the reliable channel, so they hold
// up none of its messages, and a lost one holds up no other.
class BulkTransfer {
 public:
  // The data must outlive it, and not be empty. `slot` is the time between steps.
  BulkTransfer(std::uint8_t number, Bytes data, std::size_t piece_bytes, Duration slot);

  void on_acked(PacketNumber packet) noexcept;
  [[nodiscard]] bool is_done() const noexcept { return missing_ == 0; }

  // Once a step, and then the other two by turns.
  void begin_step(TimePoint now, const SendLog& log);
  [[nodiscard]] bool has_piece() noexcept;
  [[nodiscard]] Piece take_piece(PacketNumber packet);

 private:
  struct Sending {
    PacketNumber packet = 0;
    std::uint32_t index = 0;
    TimePoint time;
    bool acked = false;
  };

  void find_losses(const SendLog& log);

  std::uint8_t number_;
  Bytes data_;
  std::size_t piece_bytes_;
  DeliveryPacer pacer_;

  std::vector<bool> delivered_;
  std::size_t missing_;
  std::uint32_t next_new_ = 0;
  Ring<std::uint32_t> lost_;

  // The first `overdue_` have been given up, and are kept since a late acknowledgement still counts.
  Ring<Sending> sendings_;
  std::size_t overdue_ = 0;

  TimePoint step_;
  std::size_t allowance_ = 0;
  // Of those that were acknowledged since that step: how many, and the sum of their ages at it.
  std::size_t newly_acked_ = 0;
  Duration their_ages_{};
};

}  // namespace tactus
