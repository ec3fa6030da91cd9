#pragma once

#include <tuple>
#include <vector>

#include "util/bytes.hpp"

namespace tactus {

// Drops the finished start of a stream once that is at least half of it, so moving the rest costs little a byte.
// `base` is the offset of the stream's first byte.
void compact_stream(Buffer& stream, std::int64_t& base, std::int64_t finished);

struct StreamPiece {
  static auto members(auto& self) { return std::tie(self.offset, self.bytes); }

  std::int64_t offset = 0;
  Buffer bytes;
};

// Puts a byte stream together from pieces that come in any order, and may overlap or repeat.
class Reassembly {
 public:
  static constexpr std::size_t max_gaps = 256;

  Reassembly(std::int64_t first_offset, std::size_t max_unread_bytes)
      : max_unread_bytes_{static_cast<std::int64_t>(max_unread_bytes)},
        base_{first_offset},
        read_{first_offset},
        whole_{first_offset} {
    stream_.reserve(usual_bytes);
    early_.reserve(usual_gaps);
  }

  // False if the piece lies beyond the limit of unread bytes, or would make one gap too many.
  [[nodiscard]] bool store(std::int64_t offset, Bytes piece);

  // What has arrived without a gap and is not yet consumed. It lasts until the next `store`.
  [[nodiscard]] Bytes readable() const noexcept {
    return Bytes{stream_}.subspan(static_cast<std::size_t>(read_ - base_), static_cast<std::size_t>(whole_ - read_));
  }
  // Consumes all that is readable but its last bytes.
  void consume_leaving(std::size_t bytes) noexcept { read_ = whole_ - static_cast<std::int64_t>(bytes); }
  // The first offset that has not arrived.
  [[nodiscard]] std::int64_t whole() const noexcept { return whole_; }
  // What is readable, even if that is nothing, and then each piece beyond a gap.
  [[nodiscard]] std::vector<StreamPiece> unread() const;

 private:
  static constexpr std::size_t usual_bytes = 256;
  static constexpr std::size_t usual_gaps = 4;

  struct Range {
    std::int64_t begin;
    std::int64_t end;
  };

  std::int64_t max_unread_bytes_;
  Buffer stream_;
  std::int64_t base_;
  std::int64_t read_;
  std::int64_t whole_;
  std::vector<Range> early_;  // what arrived beyond a gap: in order, and none touching another
};

}  // namespace tactus
