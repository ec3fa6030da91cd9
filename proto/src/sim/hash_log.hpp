#pragma once

#include <algorithm>
#include <optional>

#include "sim/digest.hpp"
#include "snapshot/state_history.hpp"
#include "util/bits.hpp"

namespace tactus {

// The hashes of a simulation's last ten seconds. Each tick's chain covers every tick before it, so one checksum that
// arrives vouches for all those that were lost.
class HashLog {
 public:
  struct Entry {
    std::uint32_t chain = 0;
    PartHashes parts{};
  };

  HashLog(Rate rate, std::uint32_t chain) : depth_{static_cast<std::size_t>(10 * rate.hertz())}, chain_{chain} {}

  // Ticks must follow one another.
  void add(std::int64_t tick, const Digest& digest) {
    std::array<std::uint8_t, 8> link{};
    BitWriter out{link};
    out.bits(chain_, 32);
    out.bits(digest.whole, 32);
    chain_ = static_cast<std::uint32_t>(hash_bytes(link));

    std::array<Word, 1 + PartHashes{}.size()> words{chain_};
    std::ranges::copy(digest.parts, words.begin() + 1);
    if (entries_.size() == depth_) entries_.drop_oldest();
    entries_.put(tick, words);
  }

  [[nodiscard]] std::uint32_t chain() const noexcept { return chain_; }

  [[nodiscard]] std::optional<Entry> at(std::int64_t tick) const noexcept {
    if (entries_.size() == 0 || tick < entries_.tick(0) || tick > entries_.tick(entries_.size() - 1))
      return std::nullopt;
    const auto words = entries_.state(static_cast<std::size_t>(tick - entries_.tick(0)));
    Entry entry{words[0]};
    std::ranges::copy(words.subspan(1), entry.parts.begin());
    return entry;
  }

 private:
  std::size_t depth_;
  std::uint32_t chain_;
  StateHistory entries_{1 + PartHashes{}.size(), depth_};
};

}  // namespace tactus
