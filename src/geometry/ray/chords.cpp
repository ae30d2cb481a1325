#include "geometry/ray/chords.hpp"

namespace tamis::ray {
namespace {

/// The times at which `|offset + t * drift| <= radius + t * swell`, on either nappe where the line meets both.
Chord<3> nappe_times(const Vec3& offset, const Vec3& drift, double radius, double swell) {
  const double a = length_squared(drift) - swell * swell;
  const double b = dot(offset, drift) - radius * swell;
  const double c = length_squared(offset) - radius * radius;
  Chord<3> times;
  if (a == 0) {
    times.clip({}, c, 2 * b);
    return times;
  }
  // This is b * b - a * c by Lagrange's identity, in a form that keeps its precision near the apex.
  const double discriminant = length_squared(drift * radius - offset * swell) - length_squared(cross(offset, drift));
  if (discriminant < 0 && a > 0) return Chord<3>::none();
  const double q = -(b + std::copysign(std::sqrt(std::max(discriminant, 0.0)), b));
  const double first = q / a, second = q == 0 ? 0 : c / q;
  if (a > 0) return {std::min(first, second), std::max(first, second)};
  return swell > 0 ? Chord<3>{std::max(first, second), infinity} : Chord<3>{-infinity, std::min(first, second)};
}

/// Where the line crosses a face that is lifted by `radius`.
Chord<3> lifted_face_chord(const HullData<3>& hull, std::size_t face, const Vec3& origin, const Vec3& direction,
                           double radius) {
  const Plane<3>& plane = hull.planes[face];
  const double rate = rate_along(plane.normal, direction);
  if (rate == 0) return Chord<3>::none();
  const double t = (plane.offset + radius - dot(plane.normal, origin)) / rate;
  const Vec3 point = origin + direction * t;
  const std::span<const std::uint32_t> loop = hull.faces[face];
  for (std::size_t i = 0, before = loop.size() - 1; i < loop.size(); before = i++) {
    const Vec3& from = hull.corners[loop[before]];
    if (dot(cross(hull.corners[loop[i]] - from, point - from), plane.normal) < 0) return Chord<3>::none();
  }
  return {t, t, plane.normal, plane.normal};
}

/// A rounded hull's surface lies on the capsules around its edges and on its lifted faces.
template <int D>
Chord<D> rounded_hull_chord(const HullData<D>& hull, const Vec<D>& origin, const Vec<D>& direction, double radius) {
  Chord<D> chord = Chord<D>::none();
  const auto join_edge = [&](std::size_t from, std::size_t to) {
    chord.join(capsule_chord(origin, direction, AxialData<D>(hull.corners[from], hull.corners[to]), radius));
  };
  const std::size_t last = hull.corners.size() - 1;
  if (hull.rank < 2) {
    join_edge(0, last);
  } else if constexpr (D == 2) {
    for (std::size_t i = 0, before = last; i <= last; before = i++) join_edge(before, i);
  } else {
    for (std::size_t face = 0; face < hull.faces.size(); ++face) {
      chord.join(lifted_face_chord(hull, face, origin, direction, radius));
      const std::span<const std::uint32_t> loop = hull.faces[face];
      for (std::size_t i = 0, before = loop.size() - 1; i < loop.size(); before = i++) {
        if (loop[before] < loop[i]) join_edge(loop[before], loop[i]);
      }
    }
  }
  return chord;
}

}  // namespace

Chord<3> ConeChords::chord(double grow) const {
  // A cone without width is its spine, and has no slope to grow along.
  if (cone.rim == 0) return CylinderChords<3>{cone, probe}.chord(grow);
  const Vec3& direction = probe.direction;
  // Measured from where the line passes the apex, one that runs along the side cannot mistake which nappe it is in.
  const double skipped = dot(cone.to - probe.origin, direction) / length_squared(direction);
  const Vec3 from_apex = probe.origin - cone.to + direction * skipped;
  const double height = dot(cone.axis, from_apex), rate = dot(cone.axis, direction);
  const Vec3 offset = from_apex - cone.axis * height, drift = direction - cone.axis * rate;
  const double slope = cone.rim / (2 * cone.half_length);
  const double radius = grow * std::sqrt(1 + slope * slope) - slope * height, swell = -slope * rate;

  Chord<3> inside = nappe_times(offset, drift, radius, swell);
  if (inside.empty()) return inside;
  const auto side_normal = [&](double t) {
    return std::isinf(t) ? cone.axis : normalized(offset + drift * t) + cone.axis * slope;
  };
  inside.enter_normal = side_normal(inside.enter);
  inside.leave_normal = side_normal(inside.leave);
  inside.clip(cone.axis, -radius, -swell);
  inside.clip_slab(cone.axis, height + cone.half_length, rate_along(cone.axis, direction), cone.half_length + grow);
  inside.enter += skipped;
  inside.leave += skipped;
  return inside;
}

template <int D>
Chord<D> HullChords<D>::chord(double grow) const {
  const Vec<D> origin = probe.origin - hull.center;
  const double radius = hull.radius + grow;
  if (hull.rank < 2) return rounded_hull_chord(hull, origin, probe.direction, radius);
  Chord<D> inside;
  for (const Plane<D>& plane : hull.planes) {
    inside.clip(plane.normal, dot(plane.normal, origin) - plane.offset - radius,
                rate_along(plane.normal, probe.direction));
    if (inside.empty()) return inside;
  }
  return hull.radius > 0 && radius > 0 ? rounded_hull_chord(hull, origin, probe.direction, radius) : inside;
}

template <int D>
double HullChords<D>::thickness() const {
  if (hull.rank < D) return hull.radius;
  Vec<D> middle;
  for (const Vec<D>& corner : hull.corners) middle += corner / static_cast<double>(hull.corners.size());
  double least = infinity;
  for (const Plane<D>& plane : hull.planes) least = std::min(least, plane.offset - dot(plane.normal, middle));
  return hull.radius + least;
}

template struct HullChords<2>;
template struct HullChords<3>;

}  // namespace tamis::ray
