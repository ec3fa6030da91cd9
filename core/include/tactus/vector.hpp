#pragma once

#include <cmath>
#include <tuple>

// Points, directions and rotations. Their arithmetic gives the same bits on every platform.
namespace tactus {

struct Vector2 {
  static auto members(auto& self) { return std::tie(self.x, self.y); }
  // Of length 1, at this angle from the x axis towards the y axis.
  [[nodiscard]] static Vector2 towards(double radians) noexcept;

  double x = 0;
  double y = 0;

  [[nodiscard]] double dot(Vector2 other) const noexcept { return x * other.x + y * other.y; }
  [[nodiscard]] double length() const noexcept { return std::sqrt(dot(*this)); }
  // From −π to π.
  [[nodiscard]] double angle() const noexcept;
  // Of length 1, unless it has none.
  [[nodiscard]] Vector2 normalised() const noexcept { return length() > 0 ? *this / length() : *this; }

  friend Vector2 operator+(Vector2 a, Vector2 b) noexcept { return {a.x + b.x, a.y + b.y}; }
  friend Vector2 operator-(Vector2 a, Vector2 b) noexcept { return {a.x - b.x, a.y - b.y}; }
  friend Vector2 operator*(Vector2 a, double by) noexcept { return {a.x * by, a.y * by}; }
  friend Vector2 operator/(Vector2 a, double by) noexcept { return {a.x / by, a.y / by}; }
  Vector2 operator-() const noexcept { return {-x, -y}; }
  Vector2& operator+=(Vector2 other) noexcept { return *this = *this + other; }
  Vector2& operator-=(Vector2 other) noexcept { return *this = *this - other; }
  Vector2& operator*=(double by) noexcept { return *this = *this * by; }
  bool operator==(const Vector2&) const = default;
};

struct Vector3 {
  static auto members(auto& self) { return std::tie(self.x, self.y, self.z); }

  double x = 0;
  double y = 0;
  double z = 0;

  [[nodiscard]] double dot(Vector3 other) const noexcept { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] Vector3 cross(Vector3 other) const noexcept {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
  [[nodiscard]] double length() const noexcept { return std::sqrt(dot(*this)); }
  [[nodiscard]] Vector3 normalised() const noexcept { return length() > 0 ? *this / length() : *this; }

  friend Vector3 operator+(Vector3 a, Vector3 b) noexcept { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector3 operator-(Vector3 a, Vector3 b) noexcept { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector3 operator*(Vector3 a, double by) noexcept { return {a.x * by, a.y * by, a.z * by}; }
  friend Vector3 operator/(Vector3 a, double by) noexcept { return {a.x / by, a.y / by, a.z / by}; }
  Vector3 operator-() const noexcept { return {-x, -y, -z}; }
  Vector3& operator+=(Vector3 other) noexcept { return *this = *this + other; }
  Vector3& operator-=(Vector3 other) noexcept { return *this = *this - other; }
  Vector3& operator*=(double by) noexcept { return *this = *this * by; }
  bool operator==(const Vector3&) const = default;
};

// A unit quaternion.
struct Rotation {
  static auto members(auto& self) { return std::tie(self.x, self.y, self.z, self.w); }
  // The axis must have a length of 1. Seen from its tip, the turn is anticlockwise.
  [[nodiscard]] static Rotation about(Vector3 axis, double radians) noexcept;

  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;

  [[nodiscard]] Vector3 turn(Vector3 vector) const noexcept;
  // This rotation, and then the other.
  [[nodiscard]] Rotation then(const Rotation& other) const noexcept;
};

// Where something is, and which way it faces.
struct Transform {
  Vector3 position;
  Rotation rotation;

  // Where a child is in the world, if this is its transform from that parent.
  [[nodiscard]] Transform within(const Transform& parent) const noexcept {
    return {parent.position + parent.rotation.turn(position), rotation.then(parent.rotation)};
  }
  // For a game in two dimensions: the direction of the turned x axis, in radians from −π to π.
  [[nodiscard]] double heading() const noexcept;
};

}  // namespace tactus
