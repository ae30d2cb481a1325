#pragma once

// Elementary functions that give the same bits on every CPU and C library, to within a few ulps of the true value.

namespace tamis::math {

inline constexpr double pi = 3.141592653589793;

struct SinCos {
  double sin, cos;
};

/// Exact at multiples of 90 degrees.
SinCos sin_cos_degrees(double angle);
/// Takes `pi / 2` as an exact right angle, so the error grows by an ulp with each radian.
SinCos sin_cos(double radians);
double atan2(double y, double x);
/// In (-180, 180], and exact at multiples of 90.
double atan2_degrees(double y, double x);
double exp(double x);
double log(double x);
double tanh(double x);

}  // namespace tamis::math
