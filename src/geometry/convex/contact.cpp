// The pair table. Each pair of cores is solved in one order only, and mirrored for the other.

#include <array>
#include <utility>

#include "geometry/convex.hpp"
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

template <int D>
struct Posed {
  const ShapeData<D>* shape;
  const Pose<D>* pose;
};

struct Request {
  double margin;
  double rounding;    // distances within this of zero are zero
  bool verdict_only;  // only whether there is an answer matters
};

template <int D, Core Kind>
Vec<D> turned_center(const Posed<D>& posed) {
  Vec<D> center;
  if constexpr (Kind == Core::polytope) center = as<PolytopeData>(*posed.shape).center;
  if constexpr (Kind == Core::segment || is_revolved(Kind)) center = as<AxialData>(*posed.shape).center;
  return center == Vec<D>{} ? Vec<D>{} : posed.pose->rotation * center;
}

/// `shapes[first]` has the core A. Indexing by `first` spares a branch that could not be predicted.
template <int D, Core A, Core B>
std::optional<Separation<D>> separate(const std::array<Posed<D>, 2>& shapes, std::size_t first,
                                      const Request& request) {
  const Posed<D>&a = shapes[first], &b = shapes[1 - first];
  const Vec<D> center_a = turned_center<D, A>(a);
  const Vec<D> offset = (b.pose->position - a.pose->position) + (turned_center<D, B>(b) - center_a);
  const double radii = a.shape->radius + b.shape->radius;
  // A halfspace has no size, but rounding tilts it, which tells the more the further from its origin.
  const double tilt = B == Core::halfspace && request.rounding > 0 ? 3 * epsilon * max_component(abs(offset)) : 0;
  // The limit errs on the far side, so that the answer never depends on the margin.
  const double limit =
      (request.margin + radii + 2 * request.rounding) * (1 + 8 * epsilon) + 1e-10 * (a.shape->size + b.shape->size);
  const MaybeGap<D> gap =
      core_gap<D, A, B>({*a.shape, *b.shape, a.pose->rotation, b.pose->rotation, offset, limit, request.verdict_only});
  if (!gap) return {};
  const double distance = std::abs(gap->distance - radii) <= request.rounding + tilt ? 0 : gap->distance - radii;
  if (distance > request.margin) return {};

  const Vec<D> on_a = center_a + gap->point_a + gap->normal * a.shape->radius;
  std::array<Vec<D>, 2> points{a.pose->position + on_a, a.pose->position + (on_a + gap->normal * distance)};
  if (A == Core::halfspace && distance == -infinity) points[1] = b.pose->position;
  constexpr std::array<double, 2> signs{1, -1};
  const Vec<D> normal = gap->normal * signs[first] + Vec<D>{};  // adding zero turns -0 into 0
  return Separation<D>{distance, normal, points[first], points[1 - first], 0, 0, gap->converged};
}

constexpr auto convex_cores = static_cast<std::size_t>(Core::composite);

template <int D, std::size_t... Cell>
constexpr auto make_pair_table(std::index_sequence<Cell...>) {
  return std::array{&separate<D, static_cast<Core>(std::min(Cell / convex_cores, Cell % convex_cores)),
                              static_cast<Core>(std::max(Cell / convex_cores, Cell % convex_cores))>...};
}

template <int D>
constexpr auto pair_table = make_pair_table<D>(std::make_index_sequence<convex_cores * convex_cores>());

