#include "transport/reassembly.hpp"

#include <algorithm>

namespace tactus {

void compact_stream(Buffer& stream, std::int64_t& base, std::int64_t finished) {
  if (2 * static_cast<std::size_t>(finished - base) < stream.size()) return;
  stream.erase(stream.begin(), stream.begin() + static_cast<std::ptrdiff_t>(finished - base));
  base = finished;
}

bool Reassembly::store(std::int64_t offset, Bytes piece) {
  Range range{std::max(offset, whole_), offset + std::ssize(piece)};
  if (range.end <= range.begin) return true;
  const auto first = std::ranges::lower_bound(early_, range.begin, {}, &Range::end);
  const auto last = std::ranges::upper_bound(early_, range.end, {}, &Range::begin);
  const bool new_gap = first == last && range.begin > whole_;
  if (range.end - read_ > max_unread_bytes_ || (new_gap && early_.size() == max_gaps)) return false;

  compact_stream(stream_, base_, read_);
  stream_.resize(std::max(stream_.size(), static_cast<std::size_t>(range.end - base_)));
  std::ranges::copy(piece.last(static_cast<std::size_t>(range.end - range.begin)),
                    stream_.begin() + static_cast<std::ptrdiff_t>(range.begin - base_));

  if (first != last) range = {std::min(range.begin, first->begin), std::max(range.end, std::prev(last)->end)};
  const auto place = early_.erase(first, last);
  if (range.begin == whole_) {
    whole_ = range.end;
  } else {
    early_.insert(place, range);
  }
  return true;
}

std::vector<StreamPiece> Reassembly::unread() const {
  const auto copy = [this](Range range) {
    const auto at = [this](std::int64_t offset) {
      return stream_.begin() + static_cast<std::ptrdiff_t>(offset - base_);
    };
    return StreamPiece{range.begin, {at(range.begin), at(range.end)}};
  };
  std::vector pieces{copy({read_, whole_})};
  std::ranges::transform(early_, std::back_inserter(pieces), copy);
  return pieces;
}

}  // namespace tactus
