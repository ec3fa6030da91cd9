#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "util/bits.hpp"
#include "util/prefetch.hpp"

namespace tactus {

// The encodings that have been made of one scene, each under all that it depends on. It is emptied when it is full.
class EncodingCache {
 public:
  using Key = std::span<const std::int64_t>;

  // A list of records with its end, which fits any datagram that has nothing else.
  struct Page {
    std::size_t first_byte = 0;
    std::int64_t bits = 0;
  };
  // It has no page if it would have had too many.
  struct Encoding {
    std::size_t first_page = 0;
    std::size_t pages = 0;
    std::int64_t bits = 0;
  };

  explicit EncodingCache(std::size_t page_bytes) noexcept : page_bytes_{page_bytes} {}

  // From now on it holds this many pages without allocating, and as many encodings with keys of this size.
  void reserve(std::size_t pages, std::size_t key_size) {
    entries_.reserve(pages);
    keys_.reserve(pages * key_size);
    pages_.reserve(pages);
    bytes_.reserve(pages * page_bytes_);
  }
  void clear() noexcept {
    entries_.clear();
    keys_.clear();
    pages_.clear();
    used_bytes_ = 0;
  }
  void prefetch() const noexcept {
    prefetch_line(entries_.data());
    prefetch_line(keys_.data());
    prefetch_line(pages_.data());
    prefetch_all(std::span{bytes_}.first(std::min(used_bytes_, page_bytes_)));
  }

  // `make` adds at most `most_pages` and returns true, or returns false. What was given out before may become void.
  template <class Make>
  [[nodiscard]] Encoding find_or_make(Key key, std::size_t most_pages, Make make) {
    std::uint64_t hash = 0;
    for (const auto word : key) hash = 1'000'003 * hash + static_cast<std::uint64_t>(word);
    for (const auto& entry : entries_) {
      if (entry.hash == hash && std::ranges::equal(key, Key{keys_}.subspan(entry.first_word, entry.words)))
        return entry.encoding;
    }

    if (entries_.size() == entries_.capacity() || pages_.size() + most_pages > pages_.capacity()) clear();
    Encoding encoding{.first_page = pages_.size()};
    if (make()) {
      for (const auto& page : std::span{pages_}.subspan(encoding.first_page)) encoding.bits += page.bits;
      encoding.pages = pages_.size() - encoding.first_page;
    }
    entries_.push_back({hash, keys_.size(), key.size(), encoding});
    keys_.insert(keys_.end(), key.begin(), key.end());
    return encoding;
  }

  // For `make`. A page that is begun need not be added.
  [[nodiscard]] BitWriter begin_page() {
    bytes_.resize(std::max(bytes_.size(), used_bytes_ + page_bytes_));
    return BitWriter{MutableBytes{bytes_}.subspan(used_bytes_, page_bytes_)};
  }
  void add_page(BitWriter& out) {
    pages_.push_back({used_bytes_, page_bits() - out.bits_left()});
    used_bytes_ += out.finish().size();
  }

  [[nodiscard]] std::int64_t page_bits() const noexcept { return 8 * static_cast<std::int64_t>(page_bytes_); }
  [[nodiscard]] std::int64_t bits_of(std::size_t page) const noexcept { return pages_[page].bits; }
  void write(BitWriter& out, std::size_t page) const noexcept {
    out.append(Bytes{bytes_}.subspan(pages_[page].first_byte), static_cast<std::size_t>(pages_[page].bits));
  }

 private:
  struct Entry {
    std::uint64_t hash = 0;
    std::size_t first_word = 0;
    std::size_t words = 0;
    Encoding encoding;
  };

  std::size_t page_bytes_;
  std::vector<Entry> entries_;
  std::vector<std::int64_t> keys_;
  std::vector<Page> pages_;
  Buffer bytes_;
  std::size_t used_bytes_ = 0;
};

}  // namespace tactus