/// Numbers that tell two posed shapes with the same core apart, short of a polytope's corners.
template <int D>
std::array<double, 17> identity(const Posed<D>& posed) {
  const ShapeData<D>& shape = *posed.shape;
  std::array<double, 17> numbers{};
  std::size_t count = 0;
  const auto add = [&](std::initializer_list<double> values) {
    for (const double value : values) numbers[count++] = value;
  };
  const auto add_vector = [&](const Vec<D>& v) { add({v.x, v.y, v[D - 1]}); };
  const Rotation<D>& rotation = posed.pose->rotation;
  add_vector(posed.pose->position);
  if constexpr (D == 2) add({rotation.cos, rotation.sin});
  if constexpr (D == 3) add({rotation.x, rotation.y, rotation.z, rotation.w});
  add({shape.radius});
  add_vector(core_center(shape));
  if (shape.core == Core::box) add_vector(as<BoxData>(shape).half_extents);
  if (shape.core == Core::halfspace) add_vector(as<HalfspaceData>(shape).normal);
  if (shape.core == Core::segment || is_revolved(shape.core)) {
    add_vector(as<AxialData>(shape).axis);
    add({as<AxialData>(shape).half_length, as<AxialData>(shape).rim});
  }
  return numbers;
}

template <int D>
bool precedes(const Posed<D>& a, const Posed<D>& b) {
  for (int axis = 1; axis < D; ++axis) {
    if (a.pose->position[axis] != b.pose->position[axis]) return a.pose->position[axis] < b.pose->position[axis];
  }
  const auto of_a = identity(a), of_b = identity(b);
  if (of_a != of_b || a.shape->core != Core::polytope) return of_a < of_b;
  const auto corners_a = as<PolytopeData>(*a.shape).corners, corners_b = as<PolytopeData>(*b.shape).corners;
  return std::lexicographical_compare(
      corners_a.begin(), corners_a.end(), corners_b.begin(), corners_b.end(),
      [](const Vec<D>& p, const Vec<D>& q) { return std::array{p.x, p.y, p[D - 1]} < std::array{q.x, q.y, q[D - 1]}; });
}

/// Two shapes of a kind are put in an order of their own, so that even a tie between normals mirrors to the bit.
template <int D>
inline std::optional<Separation<D>> look_up(const Posed<D>& a, const Posed<D>& b, const Request& request) {
  const Vec<D> between = b.pose->position - a.pose->position;
  const double reach = static_cast<double>(a.shape->reach) + b.shape->reach + request.margin + 2 * request.rounding;
  if (length_squared(between) > reach * reach * (1 + 16 * epsilon)) return {};

  const auto core_a = static_cast<std::size_t>(a.shape->core), core_b = static_cast<std::size_t>(b.shape->core);
  bool b_is_first = 2 * core_b < 2 * core_a + static_cast<std::size_t>(between.x < 0);
  if (between.x == 0 && core_a == core_b) b_is_first = precedes(b, a);
  return pair_table<D>[core_a * convex_cores + core_b]({a, b}, static_cast<std::size_t>(b_is_first), request);
}

}  // namespace

template <int D>
std::optional<Separation<D>> raw_contact(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b,
                                         const Pose<D>& pose_b, double margin) {
  return look_up<D>({&a, &pose_a}, {&b, &pose_b}, {margin, 0, false});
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
  return convex::look_up<D>({&a, &pose_a}, {&b, &pose_b}, {margin, rounding(a, pose_a) + rounding(b, pose_b), false});
}

template <int D>
bool convex_overlaps(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b, const Pose<D>& pose_b) {
  return convex::look_up<D>({&a, &pose_a}, {&b, &pose_b}, {0, rounding(a, pose_a) + rounding(b, pose_b), true})
      .has_value();
}

template std::optional<Separation<2>> convex_contact(const ShapeData<2>&, const Pose2&, const ShapeData<2>&,
                                                     const Pose2&, double);
template std::optional<Separation<3>> convex_contact(const ShapeData<3>&, const Pose3&, const ShapeData<3>&,
                                                     const Pose3&, double);
template bool convex_overlaps(const ShapeData<2>&, const Pose2&, const ShapeData<2>&, const Pose2&);
template bool convex_overlaps(const ShapeData<3>&, const Pose3&, const ShapeData<3>&, const Pose3&);

}  // namespace tamis
