// Each lane takes a facet. One cheap axis culls those that are clearly apart. For the rest, a sphere or capsule has a
// closed form. A polytope is tried along the facet's normal and its own faces', and then along the axes that its lowest
// edges make with their sides.

#include "composite/resting/near_facets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "composite/resting/near_facets_simd.cpp"
#include <hwy/foreach_target.h>

#include "convex/lanes/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::resting::HWY_NAMESPACE {
namespace {

using namespace lanes::HWY_NAMESPACE;
using composite::Facet;
using Points = Vector3<Wide>;
using Triangles = std::array<Points, 3>;
using Heights = std::array<Wide, 3>;

constexpr std::size_t lane_count = width<Wide>;
/// Of a facet that is no sliver: twice its area, as a share of its size squared.
constexpr double least_area = 1e-3;

/// The corners of `facet(lane)` for `count` lanes, from the core's centre. The last fills any spare lanes.
template <class GetFacet>
HWY_INLINE Triangles load_corners(const Body& body, std::size_t count, const GetFacet& facet) {
  const auto all = for_lanes<Wide>([&](std::size_t lane) { return facet(std::min(lane, count - 1))->corners.data(); });
  const Points center = broadcast<Wide>(body.element.center);
  return {load<Wide>([&](std::size_t lane) { return all[lane]; }) - center,
          load<Wide>([&](std::size_t lane) { return all[lane] + 1; }) - center,
          load<Wide>([&](std::size_t lane) { return all[lane] + 2; }) - center};
}

HWY_INLINE Points in_core(const Body& body, const Points& v) {
  return {dot(broadcast<Wide>(body.basis[0]), v), dot(broadcast<Wide>(body.basis[1]), v),
          dot(broadcast<Wide>(body.basis[2]), v)};
}

HWY_INLINE Triangles in_core(const Body& body, const Triangles& corners) {
  return {in_core(body, corners[0]), in_core(body, corners[1]), in_core(body, corners[2])};
}

HWY_INLINE Wide longest_side_squared(const Triangles& corners) {
  const auto& [a, b, c] = corners;
  return max(max(length_squared(b - a), length_squared(c - a)), length_squared(c - b));
}

HWY_INLINE Points twice_area(const Triangles& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

HWY_INLINE Mask<Wide> is_sliver(const Triangles& corners) {
  const Wide least = longest_side_squared(corners) * (least_area / 4);
  return length_squared(twice_area(corners)) <= least * least + 1e-300;
}

/// From the nearest point of the corners' bounding box.
HWY_INLINE Points way_from_box(const Triangles& corners, const Points& to) {
  const auto past = [&](Wide Points::* axis) HWY_ATTR {
    const Wide a = corners[0].*axis, b = corners[1].*axis, c = corners[2].*axis;
    return to.*axis - max(min(to.*axis, max(max(a, b), c)), min(min(a, b), c));
  };
  return {past(&Points::x), past(&Points::y), past(&Points::z)};
}

using Candidates = std::array<const Facet*, composite::most_listed + lane_count>;

/// Keeps the facets that may be within `reach`, and returns how many. The axis that it tries runs from a facet to the
/// nearby part of the core's spine. Returns nothing if any facet is a sliver.
HWY_INLINE std::optional<std::size_t> cull(const Body& body, std::span<const Facet> facets, double reach,
                                           Candidates& kept) {
  const Points middle = broadcast<Wide>(body.basis * body.core.middle);
  const Points spine = broadcast<Wide>(body.basis * body.core.spine);
  const double per_length = 1 / (length_squared(body.core.spine) + convex::least_squared);
  const double limit = reach + body.radius() + 1e-9 * body.element.size;
  Mask<Wide> has_sliver = no_lanes<Wide>();
  std::size_t count = 0;
  for (std::size_t first = 0; first < facets.size(); first += lane_count) {
    const std::size_t used = std::min(lane_count, facets.size() - first);
    const Triangles corners = load_corners(body, used, [&](std::size_t lane) { return &facets[first + lane]; });
    has_sliver = has_sliver || is_sliver(corners);
    const auto& [a, b, c] = corners;
    const Wide share = within<Wide>(dot((a + b + c) * (1.0 / 3) - middle, spine) * per_length, 1.0);
    const Points axis = way_from_box(corners, middle + spine * share), own = in_core(body, axis);
    Wide low = infinity;
    for (std::uint32_t corner = 0; corner < body.core.count; ++corner)
      low = min(dot(broadcast<Wide>(body.core.corner(corner)), own), low);
    const Wide gap = low - max(max(dot(a, axis), dot(b, axis)), dot(c, axis));
    const unsigned stays = ~bits(gap * abs(gap) > length_squared(axis) * (limit * limit)) & ((1U << used) - 1);
    visit_lanes<Wide>([&](std::size_t lane) {
      kept[count] = &facets[first + std::min(lane, used - 1)];
      count += stays >> lane & 1;
    });
  }
  return any(has_sliver) ? std::nullopt : std::optional(count);
}

struct FacetLanes {
  HWY_INLINE FacetLanes(const Body& body, std::span<const Facet* const> some)
      : facets(some), corners(load_corners(body, some.size(), [&](std::size_t lane) { return some[lane]; })) {
    const Points area = twice_area(corners);
    size = sqrt(longest_side_squared(corners)) * 0.5;
    normal = area / sqrt(length_squared(area));
    side = dot(broadcast<Wide>(body.basis * body.core.middle) - corners[0], normal);
    up = times_sign(normal, side);
  }

  /// A bit for each facet whose gap is within `reach`.
  HWY_INLINE unsigned within_reach(Wide gap, double reach) const {
    return bits(gap <= Wide(reach)) & ((1U << facets.size()) - 1);
  }

  HWY_INLINE NearFacet& append(std::size_t lane, NearFacets& near) const {
    NearFacet& facet = near.append();
    facet.corners = facets[lane]->corners;
    facet.rank = facets[lane]->index;
    facet.normal = in_lane(normal, lane);
    facet.size = to_lanes(size)[lane];
    facet.up = in_lane(up, lane);
    return facet;
  }

  std::span<const Facet* const> facets;
  Triangles corners;
  Points normal, up;
  Wide size, side;
};

HWY_INLINE Wide unit_clamp(Wide share) { return max(min(share, Wide(1.0)), Wide(0.0)); }

HWY_INLINE Mask<Wide> is_over(const FacetLanes& facets, const Points& point) {
  Wide least = infinity;
  for (std::size_t side = 0; side < 3; ++side) {
    const Points inward = cross(facets.normal, facets.corners[(side + 1) % 3] - facets.corners[side]);
    least = min(least, dot(point - facets.corners[side], inward));
  }
  return least >= Wide(0.0);
}

HWY_INLINE void add_near_round(const Body& body, const FacetLanes& facets, double reach, NearFacets& near) {
  const Vec3 own_end = body.basis * body.core.corner(1);
  const Points end = broadcast<Wide>(own_end);
  const Wide rise = dot(end, facets.up), height = abs(facets.side) - abs(rise), face_gap = height - body.radius();
  if (facets.within_reach(face_gap, reach) == 0) return;

  const double per_length = body.core.count == 1 ? 0 : 1 / length_squared(own_end);
  Wide least = infinity;
  Points on_border{0.0, 0.0, 0.0}, between = on_border;
  for (std::size_t side = 0; side < 3; ++side) {
    const Points start = facets.corners[side], edge = facets.corners[(side + 1) % 3] - start, way = cross(edge, end);
    // Parallel lines give a NaN, which the clamp turns into an end.
    const Wide guess = unit_clamp(dot(cross(end, start), way) / length_squared(way));
    const Points on_core = end * within<Wide>(dot(start + edge * guess, end) * per_length, 1.0);
    const Points point = start + edge * unit_clamp(dot(on_core - start, edge) / length_squared(edge));
    const Wide squared = length_squared(on_core - point);
    on_border = select<3, Wide>(squared < least, point, on_border);
    between = select<3, Wide>(squared < least, on_core - point, between);
    least = min(squared, least);
  }
  // The core's lower end or, where it passes through the facet's plane, that place.
  const Mask<Wide> passes = height <= Wide(0.0);
  const Points lowest = times_sign(end, -rise) * select(passes, unit_clamp(abs(facets.side) / abs(rise)), Wide(1.0));
  const Mask<Wide> is_on_face = is_over(facets, lowest);
  const Wide apart = sqrt(least);
  const Mask<Wide> is_level = is_on_face || height >= apart - (facets.size + body.element.size) * (8 * epsilon);
  const Wide gap = select(is_on_face && passes, Wide(-infinity), select(is_level, face_gap, apart - body.radius()));
  const Points normal = select<3, Wide>(is_level, facets.up, between * (Wide(1.0) / apart));
  const Points point = select<3, Wide>(is_on_face, lowest - facets.up * height, on_border);
  for (unsigned left = facets.within_reach(gap, reach); left != 0; left &= left - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(left));
    NearFacet& facet = facets.append(lane, near);
    facet.face_gap = to_lanes(face_gap)[lane];
    facet.bound = to_lanes(gap)[lane];
    facet.own = {facet.bound, in_lane(normal, lane), body.element.center + in_lane(point, lane)};
    facet.is_solved = true;
  }
}

/// The separating axes of a solid core.
class AxisSearch {
 public:
  HWY_INLINE explicit AxisSearch(const Body& body) : body_(body), core_(body.core) {}

