#pragma once

#include <algorithm>

#include <tactus/link.hpp>
#include <tactus/random.hpp>

#include "util/bytes.hpp"

namespace tactus {

// Decides the fate of each datagram on one direction of a link.
class LinkModel {
 public:
  LinkModel(const Link& link, std::uint64_t seed) noexcept : link_{link}, random_{seed} {}

  void set(const Link& link) noexcept { link_ = link; }

  // Calls `deliver(arrival, bytes)` for each copy that gets through.
  template <class Deliver>
  void carry(TimePoint sent, Bytes bytes, Deliver deliver) {
    if (link_.bytes_per_second > 0) {
      if (free_at_ > sent + link_.queue) return;
      sent = free_at_ =
          std::max(free_at_, sent) + from_seconds(static_cast<double>(bytes.size()) / link_.bytes_per_second);
    }
    lost_last_ = random_.chance(loss_chance());
    if (lost_last_) return;
    Buffer corrupted;
    if (link_.corruption > 0 && !bytes.empty() && random_.chance(link_.corruption)) {
      corrupted.assign(bytes.begin(), bytes.end());
      const auto bit = random_.below(8 * static_cast<std::uint32_t>(bytes.size()));
      corrupted[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
      bytes = corrupted;
    }
    deliver(sent + draw_delay(), bytes);
    if (random_.chance(link_.duplication)) deliver(sent + draw_delay(), bytes);
  }

 private:
  // Gilbert's two states, with the chance of entering a burst set to give the link's loss over all.
  [[nodiscard]] double loss_chance() const noexcept {
    if (link_.mean_burst <= 1 || link_.loss >= 1) return link_.loss;
    return lost_last_ ? 1 - 1 / link_.mean_burst : link_.loss / (link_.mean_burst * (1 - link_.loss));
  }

  [[nodiscard]] Duration draw_delay() noexcept {
    return std::max(link_.latency + from_seconds(to_seconds(link_.jitter) * random_.between(-1, 1)), Duration{});
  }

  Link link_;
  Random random_;
  bool lost_last_ = false;
  TimePoint free_at_ = TimePoint::min();
};

}  // namespace tactus
