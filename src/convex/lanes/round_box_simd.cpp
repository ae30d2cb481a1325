// Kernels for a sphere or a capsule against a box in 3D. They work in the box's frame.

#include "convex/basis.hpp"
#include "convex/patch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "convex/lanes/round_box_simd.cpp"
#include <hwy/foreach_target.h>

#include "convex/lanes/box_face-inl.hpp"
#include "convex/lanes/run-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::lanes::HWY_NAMESPACE {
namespace {

/// The unit vector into a centred box along the axis with the greatest gap, from the side on which `at` lies.
template <class R>
HWY_INLINE Vector3<R> inward_at_greatest(const Vector3<R>& gaps, const Vector3<R>& at) {
  const Mask<R> is_x = gaps.x == greatest(gaps), is_y = gaps.y == greatest(gaps) && !is_x;
  const auto inward = [](Mask<R> is_it, R along)
                          HWY_ATTR { return where(is_it, select(along < 0.0, R(1.0), R(-1.0))); };
  return {inward(is_x, at.x), inward(is_y, at.y), inward(!(is_x || is_y), at.z)};
}

struct SphereBox {
  template <class R, class Answer>
  HWY_INLINE static Mask<R> solve(const Pairs<3, R, Answer>& pairs) {
    const Vector3<R> position = pairs.a.position(), half = pairs.b.get(&BoxData<3>::half_extents);
    const Axes<R> axes = axes_of(pairs.b.rotation());
    const Vector3<R> center = to_local(axes, position - pairs.b.position()), way = within(center, half) - center;
    const R radius = pairs.a.radius(), squared = length_squared(way);
    const R leeway = 1e-10 * (radius + greatest(half)) + 8 * epsilon * (max_abs(position) + std::abs(pairs.margin));
    const R limit = max(pairs.margin + radius + leeway, R(1e-139));
    if (none(squared <= limit * limit)) {
      pairs.store_misses();
      return no_lanes<R>();
    }
    R apart = sqrt(squared);
    Vector3<R> normal{way.x / apart, way.y / apart, way.z / apart};
    if (const Mask<R> is_inside = squared <= convex::least_squared; any(is_inside)) {
      const Vector3<R> heights = abs(center) - half;
      normal = select(is_inside, inward_at_greatest(heights, center), normal);
      apart = select(is_inside, greatest(heights), apart);
    }
    const R distance = pairs.snapped(apart - radius, leeway);
    const Facing<R> facing(normal);
    const Vector3<R> turned = axes * normal;
    pairs.store(distance <= pairs.margin, turned,
                {distance, position + turned * radius, position + turned * (radius + distance), 0.0,
                 facing.face_id(facing(normal).z < 0.0)});
    return no_lanes<R>();
  }
};

/// The points `center + t * axis` for t within `half_length` of zero.
template <class R>
struct Rod {
  Vector3<R> center, axis;
  R half_length;
};

/// The inverse of a rate, which is finite even for a rate of 0.
template <class R>
HWY_INLINE R inverse_rate(R rate) {
  return 1.0 / select(abs(rate) > 1e-100, rate, R(1e-100));
}

/// Where along a rod it comes nearest to a centred box; the middle, if a whole stretch does. The slope of the squared
/// distance is linear between the places where the rod crosses the box's planes, so its root is found exactly.
template <class R>
HWY_INLINE R nearest_along(const Rod<R>& rod, const Vector3<R>& half) {
  const R end = rod.half_length;
  // The slope only grows, so the last place where it is at most zero also has the greatest such slope.
  R falls_at = -end, falls_by = -infinity, rises_at = end, rises_by = infinity;
  const auto visit = [&](R place) HWY_ATTR {
    const Vector3<R> at = rod.center + rod.axis * place;
    const R slope = dot(rod.axis, at - within(at, half));
    falls_at = max(falls_at, select(slope <= 0.0, place, -end));
    falls_by = max(falls_by, select(slope <= 0.0, slope, R(-infinity)));
    rises_at = min(rises_at, select(slope >= 0.0, place, end));
    rises_by = min(rises_by, select(slope >= 0.0, slope, R(infinity)));
  };
  const auto visit_planes = [&](R start, R rate, R bound) HWY_ATTR {
    const R inverse = inverse_rate(rate);
    visit(within((-bound - start) * inverse, end));
    visit(within((bound - start) * inverse, end));
  };
  visit(-end);
  visit(end);
  visit_planes(rod.center.x, rod.axis.x, half.x);
  visit_planes(rod.center.y, rod.axis.y, half.y);
  visit_planes(rod.center.z, rod.axis.z, half.z);
  return falls_at + select(rises_at > falls_at, falls_by / (falls_by - rises_by), R(0.5)) * (rises_at - falls_at);
}

/// The face through which a rod that pierces a centred box leaves it soonest.
template <class R>
struct WayOut {
  Vector3<R> normal;  // into the box
  R gap;              // along that
  Mask<R> is_least;   // the rod does pierce the box, and no way past an edge is shorter

