#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <tactus/frame.hpp>

namespace tactus {

// Lets each predicted effect through once, however many replays play it.
class EffectLog {
 public:
  void begin_frame(TimePoint present) {
    present_ = present;
    std::erase_if(played_, [&](const Played& one) { return present - one.last_predicted > memory; });
    first_new_ = played_.size();
  }

  void play(const Effect& effect) {
    const auto known = std::ranges::find_if(
        played_, [&](const Played& one) { return one.number == effect.number && one.name == effect.name; });
    if (known != played_.end()) {
      known->last_predicted = present_;
    } else if (played_.size() < max_remembered) {
      played_.push_back({std::string{effect.name}, effect.number, std::string{effect.data}, present_});
    }
  }

  // Those that are new in this frame. They last until the next is begun.
  [[nodiscard]] std::span<const Effect> end_frame() {
    new_.clear();
    for (const auto& one : std::span{played_}.subspan(first_new_)) new_.push_back({one.name, one.number, one.data});
    return new_;
  }

 private:
  // A correction can take an effect out of the replays, and the next one bring it back.
  static constexpr Duration memory = std::chrono::seconds{1};
  static constexpr std::size_t max_remembered = 1024;

  struct Played {
    std::string name;
    std::int64_t number = 0;
    std::string data;
    TimePoint last_predicted;
  };

  std::vector<Played> played_;
  std::size_t first_new_ = 0;
  std::vector<Effect> new_;
  TimePoint present_;
};

}  // namespace tactus
