// A box against a segment or a box, by separating axes. All of it happens in one box's frame.

#include <array>

#include "geometry/convex/round_pairs.hpp"

namespace tamis::convex {
namespace {

using Triple = std::array<double, 3>;

Triple triple(const Vec3& v) { return {v.x, v.y, v.z}; }

/// Edges whose squared sine is below this are parallel, and the faces' axes stand for their cross product.
constexpr double parallel_edges = 1e-30;

/// Where along a stick it comes nearest to a centred box; the middle, if a whole stretch does. The slope of the squared
/// distance is linear between the places where the stick crosses the box's planes, so its root is found exactly.
double nearest_to_box(const Vec3& center, const Stick<3>& stick, const Vec3& half) {
  const Triple c = triple(center), u = triple(stick.axis), h = triple(half);
  std::array<double, 8> places{-stick.half_length, stick.half_length}, slopes{};
  for (std::size_t i = 0; i < 3; ++i) {
    const double inverse = 1 / (std::abs(u[i]) > 1e-100 ? u[i] : 1e-100);
    places[2 + 2 * i] = within((-h[i] - c[i]) * inverse, stick.half_length);
    places[3 + 2 * i] = within((h[i] - c[i]) * inverse, stick.half_length);
  }
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t k = 0; k < 8; ++k) {
      const double at = c[i] + places[k] * u[i];
      slopes[k] += u[i] * (at - within(at, h[i]));
    }
  }
  // The slope only grows, so the last place where it is at most zero also has the greatest such slope.
  std::array<double, 8> falls_at, falls_by, rises_at, rises_by;
  const double end = stick.half_length;
#pragma GCC unroll 1  // unrolled, these choices become branches; as a loop they are vectorised
  for (std::size_t k = 0; k < 8; ++k) {
    const double place = places[k], slope = slopes[k];
    falls_at[k] = slope <= 0 ? place : -end;
    falls_by[k] = slope <= 0 ? slope : -infinity;
    rises_at[k] = slope >= 0 ? place : end;
    rises_by[k] = slope >= 0 ? slope : infinity;
  }
  for (std::size_t k = 1; k < 8; ++k) {
    falls_at[0] = std::max(falls_at[0], falls_at[k]);
    falls_by[0] = std::max(falls_by[0], falls_by[k]);
    rises_at[0] = std::min(rises_at[0], rises_at[k]);
    rises_by[0] = std::min(rises_by[0], rises_by[k]);
  }
  const double share = rises_at[0] > falls_at[0] ? falls_by[0] / (falls_by[0] - rises_by[0]) : 0.5;
  return falls_at[0] + share * (rises_at[0] - falls_at[0]);
}

/// The axis that best separates a centred box from a stick. The normal points at the stick.
Gap<3> best_axis(const Vec3& center, const Stick<3>& stick, const Vec3& half, double noise) {
  Gap<3> best{-infinity};
  const auto consider = [&](const Vec3& axis, double handicap) {
    const double along = dot(center, axis);
    const double distance =
        std::abs(along) - dot(abs(axis), half) - std::abs(dot(stick.axis, axis)) * stick.half_length;
    if (distance > best.distance + handicap) best = {distance, along < 0 ? -axis : axis};
  };
  for (int i = 0; i < 3; ++i) consider(unit_axis<3>(i), 0);
  for (int i = 0; i < 3; ++i) {
    const Vec3 axis = cross(unit_axis<3>(i), stick.axis);
    if (length_squared(axis) > parallel_edges) consider(normalized(axis), noise);
  }
  return best;
}

/// Box b as box a sees it.
struct BoxPair {
  Vec3 half_a, half_b;
  Basis<3> axes_b;
  Vec3 center_b;
  double noise;
};

/// The distances along a's three axes, then b's, then the cross product of a's axis i and b's axis j at 6 + 3i + j.
using AxisDistances = std::array<double, 15>;

void measure_faces(const BoxPair& boxes, AxisDistances& distances) {
  const Basis<3> spread({abs(boxes.axes_b[0]), abs(boxes.axes_b[1]), abs(boxes.axes_b[2])});
  const Vec3 of_a = abs(boxes.center_b) - boxes.half_a - spread * boxes.half_b;
  const Vec3 of_b = abs(boxes.axes_b.to_local(boxes.center_b)) - boxes.half_b - spread.to_local(boxes.half_a);
  distances = {of_a.x, of_a.y, of_a.z, of_b.x, of_b.y, of_b.z};
}

/// Each box is projected on the axis as it was computed, with no shortcut that assumes an exact rotation: so the
/// distance is a true one even where the edges are all but parallel.
void measure_edges(const BoxPair& boxes, AxisDistances& distances) {
  const std::array<Triple, 3> b{triple(boxes.axes_b[0]), triple(boxes.axes_b[1]), triple(boxes.axes_b[2])};
  const Triple half_a = triple(boxes.half_a), half_b = triple(boxes.half_b), center = triple(boxes.center_b);
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t p = (i + 1) % 3, q = (i + 2) % 3;
    for (std::size_t j = 0; j < 3; ++j) {
      const std::size_t m = (j + 1) % 3, n = (j + 2) % 3;
      const auto project = [&](const Triple& v) { return std::abs(v[q] * b[j][p] - v[p] * b[j][q]); };
      const double squared = b[j][p] * b[j][p] + b[j][q] * b[j][q];
      const double reach_a = half_a[p] * std::abs(b[j][q]) + half_a[q] * std::abs(b[j][p]);
      const double reach_b = half_b[m] * project(b[m]) + half_b[n] * project(b[n]);
      distances[6 + 3 * i + j] =
          squared > parallel_edges ? (project(center) - reach_a - reach_b) / std::sqrt(squared) : -infinity;
    }
  }
}

