#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace tactus {

// Quantiles of any number of values from 1e-7 to 1e4, in fixed memory. They are rounded up, by at most 0.5%.
class Quantiles {
 public:
  void add(double value) noexcept {
    const auto bucket = value > smallest ? std::ceil(std::log(value / smallest) / std::log(growth)) : 0;
    ++counts_[static_cast<std::size_t>(std::min(bucket, static_cast<double>(counts_.size() - 1)))];
    ++total_;
  }

  // 0 if there are no values.
  [[nodiscard]] double at(double share) const noexcept {
    auto wanted = std::ceil(share * static_cast<double>(total_));
    std::size_t bucket = 0;
    while ((wanted -= static_cast<double>(counts_[bucket])) > 0) ++bucket;
    return bucket == 0 ? 0 : smallest * std::pow(growth, static_cast<double>(bucket));
  }

 private:
  static constexpr double smallest = 1e-7;
  static constexpr double growth = 1.005;

  std::vector<std::uint64_t> counts_ = std::vector<std::uint64_t>(5100);
  std::uint64_t total_ = 0;
};

}  // namespace tactus
