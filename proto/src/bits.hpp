#pragma once

#include <bit>
#include <cassert>
#include <cstdint>

#include "bytes.hpp"

namespace tactus {

// The widest value on the wire. It leaves sums and differences of peer data far from overflow.
inline constexpr unsigned max_value_bits = 56;

[[nodiscard]] constexpr std::uint64_t low_bits(std::uint64_t value, unsigned count) noexcept {
  return value & ((std::uint64_t{1} << count) - 1);
}

// How many bits tell this many values apart.
[[nodiscard]] constexpr unsigned bits_for(std::uint64_t values) noexcept {
  return values <= 1 ? 0 : static_cast<unsigned>(std::bit_width(values - 1));
}

// 0, -1, 1, -2, ... become 0, 1, 2, 3, ...
[[nodiscard]] constexpr std::uint64_t zigzag(std::int64_t value) noexcept {
  return static_cast<std::uint64_t>(value >= 0 ? 2 * value : -2 * value - 1);
}

[[nodiscard]] constexpr std::int64_t unzigzag(std::uint64_t code) noexcept {
  const auto half = static_cast<std::int64_t>(code / 2);
  return code % 2 == 0 ? half : -half - 1;
}

// The number nearest to `near` whose low bits are `truncated`.
[[nodiscard]] constexpr std::int64_t expand(std::uint64_t truncated, unsigned bits, std::int64_t near) noexcept {
  const auto ahead = static_cast<std::int64_t>(low_bits(truncated - static_cast<std::uint64_t>(near), bits));
  const auto range = std::int64_t{1} << bits;
  return near + (ahead <= range / 2 ? ahead : ahead - range);
}

// Writes bits, most significant first. Past the end of its buffer it only counts, so callers check for room once.
// A copy is a bookmark: assigning it back undoes what was written since.
class BitWriter {
 public:
  explicit BitWriter(MutableBytes buffer) noexcept : buffer_{buffer} {}

  // Writes the low `count` bits.
  void bits(std::uint64_t value, unsigned count) noexcept {
    assert(count <= max_value_bits);
    held_ = held_ << count | low_bits(value, count);
    for (held_count_ += count; held_count_ >= 8; ++position_) {
      held_count_ -= 8;
      if (position_ < buffer_.size()) buffer_[position_] = static_cast<std::uint8_t>(held_ >> held_count_);
    }
  }

  // Returns the flag, so that it can guard what it announces.
  bool flag(bool value) noexcept {
    bits(value ? 1 : 0, 1);
    return value;
  }

  // An exponential-Golomb code: values below 2^order take order + 1 bits, and each doubling two more.
  void golomb(std::uint64_t value, unsigned order) noexcept {
    const auto shifted = value + (std::uint64_t{1} << order);
    const auto width = static_cast<unsigned>(std::bit_width(shifted));
    bits(0, width - order - 1);
    bits(shifted, width);
  }

  // The same for a signed variable that cannot be negative, such as a tick or an age.
  void count(std::int64_t value, unsigned order) noexcept {
    assert(value >= 0);
    golomb(static_cast<std::uint64_t>(value), order);
  }

  void bytes(Bytes data) noexcept {
    for (const auto byte : data) bits(byte, 8);
  }

  // Negative once the buffer has overflowed.
  [[nodiscard]] std::int64_t bits_left() const noexcept {
    return 8 * (static_cast<std::int64_t>(buffer_.size()) - static_cast<std::int64_t>(position_)) - held_count_;
  }

  // Pads to a whole byte with zeros, and returns all that was written. It must have fitted.
  [[nodiscard]] MutableBytes finish() noexcept {
    bits(0, (8 - held_count_) % 8);
    assert(bits_left() >= 0);
    return buffer_.first(position_);
  }

 private:
  MutableBytes buffer_;
  std::size_t position_ = 0;
  std::uint64_t held_ = 0;
  unsigned held_count_ = 0;
};

// Reads what BitWriter wrote. After the first failure it yields only zeros, so callers check `ok` once.
class BitReader {
 public:
  explicit BitReader(Bytes data = {}) noexcept : data_{data} {}

  std::uint64_t bits(unsigned count) noexcept {
    assert(count <= max_value_bits);
    for (; held_count_ < count; held_count_ += 8) {
      if (position_ == data_.size()) return fail();
      held_ = held_ << 8U | data_[position_++];
    }
    held_count_ -= count;
    return low_bits(held_ >> held_count_, count);
  }

  bool flag() noexcept { return bits(1) != 0; }

  std::uint64_t golomb(unsigned order) noexcept {
    auto width = order;
    while (!flag()) {
      if (!ok_ || ++width >= max_value_bits) return fail();
    }
    const auto value = (std::uint64_t{1} << width) + bits(width) - (std::uint64_t{1} << order);
    return ok_ ? value : 0;
  }

  std::int64_t count(unsigned order) noexcept { return static_cast<std::int64_t>(golomb(order)); }

  void bytes(MutableBytes into) noexcept {
    for (auto& byte : into) byte = static_cast<std::uint8_t>(bits(8));
  }

  // Takes whole bytes in place. The reader must be at a byte boundary.
  Bytes view(std::size_t size) noexcept {
    assert(held_count_ == 0);
    if (size > data_.size() - position_) fail();
    if (!ok_) return {};
    position_ += size;
    return data_.subspan(position_ - size, size);
  }

  Bytes rest() noexcept { return view(bytes_left()); }
  [[nodiscard]] std::size_t bytes_left() const noexcept { return data_.size() - position_; }
  // Skips to the next byte boundary.
  void align() noexcept { held_count_ = 0; }

  // Marks the data as malformed.
  std::uint64_t fail() noexcept {
    ok_ = false;
    position_ = data_.size();
    held_count_ = 0;
    return 0;
  }

  [[nodiscard]] bool ok() const noexcept { return ok_; }

 private:
  Bytes data_;
  std::size_t position_ = 0;
  std::uint64_t held_ = 0;
  unsigned held_count_ = 0;
  bool ok_ = true;
};

}  // namespace tactus
