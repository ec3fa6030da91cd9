#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <utility>

#include "util/bytes.hpp"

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
  return static_cast<std::uint64_t>(2 * value ^ (value >> 63));
}

[[nodiscard]] constexpr std::int64_t unzigzag(std::uint64_t code) noexcept {
  return static_cast<std::int64_t>(code / 2) ^ -static_cast<std::int64_t>(code % 2);
}

// The number nearest to `near` whose low bits are `truncated`.
[[nodiscard]] constexpr std::int64_t expand(std::uint64_t truncated, unsigned bits, std::int64_t near) noexcept {
  const auto ahead = static_cast<std::int64_t>(low_bits(truncated - static_cast<std::uint64_t>(near), bits));
  const auto range = std::int64_t{1} << bits;
  return near + (ahead <= range / 2 ? ahead : ahead - range);
}

[[nodiscard]] constexpr std::uint64_t swap_bytes(std::uint64_t value) noexcept {
#ifdef __GNUC__
  return __builtin_bswap64(value);
#else
  value = (value & 0x00FF'00FF'00FF'00FFU) << 8U | (value >> 8U & 0x00FF'00FF'00FF'00FFU);
  value = (value & 0x0000'FFFF'0000'FFFFU) << 16U | (value >> 16U & 0x0000'FFFF'0000'FFFFU);
  return value << 32U | value >> 32U;
#endif
}

// Turns a number into the bytes that have its highest first, and back.
[[nodiscard]] constexpr std::uint64_t big_endian(std::uint64_t value) noexcept {
  return std::endian::native == std::endian::little ? swap_bytes(value) : value;
}

// The same, with its lowest first.
[[nodiscard]] constexpr std::uint64_t little_endian(std::uint64_t value) noexcept {
  return std::endian::native == std::endian::little ? value : swap_bytes(value);
}

// At least 57 bits from this one on, at the top of the result. Past the end of the data they are zeros.
[[nodiscard]] inline std::uint64_t load_bits(Bytes data, std::size_t first) noexcept {
  const auto at = first / 8;
  std::uint64_t bytes = 0;
  if (at + 8 <= data.size()) {
    std::memcpy(&bytes, &data[at], 8);
    return big_endian(bytes) << (first % 8);
  }
  if (at < data.size() && data.size() >= 8) {
    std::memcpy(&bytes, data.last(8).data(), 8);
    return big_endian(bytes) << (first + 64 - 8 * data.size());
  }
  for (auto index = at; index < data.size(); ++index) bytes |= std::uint64_t{data[index]} << (56 - 8 * (index - at));
  return bytes << (first % 8);
}

// As much of these eight bytes as fits. It is apart so that the usual write needs no stack frame.
[[gnu::noinline]] inline void store_last(MutableBytes buffer, std::size_t at, std::uint64_t bytes) noexcept {
  if (at < buffer.size()) std::memcpy(&buffer[at], &bytes, buffer.size() - at);
}

// Writes bits, most significant first, and may zero up to eight bytes of its buffer ahead of them. Past the end of its
// buffer it only counts, so callers check for room once. A copy is a bookmark: assigning it back undoes what was
// written since.
class BitWriter {
 public:
  explicit BitWriter(MutableBytes buffer) noexcept : buffer_{buffer} {}

  // Writes the low `count` bits.
  void bits(std::uint64_t value, unsigned count) noexcept {
    assert(count <= max_value_bits);
    held_ = held_ << count | low_bits(value, count);
    held_count_ += count;
    const auto bytes = big_endian(held_ << (63 - held_count_) << 1U);
    const auto at = std::exchange(position_, position_ + held_count_ / 8);
    held_count_ %= 8;
    if (at + 8 <= buffer_.size()) {
      std::memcpy(&buffer_[at], &bytes, 8);
    } else [[unlikely]] {
      store_last(buffer_, at, bytes);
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
    const auto zeros = width - order - 1;
    if (zeros + width <= max_value_bits) return bits(shifted, zeros + width);
    bits(0, zeros);
    bits(shifted, width);
  }

  // The same for a signed variable that cannot be negative, such as a tick or an age.
  void count(std::int64_t value, unsigned order) noexcept {
    assert(value >= 0);
    golomb(static_cast<std::uint64_t>(value), order);
  }

  void bytes(Bytes data) noexcept { append(data, 8 * data.size()); }

  // The first `count` bits of the data.
  void append(Bytes data, std::size_t count) noexcept {
    for (std::size_t done = 0; done < count; done += max_value_bits) {
      const auto part = static_cast<unsigned>(std::min<std::size_t>(count - done, max_value_bits));
      bits(load_bits(data, done) >> (64 - part), part);
    }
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
    if (count > 8 * data_.size() - position_) return fail();
    return load_bits(data_, std::exchange(position_, position_ + count)) >> (63 - count) >> 1U;
  }

  bool flag() noexcept { return bits(1) != 0; }

  std::uint64_t golomb(unsigned order) noexcept {
    const auto ahead = load_bits(data_, position_);
    const auto zeros = static_cast<unsigned>(std::countl_zero(ahead));
    if (const auto length = 2 * zeros + order + 1; length <= max_value_bits && length <= 8 * data_.size() - position_) {
      position_ += length;
      return (ahead >> (64 - length)) - (std::uint64_t{1} << order);
    }
    if (zeros + order >= max_value_bits) return fail();
    position_ += zeros;
    const auto shifted = bits(zeros + order + 1);
    return ok_ ? shifted - (std::uint64_t{1} << order) : 0;
  }

  std::int64_t count(unsigned order) noexcept { return static_cast<std::int64_t>(golomb(order)); }

  void bytes(MutableBytes into) noexcept {
    for (auto& byte : into) byte = static_cast<std::uint8_t>(bits(8));
  }

  // Takes whole bytes in place. The reader must be at a byte boundary.
  Bytes view(std::size_t size) noexcept {
    assert(position_ % 8 == 0);
    if (size > bytes_left()) fail();
    if (!ok_) return {};
    return data_.subspan(std::exchange(position_, position_ + 8 * size) / 8, size);
  }

  Bytes rest() noexcept { return view(bytes_left()); }
  [[nodiscard]] std::size_t bytes_left() const noexcept { return data_.size() - (position_ + 7) / 8; }
  // Skips to the next byte boundary.
  void align() noexcept { position_ = (position_ + 7) / 8 * 8; }

  // Marks the data as malformed.
  std::uint64_t fail() noexcept {
    ok_ = false;
    position_ = 8 * data_.size();
    return 0;
  }

  [[nodiscard]] bool ok() const noexcept { return ok_; }

 private:
  Bytes data_;
  std::size_t position_ = 0;  // in bits
  bool ok_ = true;
};

}  // namespace tactus
