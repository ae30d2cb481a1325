// The pair table. Each pair of cores is solved in one order only, and mirrored for the other.

#include <array>
#include <utility>

#include "geometry/convex.hpp"
#include "geometry/convex/order.hpp"
#include "geometry/convex/round_pairs.hpp"
#include "geometry/convex/support.hpp"

namespace tamis::convex {
namespace {

constexpr bool is_revolved(Core core) { return core == Core::cylinder || core == Core::cone; }

template <int D>
MaybeGap<D> core_halfspace_gap(const CorePair<D>& pair) {
  const Vec<D> normal = -(pair.rotation_b * as<HalfspaceData>(pair.b).normal);
  const Vec<D> deepest = TurnedCore<D>(pair.a, pair.rotation_a).support(normal);
  return Gap<D>{dot(pair.offset - deepest, normal), normal, deepest};
}

template <int D>
MaybeGap<D> halfspace_halfspace_gap(const CorePair<D>& pair) {
  const Vec<D> normal = pair.rotation_a * as<HalfspaceData>(pair.a).normal;
  const Vec<D> other = pair.rotation_b * as<HalfspaceData>(pair.b).normal;
  const bool is_opposed = max_component(abs(normal + other)) <= 32 * epsilon;
  return Gap<D>{is_opposed ? dot(pair.offset, normal) : -infinity, normal, {}};
}

/// A new kind of core stops the build here until it has an entry against every other.
template <int D, Core A, Core B>
MaybeGap<D> core_gap(const CorePair<D>& pair) {
  using enum Core;
  if constexpr (A == point && B == point) {
    return point_point_gap(pair);
  } else if constexpr (A == point && B == segment) {
    return point_segment_gap(pair);
  } else if constexpr (A == point && B == box) {
    return point_box_gap(pair);
  } else if constexpr (A == segment && B == segment) {
    return segment_segment_gap(pair);
  } else if constexpr (D == 3 && A == segment && B == box) {
    return segment_box_gap(pair);
  } else if constexpr (D == 3 && A == box && B == box) {
    return box_box_gap(pair);
  } else if constexpr (D == 3 && (A == point || A == segment || is_revolved(A)) && is_revolved(B)) {
    return revolved_gap(pair);
  } else if constexpr (A == halfspace && B == halfspace) {
    return halfspace_halfspace_gap(pair);
  } else if constexpr (B == halfspace) {
    return core_halfspace_gap(pair);
  } else {
    static_assert(B == box || B == polytope || is_revolved(B), "the pair table has a hole");
    return general_gap(pair);
  }
}

enum class Want {
  contact,
  raw_contact,  // a distance within rounding of zero stays as it is
  verdict,      // only whether there is an answer
};

template <int D>
using MaybeSeparation = std::optional<Separation<D>>;

/// At least the rounding of two shapes that are near each other, and cheaper to find. Early outs allow for it, so that
/// an answer never depends on the margin that it was asked with.
template <int D>
inline double leeway(const Posed<D>& a, const Posed<D>& b, double margin) {
  return 1e-10 * (a.shape->reach + b.shape->reach) +
         8 * epsilon * (max_component(abs(a.pose->position)) + std::abs(margin));
}

template <int D>
double snapped(double distance, const Posed<D>& a, const Posed<D>& b) {
  double noise = rounding(*a.shape, *a.pose) + rounding(*b.shape, *b.pose);
  if (b.shape->core == Core::halfspace) {
    // It has no size, but unless it faces along an axis rounding tilts it, which tells far from its origin.
    const Vec<D> normal = b.pose->rotation * as<HalfspaceData>(*b.shape).normal;
    int axes = 0;
    for (int axis = 0; axis < D; ++axis) axes += normal[axis] != 0 ? 1 : 0;
    if (axes > 1) noise += 3 * epsilon * max_component(abs(b.pose->position - a.pose->position));
  }
  return std::abs(distance) <= noise ? 0 : distance;
}

template <int D, Core Kind>
inline Vec<D> turned_center(const Posed<D>& posed) {
  if constexpr (Kind == Core::polytope) {
    return posed.pose->rotation * as<PolytopeData>(*posed.shape).center;
  } else if constexpr (Kind == Core::segment || is_revolved(Kind)) {
    return posed.shape->is_centered ? Vec<D>{} : posed.pose->rotation * as<AxialData>(*posed.shape).center;
  } else {
    return {};
  }
}

/// `shapes[first]` has the core A. Indexing by `first` spares a branch that could not be predicted.
template <int D, Core A, Core B>
MaybeSeparation<D> separate(const std::array<Posed<D>, 2>& shapes, std::size_t first, double margin, Want want) {
  const Posed<D>&a = shapes[first], &b = shapes[1 - first];
  const double spare = leeway(a, b, margin);
  const Vec<D> between = b.pose->position - a.pose->position;
  if constexpr (A != Core::point) {
    const double reach = static_cast<double>(a.shape->reach) + b.shape->reach + margin + spare;
    if (length_squared(between) > reach * reach) return {};
  }
  const Vec<D> center_a = turned_center<D, A>(a);
  const double radii = a.shape->radius + b.shape->radius;
  const MaybeGap<D> gap = core_gap<D, A, B>({*a.shape, *b.shape, a.pose->rotation, b.pose->rotation,
                                             between + (turned_center<D, B>(b) - center_a),
                                             std::max(0.0, margin + radii + spare), want == Want::verdict});
  if (!gap) return {};
  double distance = gap->distance - radii;
  if (std::abs(distance) <= spare && want != Want::raw_contact) distance = snapped(distance, a, b);
  if (distance > margin) return {};

  const Vec<D> on_a = center_a + gap->point_a + gap->normal * a.shape->radius;
  std::array<Vec<D>, 2> points{a.pose->position + on_a, a.pose->position + (on_a + gap->normal * distance)};
  if (A == Core::halfspace && distance == -infinity) points[1] = b.pose->position;
  constexpr std::array<double, 2> signs{1, -1};
  const Vec<D> normal = gap->normal * signs[first] + Vec<D>{};  // adding zero turns -0 into 0
  return Separation<D>{distance, normal, points[first], points[1 - first], 0, 0, gap->converged};
}

template <int D, Core A, Core B>
MaybeSeparation<D> in_order(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b, const Pose<D>& pose_b,
                            double margin, Want want) {
  const std::array<Posed<D>, 2> shapes{{{&a, &pose_a}, {&b, &pose_b}}};
  const bool b_is_first = A == B ? precedes(shapes[1], shapes[0]) : B < A;
  return separate<D, std::min(A, B), std::max(A, B)>(shapes, static_cast<std::size_t>(b_is_first), margin, want);
}

/// A shortcut for two capsules that are neither parallel nor crossing. It treats both alike, so it
/// mirrors without putting them in order.
MaybeSeparation<3> skew_capsules(const ShapeData<3>& a, const Pose3& pose_a, const ShapeData<3>& b, const Pose3& pose_b,
                                 double margin, Want want) {
  const auto the_long_way = [&] {
    return in_order<3, Core::segment, Core::segment>(a, pose_a, b, pose_b, margin, want);
  };
  const Posed<3> posed_a{&a, &pose_a}, posed_b{&b, &pose_b};
  Vec3 center_a, center_b, offset = pose_b.position - pose_a.position;
  if (!a.is_centered || !b.is_centered) {
    center_a = turned_center<3, Core::segment>(posed_a);
    center_b = turned_center<3, Core::segment>(posed_b);
    offset += center_b - center_a;
  }
  const Vec3 axis_a = pose_a.rotation * as<AxialData>(a).axis, axis_b = pose_b.rotation * as<AxialData>(b).axis;
  const double half_a = as<AxialData>(a).half_length, half_b = as<AxialData>(b).half_length;
  const double cosine = dot(axis_a, axis_b), toward_b = dot(offset, axis_a), toward_a = -dot(offset, axis_b);
  const double sine_squared = 1 - cosine * cosine;
  if (sine_squared < 1e-3) return the_long_way();
  // Each one's nearest point faces the other's point nearest to its line.
  const double inverse = 1 / sine_squared;
  const double to_line_b = within((toward_b + cosine * toward_a) * inverse, half_a);
  const double to_line_a = within((toward_a + cosine * toward_b) * inverse, half_b);
  const Vec3 on_a = axis_a * within(toward_b + cosine * to_line_a, half_a);
  const Vec3 on_b = axis_b * within(toward_a + cosine * to_line_b, half_b);

  const Vec3 delta = offset + (on_b - on_a);
  const double squared = length_squared(delta), radii = a.radius + b.radius, spare = leeway(posed_a, posed_b, margin);
  const double limit = margin + radii + spare;
  if (squared > limit * limit) return {};
  const double apart = std::sqrt(squared), distance = apart - radii;
  if (apart <= 3e-3 * (a.size + b.size)) return the_long_way();
  const double reported =
      std::abs(distance) <= spare && want != Want::raw_contact ? snapped(distance, posed_a, posed_b) : distance;
  if (reported > margin) return {};
  const Vec3 normal = delta * (1 / apart) + Vec3{};
  return Separation<3>{reported, normal, pose_a.position + (center_a + on_a + normal * a.radius),
                       pose_b.position + (center_b + on_b - normal * b.radius)};
}

constexpr auto convex_cores = static_cast<std::size_t>(Core::composite);

template <int D, std::size_t Cell>
constexpr auto table_entry() {
  constexpr auto a = static_cast<Core>(Cell / convex_cores), b = static_cast<Core>(Cell % convex_cores);
  if constexpr (D == 3 && a == Core::segment && b == Core::segment) {
    return &skew_capsules;
  } else {
    return &in_order<D, a, b>;
  }
}

template <int D, std::size_t... Cell>
constexpr auto make_pair_table(std::index_sequence<Cell...>) {
  return std::array{table_entry<D, Cell>()...};
}

template <int D>
MaybeSeparation<D> look_up(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b, const Pose<D>& pose_b,
                           double margin, Want want) {
  static constexpr auto table = make_pair_table<D>(std::make_index_sequence<convex_cores * convex_cores>());
  return table[static_cast<std::size_t>(a.core) * convex_cores + static_cast<std::size_t>(b.core)](a, pose_a, b, pose_b,
                                                                                                   margin, want);
}

}  // namespace

template <int D>
std::optional<Separation<D>> raw_contact(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b,
                                         const Pose<D>& pose_b, double margin) {
  return look_up(a, pose_a, b, pose_b, margin, Want::raw_contact);
}

template std::optional<Separation<2>> raw_contact(const ShapeData<2>&, const Pose2&, const ShapeData<2>&, const Pose2&,
                                                  double);
template std::optional<Separation<3>> raw_contact(const ShapeData<3>&, const Pose3&, const ShapeData<3>&, const Pose3&,
                                                  double);

}  // namespace tamis::convex

namespace tamis {

template <int D>
std::optional<Separation<D>> convex_contact(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b,
                                            const Pose<D>& pose_b, double margin) {
  return convex::look_up(a, pose_a, b, pose_b, margin, convex::Want::contact);
}

template <int D>
bool convex_overlaps(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b, const Pose<D>& pose_b) {
  return convex::look_up(a, pose_a, b, pose_b, 0, convex::Want::verdict).has_value();
}

template std::optional<Separation<2>> convex_contact(const ShapeData<2>&, const Pose2&, const ShapeData<2>&,
                                                     const Pose2&, double);
template std::optional<Separation<3>> convex_contact(const ShapeData<3>&, const Pose3&, const ShapeData<3>&,
                                                     const Pose3&, double);
template bool convex_overlaps(const ShapeData<2>&, const Pose2&, const ShapeData<2>&, const Pose2&);
template bool convex_overlaps(const ShapeData<3>&, const Pose3&, const ShapeData<3>&, const Pose3&);

}  // namespace tamis
