#pragma once

#include <cmath>
#include <optional>

#include <tactus/vector.hpp>

namespace arena {

using Point = tactus::Vector2;

struct Circle {
  // How far a ray goes before it enters the circle, if it does. The direction has a length of 1.
  [[nodiscard]] std::optional<double> hit_by(Point origin, Point direction) const noexcept {
    const auto offset = centre - origin;
    if (offset.length() <= radius) return 0;
    const auto along = offset.dot(direction);
    const auto depth_squared = radius * radius - (offset.dot(offset) - along * along);
    return along < 0 || depth_squared < 0 ? std::nullopt : std::optional{along - std::sqrt(depth_squared)};
  }

  // The nearest place that is at least this far from the edge, outside.
  [[nodiscard]] Point push_out(Point place, double clearance) const noexcept {
    const auto offset = place - centre;
    if (offset.length() >= radius + clearance) return place;
    return centre + Point::towards(offset.angle()) * (radius + clearance);
  }

  Point centre;
  double radius = 0;
};

}  // namespace arena