  HWY_INLINE WayOut(const Rod<R>& rod, const Vector3<R>& half, R rounding) {
    const Vector3<R> gaps = abs(rod.center) - abs(rod.axis) * rod.half_length - half;
    gap = greatest(gaps);
    normal = inward_at_greatest(gaps, rod.center);
    const Vector3<R> turns = abs(cross(rod.center, rod.axis)), tilt = abs(rod.axis);
    const auto is_no_shorter = [&](R turn, R u, R v, R half_u, R half_v) HWY_ATTR {
      return turn - (u * half_v + v * half_u) <= (gap + rounding) * sqrt(u * u + v * v) || u + v <= 1e-15;
    };
    is_least = gap < 0.0 && is_no_shorter(turns.x, tilt.y, tilt.z, half.y, half.z) &&
               is_no_shorter(turns.y, tilt.z, tilt.x, half.z, half.x) &&
               is_no_shorter(turns.z, tilt.x, tilt.y, half.x, half.y);
  }
};

/// A place along a rod, its distance from the box along the normal, and the features there.
template <class R>
struct RodPoint {
  R along, apart, feature_a, feature_b;
};

template <class R>
HWY_INLINE RodPoint<R> choose(Mask<R> mask, const RodPoint<R>& yes, const RodPoint<R>& no) {
  return {select(mask, yes.along, no.along), select(mask, yes.apart, no.apart),
          select(mask, yes.feature_a, no.feature_a), select(mask, yes.feature_b, no.feature_b)};
}

/// The two ends of the stretch of a rod that lies over the box's face, as seen along the normal. The face is grown by
/// `slack`, so that rounding loses no rod that runs along its edge.
template <class R>
HWY_INLINE std::array<RodPoint<R>, 2> stretch_over_face(const Rod<R>& rod, const Vector3<R>& box_half,
                                                        const Vector3<R>& plain_normal, R slack) {
  const Facing<R> facing(plain_normal);
  const Vector3<R> normal = facing(plain_normal), center = facing(rod.center), axis = facing(rod.axis);
  const Vector3<R> half = facing(box_half), corner_bits = facing.corner_bits();
  const R inverse = -1.0 / normal.z, apart = (center.z + copysign(half.z, normal.z)) * inverse, rise = axis.z * inverse;
  const R face = facing.face_id(normal.z < 0.0), face_bit = where(normal.z < 0.0, corner_bits.z);
  const R side = convex::edge_id(0, 1), second_end = convex::feature_id(convex::FeatureKind::corner, 1);
  std::array<RodPoint<R>, 2> ends{{{-rod.half_length, 0.0, 0.0, face}, {rod.half_length, 0.0, second_end, face}}};
  const auto clip = [&](R start, R rate, R bound, R bit, R other_bit) HWY_ATTR {
    const R per_length = inverse_rate(rate), middle = -start * per_length, span = (bound + slack) * abs(per_length);
    const R last_bit = where(per_length > 0.0, bit);
    ends[0] = choose(middle - span > ends[0].along,
                     {middle - span, 0.0, side, box_edge_id(face_bit + (bit - last_bit), other_bit)}, ends[0]);
    ends[1] = choose(middle + span < ends[1].along,
                     {middle + span, 0.0, side, box_edge_id(face_bit + last_bit, other_bit)}, ends[1]);
  };
  clip(center.x + normal.x * apart, axis.x + normal.x * rise, half.x, corner_bits.x, corner_bits.y);
  clip(center.y + normal.y * apart, axis.y + normal.y * rise, half.y, corner_bits.y, corner_bits.x);
  ends[0].apart = apart + rise * ends[0].along;
  ends[1].apart = apart + rise * ends[1].along;
  return ends;
}

struct CapsuleBox {
  template <class R, class Answer>
  HWY_INLINE static Mask<R> solve(const Pairs<3, R, Answer>& pairs) {
    const Vector3<R> position = pairs.a.position(), half = pairs.b.get(&BoxData<3>::half_extents);
    const Turn<3, R> turn = pairs.a.rotation();
    const Axes<R> axes = axes_of(pairs.b.rotation());
    const Vector3<R> center = turn * pairs.a.get(&AxialData<3>::center), axis = turn * pairs.a.get(&AxialData<3>::axis);
    const Rod<R> rod{to_local(axes, (position - pairs.b.position()) + center), to_local(axes, axis),
                     pairs.a.get(&AxialData<3>::half_length)};
    const R radius = pairs.a.radius(), size = rod.half_length + radius + greatest(half);
    const R leeway = 1e-9 * (size + max_abs(center)) + 8 * epsilon * (max_abs(position) + std::abs(pairs.margin));
    const Mask<R> may_touch =
        greatest(abs(rod.center) - abs(rod.axis) * rod.half_length - half) <= pairs.margin + radius + leeway;
    if (none(may_touch)) {
      pairs.store_misses();
      return no_lanes<R>();
    }

    R along = nearest_along(rod, half);
    const Vector3<R> nearest = rod.center + rod.axis * along, way = within(nearest, half) - nearest;
    R apart = sqrt(length_squared(way));
    Vector3<R> normal{way.x / apart, way.y / apart, way.z / apart};
    // This near, the difference of two points no longer tells the normal.
    Mask<R> is_left = may_touch && apart <= 1e-3 * rod.half_length + 1e-6 * size + 1e-139;
    if (any(is_left)) {
      const WayOut<R> out(rod, half, 8 * epsilon * size);
      const Mask<R> pierces = is_left && out.is_least;
      along = select(pierces, nearest_along<R>({rod.center + out.normal * out.gap, rod.axis, rod.half_length}, half),
                     along);
      apart = select(pierces, out.gap, apart);
      normal = select(pierces, out.normal, normal);
      is_left = is_left && !pierces;
    }
    const R distance = pairs.snapped(apart - radius, leeway);
    const Vector3<R> turned = axes * normal;
    const Mask<R> is_found = may_touch && distance <= pairs.margin;
    const auto point_at = [&](const RodPoint<R>& place, R gap) HWY_ATTR {
      const Vector3<R> on_a = center + axis * place.along + turned * radius;
      return Point<3, R>{gap, position + on_a, position + (on_a + turned * gap), place.feature_a, place.feature_b};
    };
    if constexpr (!Pairs<3, R, Answer>::wants_manifold) {
      pairs.store(is_found, turned, point_at({along, apart, 0.0, 0.0}, distance));
      return is_left;
    } else {
      constexpr double least_level = 0.2;  // the sine between rod and normal, below which it stands on its end
      const R tolerance = 1e-11 * size, cosine = dot(rod.axis, normal);
      const auto [from, to] = stretch_over_face(rod, half, normal, 1e-13 * size);
      const Mask<R> starts_deep = from.apart <= apart + tolerance;
      const RodPoint<R> first = choose(starts_deep, from, to), second = choose(starts_deep, to, from);
      const R further = distance + where(second.apart > apart + tolerance, second.apart - apart);
      const Mask<R> has_two = further <= pairs.margin && to.along - from.along > tolerance &&
                              cosine * cosine < 1 - least_level * least_level;
      pairs.store_point(0, point_at(first, distance));
      pairs.store_point(1, point_at(second, further));
      pairs.store_manifold(where(is_found, select(has_two, R(2.0), R(1.0))), turned);
      return is_left || (is_found && !(from.along <= to.along && first.apart <= apart + tolerance));
    }
  }
};

TAMIS_COMPILE_KERNEL(3, SphereBox, SphereBox)
TAMIS_COMPILE_KERNEL(3, CapsuleBox, CapsuleBox)

}  // namespace
}  // namespace tamis::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis::lanes {

TAMIS_EXPORT_KERNEL(3, SphereBox)
TAMIS_EXPORT_KERNEL(3, CapsuleBox)

}  // namespace tamis::lanes
#endif
