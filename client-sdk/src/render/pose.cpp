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

}  // namespace

template <class Visit>
void PoseSpace::each_field(Visit visit) const {
  std::size_t at = 0;
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const auto& field = fields_[index];
    if (field.type == Field::Type::integer || field.type == Field::Type::text) continue;
    visit(field, index, at);
    at += field.type == Field::Type::rotation ? 4 : 1;
  }
}

std::size_t PoseSpace::size() const noexcept {
  std::size_t size = 0;
  each_field([&](const Field& field, std::size_t, std::size_t at) {
    size = at + (field.type == Field::Type::rotation ? 4 : 1);
  });
  return size;
}

Pose PoseSpace::read(const Record& record) const {
  Pose pose{};
  each_field([&](const Field& field, std::size_t index, std::size_t at) {
    if (field.type == Field::Type::rotation) {
      const auto [x, y, z, w] = record.rotation(index);
      std::ranges::copy(std::array{x, y, z, w}, &pose[at]);
    } else {
      pose[at] = record.number(index);
    }
  });
  std::ranges::replace_if(
      std::span{pose}.first(size()), [](double value) { return !(std::abs(value) < 1e100); }, 0);
  return pose;
}

void PoseSpace::write(const Pose& pose, RecordWriter out) const {
  each_field([&](const Field& field, std::size_t index, std::size_t at) {
    if (field.type == Field::Type::scalar) {
      out.set(index, std::clamp(pose[at], field.min, field.max));
    } else if (field.type == Field::Type::angle) {
      out.set(index, pose[at] - full_turn * std::floor(pose[at] / full_turn));
    } else {
      const auto length = std::sqrt(dot_of_rotations(pose, pose, at));
      const auto part = [&](std::size_t component) { return pose[at + component] / length; };
      out.set(index, std::isnormal(length) ? Rotation{part(0), part(1), part(2), part(3)} : Rotation{});
    }
  });
}

void PoseSpace::copy_exact_fields(const Record& from, RecordWriter out) const {
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const auto& field = fields_[index];
    if (field.type == Field::Type::text) out.set(index, from.text(index));
    if (field.type != Field::Type::integer) continue;
    const auto value = from.number(index);
    out.set(index, std::round(std::clamp(std::isnan(value) ? 0 : value, field.min, field.max)));
  }
}

Pose PoseSpace::difference(const Pose& from, const Pose& to) const noexcept {
  auto change = moved(to, from, -1);
  each_field([&](const Field& field, std::size_t, std::size_t at) {
    if (field.type == Field::Type::angle) change[at] = std::remainder(change[at], full_turn);
    if (field.type != Field::Type::rotation || dot_of_rotations(from, to, at) >= 0) return;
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
  each_field([&](const Field& field, std::size_t, std::size_t at) {
    const auto size = field.type == Field::Type::rotation ? std::sqrt(dot_of_rotations(difference, difference, at))
                                                          : std::abs(difference[at]);
    negligible = negligible && size < (field.type == Field::Type::scalar ? field.precision / 8 : 1e-4);
  });
  return negligible;
}

}  // namespace tactus
