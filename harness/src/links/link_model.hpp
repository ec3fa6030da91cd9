#pragma once

#include <algorithm>

#include <tactus/link.hpp>
#include <tactus/math.hpp>
#include <tactus/random.hpp>

#include "links/trace_queue.hpp"
#include "util/bytes.hpp"

namespace tactus {

// Decides the fate of each datagram on one direction of a link.
class LinkModel {
 public:
  LinkModel(const Link& link, std::uint64_t seed, Direction direction = Direction::to_client,
            TimePoint now = {}) noexcept
      : direction_{direction}, random_{seed} {
    set(link, now);
  }

  // A recording that is playing carries on if the new link has it too.
  void set(const Link& link, TimePoint now) noexcept {
    if (link.silences_per_second != link_.silences_per_second) silent_from_ = silent_until_ = now;
    link_ = link;
    if (link.trace == nullptr) return recorded_.reset();
    const auto& chances = direction_ == Direction::to_server ? link.trace->up_ : link.trace->down_;
    if (!recorded_ || !recorded_->plays(chances)) recorded_.emplace(chances, now);
  }

  // Calls `deliver(arrival, bytes)` for each copy that gets through.
  template <class Deliver>
  void carry(TimePoint sent, Bytes bytes, Deliver deliver) {
    if (recorded_) sent = recorded_->departure(sent, bytes.size());
    if (link_.silences_per_second > 0) sent = after_silence(sent);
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
  // Their lengths have a Pareto distribution, with about the exponent of the gaps in recordings of LTE.
  [[nodiscard]] TimePoint after_silence(TimePoint time) noexcept {
    constexpr double shortest = 0.02;
    constexpr double longest = 2;
    constexpr double exponent = 1.35;
    constexpr double longest_calm = 1e6;
    while (silent_until_ <= time) {
      const auto calm = -tactus::log(1 - random_.between(0, 1)) / link_.silences_per_second;
      const auto silence = shortest * tactus::pow(1 - random_.between(0, 1), -1 / exponent);
      silent_from_ = silent_until_ + from_seconds(std::min(calm, longest_calm));
      silent_until_ = silent_from_ + from_seconds(std::min(silence, longest));
    }
    return time < silent_from_ ? time : silent_until_;
  }

  // Gilbert's two states, with the chance of entering a burst set to give the link's loss over all.
  [[nodiscard]] double loss_chance() const noexcept {
    if (link_.mean_burst <= 1 || link_.loss >= 1) return link_.loss;
    return lost_last_ ? 1 - 1 / link_.mean_burst : link_.loss / (link_.mean_burst * (1 - link_.loss));
  }

  [[nodiscard]] Duration draw_delay() noexcept {
    return std::max(link_.latency + from_seconds(to_seconds(link_.jitter) * random_.between(-1, 1)), Duration{});
  }

  Link link_;
  Direction direction_;
  Random random_;
  bool lost_last_ = false;
  TimePoint free_at_ = TimePoint::min();
  std::optional<TraceQueue> recorded_;
  // The silence that is under way, or else the next.
  TimePoint silent_from_;
  TimePoint silent_until_;
};

}  // namespace tactus
