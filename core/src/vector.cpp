#include <tactus/math.hpp>
#include <tactus/vector.hpp>

namespace tactus {

Vector2 Vector2::towards(double radians) noexcept { return {tactus::cos(radians), tactus::sin(radians)}; }
double Vector2::angle() const noexcept { return tactus::atan2(y, x); }

Rotation Rotation::about(Vector3 axis, double radians) noexcept {
  const auto part = axis * tactus::sin(radians / 2);
  return {part.x, part.y, part.z, tactus::cos(radians / 2)};
}

Vector3 Rotation::turn(Vector3 vector) const noexcept {
  const Vector3 axis{x, y, z};
  const auto twice = axis.cross(vector) * 2;
  return vector + twice * w + axis.cross(twice);
}

Rotation Rotation::then(const Rotation& other) const noexcept {
  const Vector3 first{x, y, z};
  const Vector3 second{other.x, other.y, other.z};
  const auto axis = first * other.w + second * w + second.cross(first);
  return {axis.x, axis.y, axis.z, w * other.w - first.dot(second)};
}

double Transform::heading() const noexcept {
  const auto forward = rotation.turn({1, 0, 0});
  return tactus::atan2(forward.y, forward.x);
}

}  // namespace tactus