  HWY_INLINE void add_by_faces(const FacetLanes& facets, double reach, NearFacets& near) const {
    const Points up = in_core(body_, facets.up);
    Wide low = infinity, lowest = 0.0;
    for (std::uint32_t corner = 0; corner < core_.count; ++corner) {
      const Wide height = dot(broadcast<Wide>(core_.corner(corner)), up);
      lowest = select(height < low, Wide(corner), lowest);
      low = min(height, low);
    }
    const Wide face_gap = low - dot(facets.corners[0], facets.up) - body_.radius();
    if (facets.within_reach(face_gap, reach) == 0) return;

    const Triangles corners = in_core(body_, facets.corners);
    Wide best = -infinity, best_face = 0.0;
    for (std::uint32_t face = 0; face < core_.face_count; ++face) {
      const Points normal = broadcast<Wide>(core_.faces[face].normal);
      const Wide gap =
          min(min(dot(corners[0], normal), dot(corners[1], normal)), dot(corners[2], normal)) - core_.offsets[face];
      best_face = select(gap > best, Wide(face), best_face);
      best = max(gap, best);
    }
    best = best - body_.radius();
    const Mask<Wide> wins = best > face_gap + tie(facets.size);
    const Wide bound = select(wins, best, face_gap);
    for (unsigned left = facets.within_reach(bound, reach); left != 0; left &= left - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(left));
      NearFacet& facet = facets.append(lane, near);
      facet.face_gap = to_lanes(face_gap)[lane];
      facet.lowest = static_cast<std::uint32_t>(to_lanes(lowest)[lane]);
      facet.bound = to_lanes(bound)[lane];
      facet.axis = {(bits(wins) >> lane & 1) != 0 ? Axis::Kind::core_face : Axis::Kind::facet_face, 0,
                    static_cast<std::uint16_t>(to_lanes(best_face)[lane])};
    }
  }

