#pragma once

#include <algorithm>
#include <cmath>

namespace tamis {

/// A point or direction in 2 or 3 dimensions. An array of them has the layout of an (n, D) array of doubles.
template <int D>
struct Vec;

template <>
struct Vec<2> {
  double x = 0, y = 0;

  constexpr Vec() noexcept = default;  // without noexcept, GCC 12 crashes on lists of definitions
  constexpr Vec(double at_x, double at_y) : x(at_x), y(at_y) {}
  static constexpr Vec all(double value) { return {value, value}; }

  constexpr double& operator[](int axis) { return axis == 0 ? x : y; }
  constexpr double operator[](int axis) const { return axis == 0 ? x : y; }
  friend constexpr bool operator==(const Vec&, const Vec&) = default;
};

template <>
struct Vec<3> {
  double x = 0, y = 0, z = 0;

  constexpr Vec() noexcept = default;  // without noexcept, GCC 12 crashes on lists of definitions
  constexpr Vec(double at_x, double at_y, double at_z) : x(at_x), y(at_y), z(at_z) {}
  static constexpr Vec all(double value) { return {value, value, value}; }

  constexpr double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  friend constexpr bool operator==(const Vec&, const Vec&) = default;
};

using Vec2 = Vec<2>;
using Vec3 = Vec<3>;

/// Applies `op` to each axis of a and b.
template <int D, class Op>
constexpr Vec<D> per_axis(const Vec<D>& a, const Vec<D>& b, Op op) {
  if constexpr (D == 2) {
    return {op(a.x, b.x), op(a.y, b.y)};
  } else {
    return {op(a.x, b.x), op(a.y, b.y), op(a.z, b.z)};
  }
}

template <int D>
constexpr Vec<D> operator+(const Vec<D>& a, const Vec<D>& b) {
  return per_axis(a, b, [](double p, double q) { return p + q; });
}
template <int D>
constexpr Vec<D> operator-(const Vec<D>& a, const Vec<D>& b) {
  return per_axis(a, b, [](double p, double q) { return p - q; });
}
template <int D>
constexpr Vec<D> operator-(const Vec<D>& a) {
  return per_axis(a, a, [](double p, double) { return -p; });
}
template <int D>
constexpr Vec<D> operator*(const Vec<D>& a, double scale) {
  return per_axis(a, a, [scale](double p, double) { return p * scale; });
}
template <int D>
constexpr Vec<D> operator*(double scale, const Vec<D>& a) {
  return a * scale;
}
template <int D>
constexpr Vec<D> operator/(const Vec<D>& a, double divisor) {
  return per_axis(a, a, [divisor](double p, double) { return p / divisor; });
}
template <int D>
constexpr Vec<D>& operator+=(Vec<D>& a, const Vec<D>& b) {
  return a = a + b;
}
template <int D>
constexpr Vec<D>& operator-=(Vec<D>& a, const Vec<D>& b) {
  return a = a - b;
}
template <int D>
constexpr Vec<D>& operator*=(Vec<D>& a, double scale) {
  return a = a * scale;
}

template <int D>
constexpr Vec<D> min(const Vec<D>& a, const Vec<D>& b) {
  return per_axis(a, b, [](double p, double q) { return std::min(p, q); });
}
template <int D>
constexpr Vec<D> max(const Vec<D>& a, const Vec<D>& b) {
  return per_axis(a, b, [](double p, double q) { return std::max(p, q); });
}
template <int D>
Vec<D> abs(const Vec<D>& a) {
  return per_axis(a, a, [](double p, double) { return std::abs(p); });
}

constexpr double dot(const Vec2& a, const Vec2& b) { return a.x * b.x + a.y * b.y; }
constexpr double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr double cross(const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; }
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// `a` turned a quarter counter-clockwise.
constexpr Vec2 perpendicular(const Vec2& a) { return {-a.y, a.x}; }

constexpr double max_component(const Vec2& a) { return std::max(a.x, a.y); }
constexpr double max_component(const Vec3& a) { return std::max(std::max(a.x, a.y), a.z); }

template <int D>
constexpr double length_squared(const Vec<D>& a) {
  return dot(a, a);
}
template <int D>
double length(const Vec<D>& a) {
  return std::sqrt(dot(a, a));
}
/// The unit vector along `a`, or zero where `a` has no length.
template <int D>
Vec<D> normalized(const Vec<D>& a) {
  const double size = length(a);
  return size > 0 ? a / size : Vec<D>{};
}

template <int D>
constexpr bool is_finite(const Vec<D>& a) {
  return length_squared(a * 0.0) == 0;  // infinity or NaN times zero is NaN
}

}  // namespace tamis
