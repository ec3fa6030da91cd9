#pragma once

#include <map>
#include <vector>

#include <tactus/time.hpp>

#include "util/ring.hpp"

namespace tactus {

// A map that forgets an entry when it is old, or when it is the oldest of too many. Putting it again makes it new.
template <class Id, class Value>
class RecentTable {
 public:
  RecentTable(std::size_t capacity, Duration lifetime) : capacity_{capacity}, lifetime_{lifetime} {}

  void put(const Id& id, Value value, TimePoint now) {
    if (order_.size() == capacity_) forget_oldest();
    order_.push_back({id, now});
    entries_.insert_or_assign(id, Entry{std::move(value), now});
  }

  // Null if there is none.
  [[nodiscard]] Value* find(const Id& id, TimePoint now) {
    while (!order_.empty() && now - order_.front().time > lifetime_) forget_oldest();
    const auto found = entries_.find(id);
    return found == entries_.end() ? nullptr : &found->second.value;
  }

  void erase(const Id& id) { entries_.erase(id); }
  // Erases the values that `take(value)` returns true for.
  template <class Take>
  void erase_if(Take take) {
    std::erase_if(entries_, [&](const auto& entry) { return take(entry.second.value); });
  }
  // In order. Some may have grown old since the last `find`.
  [[nodiscard]] std::vector<Id> ids() const {
    std::vector<Id> all;
    all.reserve(entries_.size());
    for (const auto& entry : entries_) all.push_back(entry.first);
    return all;
  }

 private:
  struct Stamp {
    Id id{};
    TimePoint time;
  };

  struct Entry {
    Value value;
    TimePoint time;
  };

  void forget_oldest() {
    const auto found = entries_.find(order_.front().id);
    if (found != entries_.end() && found->second.time == order_.front().time) entries_.erase(found);
    order_.pop_front();
  }

  std::size_t capacity_;
  Duration lifetime_;
  // A tree, because peers choose some ids and could aim them at one bucket of a hash table.
  std::map<Id, Entry> entries_;
  Ring<Stamp> order_;
};

}  // namespace tactus
