#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "transport/packet.hpp"

namespace tactus {

class Seat;

// Finds the seat that a datagram is for. A sorted array stays in the cache, where the nodes of a hash table do not.
class SessionTable {
 public:
  void add(SessionId id, Seat& seat) {
    const auto place = std::ranges::upper_bound(ids_, id) - ids_.begin();
    ids_.insert(ids_.begin() + place, id);
    seats_.insert(seats_.begin() + place, &seat);
  }

  void remove(const Seat& seat) noexcept {
    const auto place = std::ranges::find(seats_, &seat) - seats_.begin();
    ids_.erase(ids_.begin() + place);
    seats_.erase(seats_.begin() + place);
  }

  // Ids wrap, so two may be equal. Their keys tell them apart.
  [[nodiscard]] std::span<Seat* const> find(SessionId id) const noexcept {
    const auto first = lower_bound(id);
    const auto last = std::find_if(first, ids_.end(), [&](SessionId other) { return other != id; });
    return {seats_.begin() + (first - ids_.begin()), seats_.begin() + (last - ids_.begin())};
  }

  [[nodiscard]] std::size_t size() const noexcept { return ids_.size(); }

 private:
  // Without the branches of the standard one, of which the processor guesses half wrong.
  [[nodiscard]] std::vector<SessionId>::const_iterator lower_bound(SessionId id) const noexcept {
    auto first = ids_.begin();
    for (auto count = std::ssize(ids_); count > 0; count /= 2)
      first += (count - count / 2) * (first[count / 2] < id ? 1 : 0);
    return first;
  }

  std::vector<SessionId> ids_;
  std::vector<Seat*> seats_;
};

}  // namespace tactus
