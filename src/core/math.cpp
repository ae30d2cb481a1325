#include "tamis/core/math.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

// Each function reduces its argument and sums a Taylor series, using only operations that IEEE 754 rounds exactly.

namespace tamis::math {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double unbounded = std::numeric_limits<double>::infinity();

// ln 2 in two parts. The first has few bits, so its product with an exponent is exact.
constexpr double ln2_high = 0x1.62e42fp-1;
constexpr double ln2_low = 0x1.df473de6af279p-26;

/// Of `quarters` right angles plus `rest` radians, where |rest| <= pi / 4.
SinCos sin_cos_reduced(double quarters, double rest) {
  const double square = rest * rest;
  double sin = 1;
  double cos = 1;
  for (int n = 18; n >= 2; n -= 2) {
    sin = 1 - sin * square * (1.0 / (n * (n + 1)));
    cos = 1 - cos * square * (1.0 / (n * (n - 1)));
  }
  sin *= rest;
  // Subtracting from zero, unlike negating, never gives -0.
  switch (static_cast<int>(quarters) & 3) {
    case 0:
      return {sin, cos};
    case 1:
      return {cos, 0 - sin};
    case 2:
      return {0 - sin, -cos};
    default:
      return {-cos, sin};
  }
}

/// x + x^3 s / 3 + x^5 s^2 / 5 + ...: atanh for s = 1 and atan for s = -1. Needs |x| <= 0.2.
double odd_series(double x, double s) {
  const double square = s * x * x;
  double sum = 0;
  for (int n = 25; n >= 3; n -= 2) sum = (sum + 1.0 / n) * square;
  return x + x * sum;
}

/// e^x - 1 for |x| <= 0.35.
double exp_minus_one(double x) {
  double sum = 1;
  for (int n = 14; n >= 2; --n) sum = 1 + sum * x * (1.0 / n);
  return sum * x;
}

/// The angle of (x, y), in the unit of which a right angle has `right_angle`.
double angle_of(double y, double x, double right_angle) {
  if (std::isnan(x) || std::isnan(y)) return not_a_number;
  const double small = std::min(std::abs(x), std::abs(y));
  const double large = std::max(std::abs(x), std::abs(y));
  if (large == 0) return 0;
  double angle = right_angle / 2;
  if (small != large) {
    double slope = small / large;
    for (int halving = 0; halving < 2; ++halving) slope /= 1 + std::sqrt(1 + slope * slope);
    angle = 4 * odd_series(slope, -1) * (right_angle / (pi / 2));
  }
  if (std::abs(y) > std::abs(x)) angle = right_angle - angle;
  if (x < 0) angle = 2 * right_angle - angle;
  return y < 0 ? -angle : angle;
}

}  // namespace

SinCos sin_cos_degrees(double angle) {
  if (!std::isfinite(angle)) return {not_a_number, not_a_number};
  if (std::abs(angle) > 360) angle = std::fmod(angle, 360);
  const double quarters = std::floor(angle / 90 + 0.5);
  return sin_cos_reduced(quarters, (angle - 90 * quarters) * (pi / 180));
}

SinCos sin_cos(double radians) {
  if (!std::isfinite(radians)) return {not_a_number, not_a_number};
  if (std::abs(radians) > 2 * pi) radians = std::fmod(radians, 2 * pi);
  const double quarters = std::floor(radians / (pi / 2) + 0.5);
  return sin_cos_reduced(quarters, radians - quarters * (pi / 2));
}

double atan2(double y, double x) { return angle_of(y, x, pi / 2); }

double atan2_degrees(double y, double x) { return angle_of(y, x, 90); }

double exp(double x) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -800.0, 800.0);  // well past underflow and overflow
  const double doublings = std::floor(x / (ln2_high + ln2_low) + 0.5);
  const double rest = (x - doublings * ln2_high) - doublings * ln2_low;
  return std::ldexp(1 + exp_minus_one(rest), static_cast<int>(doublings));
}

double log(double x) {
  if (x == 0) return -unbounded;
  if (!(x > 0)) return not_a_number;
  if (x == unbounded) return x;
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < 0.7071067811865476) {
    mantissa *= 2;
    --exponent;
  }
  return exponent * ln2_high + (2 * odd_series((mantissa - 1) / (mantissa + 1), 1) + exponent * ln2_low);
}

double tanh(double x) {
  const double twice = 2 * std::abs(x);
  if (twice > 40) return std::copysign(1.0, x);
  const double grown = twice <= 0.35 ? exp_minus_one(twice) : exp(twice) - 1;
  return std::copysign(grown / (grown + 2), x);
}

}  // namespace tamis::math
