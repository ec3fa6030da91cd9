#pragma once

#include <array>
#include <string>

#include <tactus/time.hpp>

namespace tactus {

// Says how deep a rollback this machine can afford within a frame. Whatever it cannot becomes input delay.
class RollbackBudget {
 public:
  RollbackBudget(Rate rate, Duration max_rollback) noexcept;

  void note_step(Duration cost) noexcept { steps_.add(to_seconds(cost)); }
  // What a rollback took besides its steps.
  void note_overhead(Duration cost);
  // Nothing is predicted for a while, which grows each time.
  void suspend(std::string reason);
  // Why nothing can be predicted just now, if that is so.
  [[nodiscard]] std::string problem() const;

  // In ticks. It falls at once, and rises slowly enough for play to stay even.
  [[nodiscard]] double allowance(double elapsed_seconds) noexcept;

 private:
  // The median of the latest, which a thread that was preempted now and then does not move.
  class Typical {
   public:
    void add(double seconds) noexcept { samples_[count_++ % samples_.size()] = seconds; }
    [[nodiscard]] std::size_t count() const noexcept { return count_; }
    [[nodiscard]] double seconds() const noexcept;

   private:
    std::array<double, 7> samples_{};
    std::size_t count_ = 0;
  };

  [[nodiscard]] double affordable_ticks() const noexcept;

  double hertz_;
  double max_ticks_;
  double budget_seconds_;
  Typical steps_;
  Typical overheads_;
  double allowance_;
  double resumes_in_ = 0;  // seconds; negative once it has
  double suspension_ = 0;
  std::string suspended_for_;
};

}  // namespace tactus
