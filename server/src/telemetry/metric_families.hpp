#pragma once

#include <prometheus/metric_family.h>

#include <memory>
#include <vector>

#include <tactus/metrics.hpp>

namespace tactus {

// What is behind a Metrics.
struct MetricFamilies {
  [[nodiscard]] static Metrics wrap(std::shared_ptr<const MetricFamilies> families) {
    return Metrics{std::move(families)};
  }
  [[nodiscard]] static const MetricFamilies& of(const Metrics& metrics) noexcept { return *metrics.families_; }

  std::vector<prometheus::MetricFamily> list;
};

}  // namespace tactus
