#pragma once

#include <map>
#include <set>
#include <string>

#include "placement/admission.hpp"
#include "util/recent_table.hpp"

namespace tactus {

// The rooms that have an image to wake from. A room keeps its image while it is awake, until its match ends.
class SleepingRooms {
 public:
  // With this many, no other named room opens.
  static constexpr std::size_t capacity = 100'000;

  void add(std::string name) { names_.insert(std::move(name)); }
  // Returns whether it was there.
  bool remove(const std::string& name) { return names_.erase(name) > 0; }
  [[nodiscard]] bool contains(const std::string& name) const { return names_.contains(name); }
  [[nodiscard]] const std::set<std::string>& names() const noexcept { return names_; }

  // Its players are told this for a few seconds, and then it is tried again.
  void note_failure(const std::string& name, Goodbye refusal, TimePoint now) {
    failures_.put(name, std::move(refusal), now);
  }

  // For as long as this server runs. Only its start adds any.
  void bar(const std::string& name, std::string why) { barred_[name] = std::move(why); }

  // Why a room of this name cannot open now, if it cannot.
  [[nodiscard]] std::optional<Goodbye> refusal(const std::string& name, TimePoint now) {
    if (const auto found = barred_.find(name); found != barred_.end())
      return Goodbye{Reason::room_crashed, found->second};
    if (const auto* failure = failures_.find(name, now)) return *failure;
    if (names_.size() < capacity || contains(name)) return std::nullopt;
    return Goodbye{Reason::server_full, "too many rooms are asleep"};
  }

 private:
  std::set<std::string> names_;
  std::map<std::string, std::string> barred_;
  RecentTable<std::string, Goodbye> failures_{max_half_open, std::chrono::seconds{5}};
};

}  // namespace tactus
