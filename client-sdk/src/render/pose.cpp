#include "render/pose.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tactus {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

double dot_of_rotations(const Pose& a, const Pose& b, std::size_t at) noexcept {
  return std::inner_product(&a[at], &a[at] + 4, &b[at], 0.0);
}

std::size_t numbers_in(const Cell& cell) noexcept { return cell.type == Cell::Type::rotation ? 4 : 1; }

double within_range(const Cell& cell, double value) noexcept {
  if (!std::isfinite(value)) value = 0;
  if (cell.type == Cell::Type::angle) return value - full_turn * std::floor(value / full_turn);
  value = std::clamp(value, cell.min, cell.max);
  return cell.type == Cell::Type::integer ? std::round(value) : value;
}

}  // namespace

template <class Visit>
void PoseSpace::each_cell(Visit visit) const {
  std::size_t at = 0;
  for (std::size_t index = 0; index < cells_.size(); ++index) {
    if (!cells_[index].is_stepped) visit(cells_[index], index, std::exchange(at, at + numbers_in(cells_[index])));
  }
}

std::size_t PoseSpace::size() const noexcept {
  std::size_t size = 0;
  each_cell([&](const Cell& cell, std::size_t, std::size_t) { size += numbers_in(cell); });
  return size;
}

Pose PoseSpace::read(const Record& record) const {
  Pose pose{};
  each_cell([&](const Cell& cell, std::size_t index, std::size_t at) {
    if (cell.type == Cell::Type::rotation) {
      const auto [x, y, z, w] = SceneBuilder::rotation_in(record, index);
      std::ranges::copy(std::array{x, y, z, w}, &pose[at]);
    } else {
      pose[at] = SceneBuilder::cells(record)[index];
    }
  });
  std::ranges::replace_if(
      std::span{pose}.first(size()), [](double value) { return !(std::abs(value) < 1e100); }, 0);
  return pose;
}

void PoseSpace::write(const Pose& pose, RecordWriter out) const {
  each_cell([&](const Cell& cell, std::size_t index, std::size_t at) {
    if (cell.type != Cell::Type::rotation) {
      SceneBuilder::cells(out)[index] = within_range(cell, pose[at]);
      return;
    }
    const auto length = std::sqrt(dot_of_rotations(pose, pose, at));
    const auto part = [&](std::size_t component) { return pose[at + component] / length; };
    SceneBuilder::set_rotation(out, index,
                               std::isnormal(length) ? Rotation{part(0), part(1), part(2), part(3)} : Rotation{});
  });
}

void PoseSpace::copy_stepped(const Record& from, RecordWriter out) const {
  for (std::size_t index = 0; index < cells_.size(); ++index) {
    if (!cells_[index].is_stepped) continue;
    SceneBuilder::copy_cell(from, index, out);
    auto& value = SceneBuilder::cells(out)[index];
    if (cells_[index].is_number()) value = within_range(cells_[index], value);
  }
}

Pose PoseSpace::difference(const Pose& from, const Pose& to) const noexcept {
  auto change = moved(to, from, -1);
  each_cell([&](const Cell& cell, std::size_t, std::size_t at) {
    if (cell.type == Cell::Type::angle) change[at] = std::remainder(change[at], full_turn);
    if (cell.type != Cell::Type::rotation || dot_of_rotations(from, to, at) >= 0) return;
    for (auto component = at; component < at + 4; ++component) change[component] = -to[component] - from[component];
  });
  return change;
}

Pose PoseSpace::moved(Pose pose, const Pose& by, double times) noexcept {
  for (std::size_t at = 0; at < pose.size(); ++at) pose[at] += by[at] * times;
  return pose;
}

bool PoseSpace::is_negligible(const Pose& difference) const noexcept {
  bool negligible = true;
  each_cell([&](const Cell& cell, std::size_t, std::size_t at) {
    const auto size = cell.type == Cell::Type::rotation ? std::sqrt(dot_of_rotations(difference, difference, at))
                                                        : std::abs(difference[at]);
    negligible = negligible && size < (cell.type == Cell::Type::scalar ? cell.precision / 8 : 1e-4);
  });
  return negligible;
}

double PoseSpace::dot(const Pose& one, const Pose& other) const noexcept {
  double sum = 0;
  each_cell([&](const Cell& cell, std::size_t, std::size_t at) {
    if (cell.type == Cell::Type::scalar || cell.type == Cell::Type::real) sum += one[at] * other[at];
  });
  return sum;
}

}  // namespace tactus
