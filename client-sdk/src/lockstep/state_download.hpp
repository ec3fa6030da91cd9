#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "messages/state_offer.hpp"
#include "packets/piece.hpp"
#include "sim/state_compression.hpp"

namespace tactus {

// A saved state on its way from the server. It is decompressed as it comes, so that no call takes long.
class StateDownload {
 public:
  explicit StateDownload(StateOffer offer);

  // Each is false for what the offer did not announce.
  [[nodiscard]] bool add_chunk(Bytes chunk);
  [[nodiscard]] bool add_piece(const Piece& piece);

  // Does a little more, or all that it can. Returns the state once it is whole, and the last chunk has come. Throws
  // std::runtime_error for damage.
  [[nodiscard]] std::optional<Bytes> unpack(bool all);

  [[nodiscard]] const StateOffer& offer() const noexcept { return offer_; }
  // From 0 to 1.
  [[nodiscard]] double progress() const noexcept {
    return static_cast<double>(received_bytes_) / static_cast<double>(offer_.packed_bytes);
  }

 private:
  void store(std::size_t offset, Bytes bytes) noexcept;

  StateOffer offer_;
  // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would touch all of its memory at once
  std::unique_ptr<std::uint8_t[]> packed_;
  std::vector<bool> has_piece_;
  std::size_t received_bytes_ = 0;
  std::size_t whole_bytes_ = 0;  // with no gap before them
  bool has_last_chunk_ = false;
  StateDecompressor decompressor_;
};

}  // namespace tactus
