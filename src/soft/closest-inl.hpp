// Closest points of points, segments and triangles, a pair a lane. Highway includes this once for each target.

#if defined(TAMIS_SOFT_CLOSEST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TAMIS_SOFT_CLOSEST_INL
#undef TAMIS_SOFT_CLOSEST_INL
#else
#define TAMIS_SOFT_CLOSEST_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tamis::soft::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, 8>;
using Real = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

HWY_INLINE Real all(double value) { return hn::Set(Tag(), value); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }
HWY_INLINE Real unit_clamp(Real value) { return hn::Min(hn::Max(value, all(0)), all(1)); }

/// Zero where the divisor, which is never negative, vanishes.
HWY_INLINE Real ratio(Real value, Real divisor) {
  const Mask sound = divisor > all(1e-180);
  return hn::IfThenElseZero(sound, value / hn::IfThenElse(sound, divisor, all(1)));
}

struct Reals3 {
  Real x, y, z;
};

HWY_INLINE Reals3 zeros() { return {all(0), all(0), all(0)}; }
HWY_INLINE Reals3 operator+(const Reals3& a, const Reals3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Reals3 operator-(const Reals3& a, const Reals3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Reals3 operator*(const Reals3& a, Real scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
HWY_INLINE Real dot(const Reals3& a, const Reals3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Reals3 cross(const Reals3& a, const Reals3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Reals3 pick(Mask mask, const Reals3& yes, const Reals3& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

/// `gap` runs from the first part's closest point to the second's; `u` and `v` are as in `ClosestBlock`.
struct Closest {
  Reals3 gap;
  Real u, v;
};

/// From the origin to the segment that runs from `start` by `along`.
HWY_INLINE Closest to_segment(const Reals3& start, const Reals3& along) {
  const Real u = unit_clamp(ratio(hn::Neg(dot(start, along)), dot(along, along)));
  return {start + along * u, u, all(0)};
}

HWY_INLINE Closest nearer(const Closest& a, const Closest& b, Mask b_counts) {
  const Mask take = hn::And(b_counts, dot(b.gap, b.gap) <= dot(a.gap, a.gap));
  return {pick(take, b.gap, a.gap), hn::IfThenElse(take, b.u, a.u), hn::IfThenElse(take, b.v, a.v)};
}

/// From the origin to a triangle, which may have no area.
HWY_INLINE Closest to_triangle(const Reals3& a, const Reals3& b, const Reals3& c) {
  const Reals3 ab = b - a, ac = c - a;
  const Mask always = all(0) < all(1);
  const Closest on_ac = to_segment(a, ac), on_bc = to_segment(b, c - b);
  Closest best = nearer(to_segment(a, ab), {on_ac.gap, all(0), on_ac.u}, always);
  best = nearer(best, {on_bc.gap, all(1) - on_bc.u, on_bc.u}, always);

  const Reals3 normal = cross(ab, ac);
  const Real scale = ratio(all(1), dot(normal, normal));
  const Real u = dot(cross(ac, a), normal) * scale, v = dot(cross(a, ab), normal) * scale;
  const Mask inside = hn::And(hn::Min(u, v) >= all(0), u + v <= all(1));
  return nearer(best, {a + ab * u + ac * v, u, v}, inside);
}

/// From the segment that runs from the origin by `p` to the one that runs from `start` by `q`.
HWY_INLINE Closest between_segments(const Reals3& p, const Reals3& start, const Reals3& q) {
  // Cross products keep their precision as the two turn parallel, which differences of dot products do not.
  const Reals3 normal = cross(p, q);
  const Real on_line = unit_clamp(ratio(dot(cross(start, q), normal), dot(normal, normal)));
  const Real v = unit_clamp(ratio(dot(p * on_line - start, q), dot(q, q)));
  const Reals3 on_q = start + q * v;
  const Real u = unit_clamp(ratio(dot(on_q, p), dot(p, p)));
  return {on_q - p * u, u, v};
}

}  // namespace tamis::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