  /// An edge can bound a gap or a depth only if it comes that near to the facet's plane.
  HWY_INLINE void try_edges(std::span<NearFacet> facets, double reach, double max_depth) const {
    const auto at = [&](std::size_t lane) { return &facets[std::min(lane, facets.size() - 1)]; };
    const Triangles corners = in_core(body_, load_corners(body_, facets.size(), at));
    const Points up = in_core(body_, load<Wide>([&](std::size_t lane) { return &at(lane)->up; }));
    const Wide by_faces = load<Wide>([&](std::size_t lane) { return &at(lane)->bound; }) + body_.radius();
    const Wide ceiling = dot(corners[0], up) + max(Wide(reach + body_.radius()), min(Wide(max_depth), -2.0 * by_faces));
    std::array<Wide, polytope::max_corners> heights;
    polytope::Corners low = 0;
    for (std::uint32_t corner = 0; corner < core_.count; ++corner) {
      heights[corner] = dot(broadcast<Wide>(core_.corner(corner)), up);
      low |= polytope::Corners{any(heights[corner] <= ceiling)} << corner;
    }
    std::array<std::uint8_t, 3 * polytope::max_corners> edges;
    std::size_t count = 0;
    for (std::size_t index = 0; index < core_.edges.size(); ++index) {
      edges[count] = static_cast<std::uint8_t>(index);
      count += (low >> core_.edges[index].from | low >> core_.edges[index].to) & 1;
    }

    const Wide so_far = by_faces + tie(load<Wide>([&](std::size_t lane) { return &at(lane)->size; }));
    Wide best = so_far * abs(so_far), best_pair = -1.0;
    for (const std::uint8_t index : std::span(edges).first(count)) {
      const polytope::Edge& edge = core_.edges[index];
      const Mask<Wide> is_low = min(heights[edge.from], heights[edge.to]) <= ceiling;
      const Heights left = heights_over(edge.left, corners), right = heights_over(edge.right, corners);
      const double cosine = dot(core_.faces[edge.left].normal, core_.faces[edge.right].normal);
      for (std::size_t side = 0; side < 3; ++side) {
        // The axis is the blend of the two faces' normals that is at right angles to the side, if there is one.
        const std::size_t next = (side + 1) % 3, third = (side + 2) % 3;
        const Wide on_left = left[next] - left[side], on_right = right[next] - right[side], both = on_left * on_right;
        const Wide gap = min(abs(on_right) * left[side] + abs(on_left) * right[side],
                             abs(on_right) * left[third] + abs(on_left) * right[third]);
        const Wide squared = gap * abs(gap) / (on_left * on_left + on_right * on_right - both * (2 * cosine));
        const Mask<Wide> wins = is_low && both < Wide(0.0) && squared > best;
        best = select(wins, squared, best);
        best_pair = select(wins, Wide(4 * index + static_cast<int>(side)), best_pair);
      }
    }
    const Wide bound = copysign(sqrt(abs(best)), best) - body_.radius();
    for (unsigned left = bits(best_pair >= Wide(0.0)) & ((1U << facets.size()) - 1); left != 0; left &= left - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(left));
      const auto pair = static_cast<unsigned>(to_lanes(best_pair)[lane]);
      facets[lane].axis = {Axis::Kind::edges, static_cast<std::uint8_t>(pair % 4),
                           static_cast<std::uint16_t>(pair / 4)};
      facets[lane].bound = to_lanes(bound)[lane];
    }
  }

 private:
  /// An axis must lead by this, so that of two that tie a face's is kept.
  HWY_INLINE Wide tie(Wide facet_size) const { return (facet_size + body_.element.size) * (32 * epsilon); }

  HWY_INLINE Heights heights_over(std::size_t face, const Triangles& corners) const {
    const Points normal = broadcast<Wide>(core_.faces[face].normal);
    const Wide offset = core_.offsets[face];
    return {dot(corners[0], normal) - offset, dot(corners[1], normal) - offset, dot(corners[2], normal) - offset};
  }

  const Body& body_;
  const polytope::Polytope& core_;
};

bool near_facets_kernel(const Body& body, std::span<const Facet> facets, double reach, double max_depth,
                        NearFacets& near) {
  Candidates kept;
  const std::optional<std::size_t> count = cull(body, facets, reach, kept);
  if (!count) return false;
  if (*count == 0) return true;
  const AxisSearch search(body);
  for (std::size_t first = 0; first < *count; first += lane_count) {
    const FacetLanes some(body, std::span(kept).subspan(first, std::min(lane_count, *count - first)));
    body.is_round() ? add_near_round(body, some, reach, near) : search.add_by_faces(some, reach, near);
  }
  for (std::size_t first = 0; first < near.size() && !body.is_round(); first += lane_count) {
    search.try_edges({&near[first], std::min(lane_count, near.size() - first)}, reach, max_depth);
  }
  return true;
}

}  // namespace
}  // namespace tamis::resting::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis::resting {

HWY_EXPORT(near_facets_kernel);

bool find_near_facets(const Body& body, std::span<const composite::Facet> facets, double reach, double max_depth,
                      NearFacets& near) {
  return HWY_DYNAMIC_DISPATCH(near_facets_kernel)(body, facets, reach, max_depth, near);
}

}  // namespace tamis::resting
#endif
