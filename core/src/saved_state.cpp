// A state is a row of parts. Each is the length of its name in a byte, the name, its size in four bytes, and its
// values.
#include <algorithm>
#include <stdexcept>

#include <tactus/limits.hpp>
#include <tactus/saved_state.hpp>

#include "text.hpp"

namespace tactus {

void Writer::part(std::string_view name) {
  // Tactus has one part of its own.
  if (++parts_ > max_state_parts + 1) throw std::length_error{"a saved state has at most 15 parts"};
  if (name.size() > max_name_bytes) throw std::length_error{"the name of a part has at most 64 bytes"};
  finish();
  part_start_ = size_ + 1 + name.size() + 4;
  write(static_cast<std::uint8_t>(name.size()));
  for (const char letter : name) write(letter);
  write(std::uint32_t{0});
}

void Writer::make_room(std::size_t bytes) {
  if (part_start_ == 0) throw std::logic_error{"save must call part() before it writes"};
  if (size_ + bytes > max_state_bytes) throw std::length_error{"a saved state holds at most 64 MiB"};
  bytes_.resize(std::clamp<std::size_t>(2 * size_, 1024, max_state_bytes));
}

void Writer::clear() noexcept { size_ = part_start_ = parts_ = 0; }

std::span<const std::uint8_t> Writer::finish() noexcept {
  for (std::size_t byte = 0; part_start_ > 0 && byte < 4; ++byte) {
    bytes_[part_start_ - 4 + byte] = static_cast<std::uint8_t>((size_ - part_start_) >> (8 * byte));
  }
  part_start_ = 0;
  return std::span{bytes_}.first(size_);
}

void Reader::part(std::string_view name) {
  require(position_ == part_end_, "load left some of the part before " + quote(name) + " unread");
  part_end_ = bytes_.size();
  std::string found(static_cast<std::size_t>(take(1)), '\0');
  for (auto& letter : found) read(letter);
  require(found == name, "the part " + quote(found) + " is where load expects " + quote(name));
  const auto size = take(4);
  require(size <= bytes_.size() - position_, "a part is longer than the state");
  part_end_ = position_ + static_cast<std::size_t>(size);
}

void Reader::require(bool holds, std::string_view what) const {
  if (!holds)
    throw std::runtime_error{"the saved state is wrong at byte " + std::to_string(position_) + ": " +
                             std::string{what}};
}

std::uint64_t Reader::take(std::size_t bytes) {
  require(bytes <= part_end_ - position_, "load reads past the end of a part");
  std::uint64_t bits = 0;
  for (std::size_t byte = 0; byte < bytes; ++byte) bits |= std::uint64_t{bytes_[position_++]} << (8 * byte);
  return bits;
}

void Reader::finish() const { require(position_ == bytes_.size(), "load left the rest unread"); }

}  // namespace tactus
