#include "timing/server_speed_estimator.hpp"

#include <algorithm>

namespace tactus {
namespace {

// Catching up after a stall is over sooner than this.
constexpr int late_packets = 4;
constexpr double late_time = 0.2;
// A server that keeps stalling is overloaded too: it lost time three times within this.
constexpr double loss_time = 1;
constexpr double max_recovery_time = 0.6;

constexpr double fit_time = 2;
constexpr std::size_t min_samples = 4;
constexpr std::size_t max_samples = 2048;
constexpr double max_stretch = 1000;

}  // namespace

void ServerSpeedEstimator::add(const Sample& sample) {
  late_in_a_row_ = sample.late ? std::min(late_in_a_row_ + 1, late_packets) : 0;
  if (late_in_a_row_ == 1) late_since_ = sample.sent;
  if (sample.lost_time) losses_ = {losses_[1], losses_[2], sample.sent};
  if (samples_.size() == max_samples) samples_.pop_front();
  samples_.push_back(sample);

  const auto began = timeline_ ? std::nullopt : overloaded_since();
  const auto oldest = std::max(sample.sent - fit_time, began.value_or(sample.sent - fit_time));
  while (samples_.size() > min_samples && samples_.front().sent < oldest) samples_.pop_front();

  const bool overloaded = timeline_ ? !has_recovered() : began.has_value();
  timeline_ = overloaded ? std::optional{fit()} : std::nullopt;
}

std::optional<double> ServerSpeedEstimator::overloaded_since() const noexcept {
  const auto& newest = samples_.back();
  if (late_in_a_row_ == late_packets && newest.sent - late_since_ >= late_time) return late_since_;
  if (newest.lost_time && newest.sent - losses_.front() <= loss_time) return losses_.front();
  return std::nullopt;
}

// It is on time, and a loss that was to come at its usual interval is well overdue.
bool ServerSpeedEstimator::has_recovered() const noexcept {
  const auto& newest = samples_.back();
  return !newest.late && newest.sent - losses_[2] > std::min(2 * (losses_[2] - losses_[1]), max_recovery_time);
}

// By least squares.
Timeline ServerSpeedEstimator::fit() const noexcept {
  const auto count = static_cast<double>(samples_.size());
  double game_time = 0;
  double sent = 0;
  for (std::size_t index = 0; index < samples_.size(); ++index) {
    game_time += samples_[index].game_time / count;
    sent += samples_[index].sent / count;
  }
  double variance = 1e-12;
  double covariance = 0;
  for (std::size_t index = 0; index < samples_.size(); ++index) {
    const auto away = samples_[index].game_time - game_time;
    variance += away * away;
    covariance += away * (samples_[index].sent - sent);
  }
  const auto stretch = std::clamp(covariance / variance, 1.0, max_stretch);
  return {sent - game_time * stretch, stretch};
}

}  // namespace tactus
