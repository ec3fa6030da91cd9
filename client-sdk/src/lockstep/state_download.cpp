#include "lockstep/state_download.hpp"

#include <algorithm>

#include <tactus/limits.hpp>

namespace tactus {
namespace {

// About a millisecond's work.
constexpr std::size_t unpacked_bytes_per_call = std::size_t{1} << 20U;

}  // namespace

StateDownload::StateDownload(StateOffer offer)
    : offer_{std::move(offer)},
      packed_{std::make_unique_for_overwrite<std::uint8_t[]>(offer_.packed_bytes)},  // NOLINT(*-avoid-c-arrays)
      has_piece_(offer_.piece_bytes == 0 ? 0 : (offer_.packed_bytes + offer_.piece_bytes - 1) / offer_.piece_bytes) {}

void StateDownload::store(std::size_t offset, Bytes bytes) noexcept {
  std::ranges::copy(bytes, packed_.get() + offset);
  received_bytes_ += bytes.size();
}

bool StateDownload::add_chunk(Bytes chunk) {
  const auto missing = offer_.packed_bytes - received_bytes_;
  if (has_last_chunk_ || chunk.size() > missing || (!has_piece_.empty() && missing > 0)) return false;
  store(whole_bytes_, chunk);
  whole_bytes_ += chunk.size();
  has_last_chunk_ = chunk.size() == missing;
  return true;
}

bool StateDownload::add_piece(const Piece& piece) {
  const auto size = offer_.piece_bytes;
  if (piece.transfer != offer_.epoch || piece.index >= has_piece_.size()) return false;
  const auto offset = piece.index * size;
  if (piece.bytes.size() != std::min(size, offer_.packed_bytes - offset)) return false;
  if (has_piece_[piece.index]) return true;

  has_piece_[piece.index] = true;
  store(offset, piece.bytes);
  while (whole_bytes_ < offer_.packed_bytes && has_piece_[whole_bytes_ / size])
    whole_bytes_ = std::min(whole_bytes_ + size, offer_.packed_bytes);
  return true;
}

std::optional<Bytes> StateDownload::unpack(bool all) {
  const auto state = decompressor_.advance({packed_.get(), whole_bytes_}, whole_bytes_ == offer_.packed_bytes,
                                           all ? max_state_bytes : unpacked_bytes_per_call);
  return has_last_chunk_ ? state : std::nullopt;
}

}  // namespace tactus
