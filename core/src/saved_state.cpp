#include <algorithm>
#include <atomic>
#include <stdexcept>

#include <tactus/limits.hpp>
#include <tactus/saved_state.hpp>

#include "state_parts.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::size_t least_waiting_bytes = 1024;
constexpr std::size_t most_waiting_bytes = std::size_t{32} << 10U;
// A longer run of numbers goes to the sink straight from the game's memory.
constexpr std::size_t most_copied_bytes = 4096;
// What an element may take besides itself, as a node of a list.
constexpr std::size_t element_overhead_bytes = 16;

}  // namespace

void PartRevision::bump() noexcept {
  static std::atomic<std::uint64_t> latest = 0;
  number_ = latest.fetch_add(1, std::memory_order_relaxed) + 1;
}

void Writer::begin(PartSink& sink) noexcept {
  sink_ = &sink;
  in_part_ = false;
  parts_ = passed_ = size_ = limit_ = unordered_depth_ = 0;
  entries_.clear();
}

void Writer::count_part(std::string_view name) {
  // Tactus has one part of its own.
  if (parts_ > max_state_parts) throw std::length_error{"a saved state has at most 15 parts"};
  if (name.size() > max_name_bytes) throw std::length_error{"the name of a part has at most 64 bytes"};
  end_part();
  ++parts_;
  passed_ += part_header_bytes(name);
}

void Writer::part(std::string_view name) {
  count_part(name);
  in_part_ = true;
  revision_ = 0;
  require_room(0);
  if (sink_ != nullptr) sink_->begin(parts_ - 1, name);
}

bool Writer::part_if_changed(std::string_view name, const PartRevision& revision) {
  end_part();
  const bool may_keep = sink_ != nullptr && parts_ <= max_state_parts;
  if (const auto size = may_keep ? sink_->keep(parts_, name, revision.number_) : std::nullopt) {
    count_part(name);
    passed_ += *size;
    if (passed_ > max_state_bytes) throw std::length_error{"a saved state holds at most 64 MiB"};
    return false;
  }
  part(name);
  revision_ = revision.number_;
  return true;
}

void Writer::end_part() {
  if (!std::exchange(in_part_, false)) return;
  if (sink_ != nullptr) sink_->end(std::span{waiting_}.first(size_), revision_);
  passed_ += size_;
  size_ = limit_ = 0;
}

void Writer::require_room(std::size_t bytes) const {
  if (!in_part_)
    throw std::logic_error{"save must call part() before it writes, and leave out a part that is unchanged"};
  if (passed_ + size_ + bytes > max_state_bytes) throw std::length_error{"a saved state holds at most 64 MiB"};
}

void Writer::pass_on(std::span<const std::uint8_t> bytes) {
  if (sink_ != nullptr && !bytes.empty()) sink_->add(bytes);
  passed_ += bytes.size();
}

void Writer::make_room(std::size_t bytes) {
  require_room(bytes);
  if (size_ + bytes > most_waiting_bytes && unordered_depth_ == 0)
    pass_on(std::span{waiting_}.first(std::exchange(size_, 0)));
  if (size_ + bytes > waiting_.size()) waiting_.resize(std::bit_ceil(std::max(size_ + bytes, least_waiting_bytes)));
  limit_ = std::min(waiting_.size(), max_state_bytes - passed_);
}

void Writer::append(const void* data, std::size_t bytes) {
  const std::span values{static_cast<const std::uint8_t*>(data), bytes};
  if (bytes <= most_copied_bytes || unordered_depth_ > 0) {
    std::ranges::copy(values, claim(bytes));
    return;
  }
  require_room(bytes);
  pass_on(std::span{waiting_}.first(size_));
  pass_on(values);
  size_ = limit_ = 0;
}

std::size_t Writer::begin_unordered() noexcept {
  ++unordered_depth_;
  return entries_.size();
}

void Writer::end_unordered(std::size_t first_entry) {
  --unordered_depth_;
  const auto entries = std::span{entries_}.subspan(first_entry);
  if (entries.empty()) return;
  const auto bytes_of = [this](const Entry& entry) {
    return std::span{waiting_}.subspan(entry.begin, entry.end - entry.begin);
  };
  const auto all = bytes_of({entries.front().begin, entries.back().end});
  std::ranges::sort(entries, [&](const Entry& left, const Entry& right) {
    return std::ranges::lexicographical_compare(bytes_of(left), bytes_of(right));
  });
  sorted_.resize(all.size());
  for (auto next = sorted_.begin(); const auto& entry : entries) next = std::ranges::copy(bytes_of(entry), next).out;
  std::ranges::copy(sorted_, all.begin());
  entries_.resize(first_entry);
}

void Reader::part(std::string_view name) {
  if (position_ != part_end_) refuse("load left some of the part before " + quote(name) + " unread");
  if (source_ != nullptr) {
    bytes_ = source_->next_part();
    position_ = 0;
  }
  part_end_ = bytes_.size();
  const std::size_t length = *take(1);
  const std::string_view found{reinterpret_cast<const char*>(take(length)), length};
  if (found != name) refuse("the part " + quote(found) + " is where load expects " + quote(name));
  std::uint32_t size = 0;
  read_flat(size);
  require(size <= bytes_.size() - position_, "a part is longer than the state");
  part_end_ = position_ + size;
  values_ = 0;
  if (observer_ != nullptr) observer_->on_part(name, bytes_.subspan(position_, size));
}

bool Reader::part_if_changed(std::string_view name, const PartRevision& revision) {
  part(name);
  if (source_ == nullptr || !source_->is_held(revision.number_)) return true;
  position_ = part_end_;
  return false;
}

void Reader::copy_to(void* data, std::size_t bytes) {
  std::copy_n(take(bytes), bytes, static_cast<std::uint8_t*>(data));
}

void Reader::count_empty(std::size_t memory_bytes) {
  empty_bytes_ += memory_bytes + element_overhead_bytes;
  require(empty_bytes_ <= max_state_bytes, "its lists hold too many elements that save nothing");
}

void Reader::refuse(std::string_view what) const {
  throw std::runtime_error{"the saved state is wrong at byte " + std::to_string(position_) + ": " + std::string{what}};
}

void Reader::finish() const {
  require(position_ == bytes_.size() && (source_ == nullptr || source_->is_finished()), "load left the rest unread");
}

void Reader::note_entry(detail::Nesting nesting, std::size_t index) { observer_->on_entry(nesting, index); }
void Reader::note_exit() noexcept { observer_->on_exit(); }
void Reader::note_value(detail::ValueKind kind, std::size_t bytes) {
  observer_->on_value(kind, bytes_.subspan(position_ - bytes, bytes));
}

}  // namespace tactus