/// The point of a centred box that lies furthest in a direction; of a level edge or face, the one nearest to `hint`.
Vec3 furthest_near(const Vec3& half, const Vec3& direction, const Vec3& hint) {
  const auto pick = [](double bound, double sign, double wish) {
    return std::abs(sign) > 4 * epsilon ? std::copysign(bound, sign) : within(wish, bound);
  };
  return {pick(half.x, direction.x, hint.x), pick(half.y, direction.y, hint.y), pick(half.z, direction.z, hint.z)};
}

/// The gap along one of the 15 axes, if points of the two boxes bear it out.
MaybeGap<3> witness(const BoxPair& boxes, int index, double distance) {
  const int i = (index - 6) / 3, j = index % 3;
  Vec3 normal = index < 3   ? unit_axis<3>(j)
                : index < 6 ? boxes.axes_b[j]
                            : normalized(cross(unit_axis<3>(i), boxes.axes_b[j]));
  normal *= std::copysign(1.0, dot(normal, boxes.center_b));
  const Vec3 center = boxes.center_b - normal * distance;  // of b, moved until it touches
  Vec3 on_a = furthest_near(boxes.half_a, normal, center);
  Vec3 on_b = furthest_near(boxes.half_b, boxes.axes_b.to_local(-normal), boxes.axes_b.to_local(-center));

  Vec3 miss;
  if (index < 3) {
    on_a = center + boxes.axes_b * on_b;
    miss = on_a - within(on_a, boxes.half_a);
  } else if (index < 6) {
    on_b = boxes.axes_b.to_local(on_a - center);
    miss = on_b - within(on_b, boxes.half_b);
  } else {
    on_a[i] = on_b[j] = 0;
    const NearestPoints<3> nearest = nearest_points<3>(
        {unit_axis<3>(i), boxes.half_a[i]}, {boxes.axes_b[j], boxes.half_b[j]}, center + boxes.axes_b * on_b - on_a);
    on_a += nearest.on_a;
    miss = nearest.on_b - nearest.on_a;
  }
  if (max_component(abs(miss)) > 64 * boxes.noise) return {};
  return Gap<3>{distance, normal, on_a};
}

}  // namespace

MaybeGap<3> segment_box_gap(const CorePair<3>& pair) {
  const Vec3& half = as<BoxData>(pair.b).half_extents;
  const Basis<3> basis(pair.rotation_b);
  const Vec3 center = basis.to_local(-pair.offset);
  const Vec3 world_axis = pair.rotation_a * as<AxialData>(pair.a).axis;
  const Stick<3> stick{basis.to_local(world_axis), as<AxialData>(pair.a).half_length};
  if (max_component(abs(center) - abs(stick.axis) * stick.half_length - half) > pair.limit) return {};

  double along = nearest_to_box(center, stick, half);
  const Vec3 nearest = center + stick.axis * along;
  const Vec3 delta = within(nearest, half) - nearest;
  if (length_squared(delta) <= 1e-7 * pair.size() * pair.size()) {
    // This near, an axis gives a better normal than the difference of two points does.
    const Gap<3> axis = best_axis(center, stick, half, pair.noise());
    const double apart = length(delta);
    if (apart <= pair.noise() || axis.distance >= apart - pair.noise()) {
      if (axis.distance < 0) along = nearest_to_box(center - axis.normal * axis.distance, stick, half);
      return Gap<3>{axis.distance, basis * -axis.normal, world_axis * along};
    }
    if (apart < 1e-6 * pair.size()) return general_gap(pair);
  }
  MaybeGap<3> gap = gap_along(delta, world_axis * along, pair.limit);
  if (gap) gap->normal = basis * gap->normal;
  return gap;
}

MaybeGap<3> box_box_gap(const CorePair<3>& pair) {
  const Basis<3> basis(pair.rotation_a);
  const BoxPair boxes{as<BoxData>(pair.a).half_extents, as<BoxData>(pair.b).half_extents,
                      Basis<3>(inverse(pair.rotation_a) * pair.rotation_b), basis.to_local(pair.offset), pair.noise()};
  AxisDistances distances;
  const auto greatest = [&](std::size_t from, std::size_t to) {
    std::size_t best = from;
    for (std::size_t k = from + 1; k < to; ++k) best = distances[k] > distances[best] ? k : best;
    return best;
  };
  measure_faces(boxes, distances);
  const std::size_t face = greatest(0, 6);
  if (distances[face] > pair.limit) return {};
  measure_edges(boxes, distances);
  const std::size_t edge = greatest(6, 15);
  const std::size_t best = distances[edge] > distances[face] + boxes.noise ? edge : face;
  if (distances[best] > pair.limit) return {};

  // Boxes that are apart may be nearest at a corner, which no axis shows.
  const MaybeGap<3> gap = witness(boxes, static_cast<int>(best), distances[best]);
  if (!gap) return general_gap(pair);
  return Gap<3>{gap->distance, basis * gap->normal, basis * gap->point_a};
}

}  // namespace tamis::convex
