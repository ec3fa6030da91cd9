#include "input/lead_estimator.hpp"

#include <algorithm>
#include <functional>

namespace tactus {
namespace {

// About two seconds. Of so many, the slowest two are never worth waiting for.
constexpr std::size_t lead_samples = 128;
constexpr std::size_t never_awaited = 2;
// One input in a hundred that is late is as bad as 10 ms more for all.
constexpr double price_of_lateness = 1;

// Trouble is over once this many samples, over this long, have lain this far below the lead, besides their own spread.
constexpr std::size_t lull_samples = 12;
constexpr double lull_time = 0.5;
constexpr double lull_depth = 0.033;

}  // namespace

void LeadEstimator::add(double time, double needed) {
  if (samples_.size() == lead_samples) forget_oldest();
  samples_.push_back(needed);
  highest_first_.insert(std::ranges::lower_bound(highest_first_, needed, std::greater{}), needed);
  follow_lull(time, needed);

  const auto count = highest_first_.size();
  const auto price_of_one = price_of_lateness / static_cast<double>(count);
  const auto cost = [&](std::size_t late, double lead) { return lead + price_of_one * static_cast<double>(late); };
  auto best = count * never_awaited / lead_samples;
  for (auto late = best + 1; late < count && cost(late, highest_first_.back()) < cost(best, highest_first_[best]);
       ++late) {
    if (cost(late, highest_first_[late]) < cost(best, highest_first_[best])) best = late;
  }
  lead_ = highest_first_[best];
}

void LeadEstimator::follow_lull(double time, double needed) {
  if (samples_.size() == 1 || needed > lead_ - lull_depth) return lull_.reset();
  const auto so_far = lull_.value_or(Lull{time, needed, needed});
  const auto& lull = lull_.emplace(
      Lull{so_far.began, std::min(so_far.least, needed), std::max(so_far.most, needed), so_far.samples + 1});
  const bool is_deep = lead_ - lull.most > lull_depth + (lull.most - lull.least);
  if (!is_deep || lull.samples < lull_samples || time - lull.began < lull_time) return;
  while (samples_.size() > lull.samples) forget_oldest();
  lull_.reset();
}

void LeadEstimator::forget_oldest() {
  highest_first_.erase(std::ranges::lower_bound(highest_first_, samples_.front(), std::greater{}));
  samples_.pop_front();
}

}  // namespace tactus
