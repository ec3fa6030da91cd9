#include "rollback/rollback_budget.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace tactus {
namespace {

// Half of a frame at 60 Hz, and at a higher tick rate half of a tick: there may be a rollback in each.
constexpr double max_budget_seconds = 0.008;
// How much faster than the server play may run while it wins its depth back.
constexpr double recovery_speed = 0.05;
constexpr double first_suspension_seconds = 2;
constexpr double longest_suspension_seconds = 64;
// Each new try is a hitch, so tries take at most this share of the time.
constexpr double max_share_of_tries = 0.001;
// The first rollback also makes the game, and finds the caches cold.
constexpr std::size_t least_overhead_samples = 3;

}  // namespace

double RollbackBudget::Typical::seconds() const noexcept {
  auto samples = samples_;
  const auto known = std::span{samples}.first(std::clamp<std::size_t>(count_, 1, samples.size()));
  const auto middle = known.begin() + (std::ssize(known) - 1) / 2;
  std::ranges::nth_element(known, middle);
  return *middle;
}

RollbackBudget::RollbackBudget(Rate rate, Duration max_rollback) noexcept
    : hertz_{rate.hertz()},
      max_ticks_{static_cast<double>(rate.slots_in(max_rollback))},
      budget_seconds_{std::min(max_budget_seconds, 0.5 / hertz_)},
      allowance_{max_ticks_} {}

// Without rollbacks there are no more samples of it, so it has to be tried again.
void RollbackBudget::note_overhead(Duration cost) {
  overheads_.add(to_seconds(cost));
  if (overheads_.count() < least_overhead_samples || affordable_ticks() >= 1) return;
  const auto try_seconds = least_overhead_samples * overheads_.seconds();
  suspend("putting the game back takes " + std::to_string(std::lround(1000 * overheads_.seconds())) +
          " ms, which leaves no time to step it");
  resumes_in_ = std::max(resumes_in_, try_seconds / max_share_of_tries);
}

void RollbackBudget::suspend(std::string reason) {
  suspended_for_ = std::move(reason);
  const bool went_well_for_long = resumes_in_ < -longest_suspension_seconds;
  suspension_ =
      std::clamp(went_well_for_long ? 0 : 2 * suspension_, first_suspension_seconds, longest_suspension_seconds);
  resumes_in_ = suspension_;
  overheads_ = {};
  allowance_ = 0;
}

std::string RollbackBudget::problem() const {
  if (resumes_in_ > 0) return suspended_for_;
  if (affordable_ticks() >= 1) return {};
  return "a step takes " + std::to_string(std::lround(1000 * steps_.seconds())) + " ms, which is too long to run again";
}

double RollbackBudget::affordable_ticks() const noexcept {
  const auto overhead = overheads_.count() >= least_overhead_samples ? overheads_.seconds() : 0;
  return std::floor((budget_seconds_ - overhead) / std::max(steps_.seconds(), 1e-9));
}

double RollbackBudget::allowance(double elapsed_seconds) noexcept {
  resumes_in_ -= elapsed_seconds;
  const auto limit = resumes_in_ > 0 ? 0 : std::clamp(affordable_ticks(), 0.0, max_ticks_);
  return allowance_ = std::min(limit, allowance_ + recovery_speed * elapsed_seconds * hertz_);
}

}  // namespace tactus
