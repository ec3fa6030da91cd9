#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace tactus {

// Finds the points near a place without looking at the rest. It is built anew for each scene, in linear time.
// The cells repeat like tiles, so it has no bounds that a distant point could stretch.
class SpatialGrid {
 public:
  struct Point {
    double x = 0;
    double y = 0;
    std::uint32_t id = 0;
    float weight = 1;
  };

  // The places must be finite. It is quickest for searches of about this radius.
  void build(std::span<const Point> points, double radius) {
    scale_ = 2 / radius;
    side_ = std::bit_floor(static_cast<std::size_t>(std::sqrt(static_cast<double>(points.size()))) + 1);
    sorted_.resize(points.size());
    starts_.assign(side_ * side_ + 2, 0);
    for (const auto& point : points) ++starts_[cell_of(point) + 2];
    for (std::size_t cell = 2; cell < starts_.size(); ++cell) starts_[cell] += starts_[cell - 1];
    for (const auto& point : points) sorted_[starts_[cell_of(point) + 1]++] = point;
  }

  // Visits at least those within the radius, and none twice.
  template <class Visit>
  void search(double x, double y, double radius, Visit visit) const {
    const auto columns = lines_around(x, radius);
    const auto rows = lines_around(y, radius);
    for (auto row = rows.first; row < rows.end; ++row) {
      const auto* cells = &starts_[wrap(row) * side_];
      const auto visit_cells = [&](std::size_t first, std::size_t end) {
        for (auto index = cells[first]; index < cells[end]; ++index) visit(sorted_[index]);
      };
      visit_cells(columns.first, std::min(columns.end, side_));
      if (columns.end > side_) visit_cells(0, columns.end - side_);
    }
  }

 private:
  // Rows or columns. The end may lie in the next tile.
  struct Lines {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  [[nodiscard]] std::size_t line_of(double value) const noexcept {
    return static_cast<std::size_t>(static_cast<std::int64_t>(std::clamp(value * scale_, -0x1p60, 0x1p60)));
  }
  [[nodiscard]] std::size_t wrap(std::size_t line) const noexcept { return line & (side_ - 1); }
  [[nodiscard]] std::size_t cell_of(const Point& point) const noexcept {
    return wrap(line_of(point.y)) * side_ + wrap(line_of(point.x));
  }
  [[nodiscard]] Lines lines_around(double value, double radius) const noexcept {
    const auto first = line_of(value - radius);
    return {wrap(first), wrap(first) + std::min(line_of(value + radius) - first + 1, side_)};
  }

  double scale_ = 1;
  std::size_t side_ = 1;               // in cells, a power of two
  std::vector<std::uint32_t> starts_;  // of each cell among the sorted points
  std::vector<Point> sorted_;
};

}  // namespace tactus
