#pragma once

#include <algorithm>
#include <bit>
#include <bitset>
#include <span>
#include <vector>

#include "snapshot/snapshot_format.hpp"

namespace tactus {

// The ticks for which a client has acknowledged something: the newest, and which of the 63 before it.
struct AckedTicks {
  static constexpr std::int64_t never = -1;

  void add(std::int64_t tick) noexcept {
    if (tick > newest) mask = newest == never || tick - newest >= 64 ? 0 : mask << static_cast<unsigned>(tick - newest);
    newest = std::max(newest, tick);
    if (newest - tick < 64) mask |= std::uint64_t{1} << static_cast<unsigned>(newest - tick);
  }

  // From the newest to the one to predict with, or 0 if there is none. Over fewer ticks, rounding would swamp the
  // slope, the more so the further that has to reach.
  [[nodiscard]] std::int64_t gap(std::int64_t tick) const noexcept {
    const auto least = static_cast<unsigned>(std::clamp<std::int64_t>((tick - newest) / 8, 3, 32));
    return mask >> least == 0 ? 0 : least + static_cast<unsigned>(std::countr_zero(mask >> least));
  }

  bool operator==(const AckedTicks&) const = default;

  std::int64_t newest = never;
  std::uint64_t mask = 0;
};

// Each key is in one of a few *slices*. Neighbouring keys go together, as their records are cheapest in a row. The
// room's record has a slice to itself, which leaves the others a prime number, so that no stride of indices meets only
// some of them.
inline constexpr std::size_t slice_count = 32;
inline constexpr std::size_t room_slice = slice_count - 1;
using Slices = std::bitset<slice_count>;
inline constexpr Slices all_slices{UINT32_MAX};

[[nodiscard]] constexpr std::size_t slice_of(EntityKey key) noexcept {
  constexpr std::uint32_t keys_in_a_row = 32;
  return space_of(key) == Space::room ? room_slice : index_of_key(key) / keys_in_a_row % room_slice;
}

// The ticks at which a client is known to have had all the news of each slice.
class AckedScenes {
 public:
  void add(std::int64_t tick, Slices slices) {
    if (by_slice_.empty() && slices.all()) return oldest_.add(tick);
    by_slice_.resize(slice_count, oldest_);
    for (std::size_t slice = 0; slice < slice_count; ++slice) {
      if (slices[slice]) by_slice_[slice].add(tick);
    }
    oldest_ = std::ranges::min(by_slice_, {}, &AckedTicks::newest);
    if (std::ranges::count(by_slice_, oldest_) == slice_count) by_slice_.clear();
  }
  void clear() noexcept {
    oldest_ = {};
    by_slice_.clear();
  }

  [[nodiscard]] const AckedTicks& of(std::size_t slice) const noexcept {
    return by_slice_.empty() ? oldest_ : by_slice_[slice];
  }
  [[nodiscard]] const AckedTicks& of_key(EntityKey key) const noexcept {
    return by_slice_.empty() ? oldest_ : by_slice_[slice_of(key)];
  }
  // One for each slice, or a single one while they are all alike.
  [[nodiscard]] std::span<const AckedTicks> list() const noexcept {
    return by_slice_.empty() ? std::span{&oldest_, 1} : std::span{by_slice_};
  }
  // Of the slice that is furthest behind.
  [[nodiscard]] std::int64_t oldest() const noexcept { return oldest_.newest; }

 private:
  AckedTicks oldest_;
  std::vector<AckedTicks> by_slice_;  // empty while they are all alike
};

}  // namespace tactus
