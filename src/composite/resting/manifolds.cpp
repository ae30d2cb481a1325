// A plane's manifold is the body's most level face or its segment, clipped to the plane's facets.

#include "composite/resting/clip.hpp"
#include "composite/resting/planes.hpp"
#include "composite/surface/facet_clip.hpp"
#include "convex/polytope/clip.hpp"
#include "convex/reduce.hpp"

namespace tamis::resting {
namespace {

using convex::FeatureKind;
using polytope::least_level;

/// Leaves `corners` unset. Returns false where the body has no face to rest on, or one of very many corners.
bool find_outline(const Body& body, const ContactPlane& plane, Outline& outline) {
  static constexpr std::array<std::uint8_t, 2> ends{0, 1};
  outline.normal = plane.normal;
  const Vec3 against = body.basis.to_local(-plane.normal);
  if (body.is_round()) {
    const Vec3 end = body.core.corner(1);
    const bool lies = length_squared(cross(end, against)) > least_level * least_level * length_squared(end);
    outline.loop = lies ? std::span(ends) : std::span(ends).subspan(dot(end, against) > 0 ? 1 : 0, 1);
    return true;
  }
  const polytope::Face* face = level_face(body.core, plane.tops, against);
  if (face == nullptr) return false;
  outline.face = face_id(body.core, *face);
  outline.face_normal = body.basis * face->normal;
  outline.loop = body.core.loop(*face);
  return outline.loop.size() <= max_outline;
}

class ManifoldBuilder {
 public:
  ManifoldBuilder(const Neighbourhood& around, const ContactPlane& plane) : around_(around), plane_(plane) {}

  /// Where every corner is over a face, those are the points, however that is cut.
  void take_points(std::span<const Clipping> clippings, ClipPoints& all) {
    const std::span<ClipPoint> own(all.begin() + clippings[0].first, all.begin() + clippings.back().end);
    // Within one facet, only its own corners, which come first, can repeat another point.
    if (clippings.size() == 1 &&
        (own.empty() || static_cast<FeatureKind>(own[0].feature_a % 4) != FeatureKind::corner)) {
      for (ClipPoint& point : own) points_.push_back(&point);
      return;
    }
    std::uint32_t over = 0;
    for (const Clipping& clipping : clippings) over |= clipping.corners_over;
    const bool is_covered = plane_.is_face && over + 1 == 1U << clippings[0].outline->loop.size();
    has_seams_ = plane_.is_face && !is_covered && clippings.size() > 1;
    std::uint32_t taken = 0;
    for (ClipPoint& point : own) {
      if ((point.corner & ~taken) != 0) points_.push_back(&point);
      taken |= point.corner;
    }
    if (is_covered) return;
    for (ClipPoint& point : own) {
      // A point that two facets share takes its name from the first.
      if (point.corner == 0 && !is_known(point)) points_.push_back(&point);
    }
  }

  void finish(double least, std::vector<Manifold<3>>& found) {
    if (plane_.deepest != nullptr) add_deepest(*plane_.deepest, least);
    if (points_.empty()) return;
    std::uint32_t lowest = 0;
    for (std::uint32_t i = 1; i < points_.size(); ++i)
      lowest = points_[i]->distance < points_[lowest]->distance ? i : lowest;
    const ClipPoint& deepest = *points_[lowest];
    // A ghost's face may pass through the body, or above where it has a shorter way out.
    if (deepest.distance < least - around_.scene.touching()) return;
    static constexpr Manifold<3> blank;  // copying is quicker than clearing
    Manifold<3>& manifold = found.emplace_back(blank);
    manifold.normal = plane_.normal;
    manifold.part_a = deepest.facet->part;
    manifold.converged = plane_.deepest == nullptr || plane_.deepest->own.converged;
    for (const std::uint32_t index : kept_points(lowest)) {
      const ClipPoint& point = *points_[index];
      const double distance = std::max(manifold.count == 0 ? deepest.distance : point.distance, least);
      manifold.points[manifold.count++] = {distance, point.on_a, point.on_a + plane_.normal * distance, point.feature_a,
                                           point.feature_b};
    }
  }

 private:
  bool is_known(const ClipPoint& point) const {
    double least = infinity;
    for (const ClipPoint* known : points_) least = std::min(least, length_squared(known->on_a - point.on_a));
    return least <= 4 * point.facet->tolerance * point.facet->tolerance;
  }

  /// No point is deeper than the facet's own contact, and one is as deep.
  void add_deepest(const NearFacet& facet, double least) {
    const double own = std::max(facet.own.distance, least);
    const double tolerance = 1e-11 * (facet.size + around_.body.element.size) + 2 * facet.zero;
    double lowest = infinity;
    for (ClipPoint* point : points_) {
      lowest = std::min(lowest, point->distance);
      point->distance = std::array{point->distance, own}[point->distance <= own + tolerance ? 1 : 0];
    }
    if (lowest <= own + tolerance) return;
    spare_ = {facet.own.point_a, own, surface::no_feature, surface::no_feature, 0, &facet};
    points_.push_back(&spare_);
  }

  convex::Kept kept_points(std::uint32_t deepest) const {
    const auto count = static_cast<std::uint32_t>(points_.size());
    if (count <= (has_seams_ ? 2U : 4U)) {
      const auto swapped = [deepest](std::uint32_t index) { return index == deepest ? 0 : index; };
      return {{deepest, swapped(1), swapped(2), swapped(3)}, count};
    }
    const Body& body = around_.body;
    const convex::Basis<3> frame = convex::basis_around(plane_.normal);
    const auto flat = [&](const Vec3& from_center) {
      return Vec2{dot(from_center, frame[0]), dot(from_center, frame[1])};
    };
    convex::InlineVector<convex::PatchPoint, 32> places;
    for (const ClipPoint* point : points_) {
      convex::PatchPoint& place = places.append();
      place = {flat(point->on_a - body.element.center), point->distance,
               convex::patch_key(point->feature_a, point->feature_b)};
    }
    const Vec2 center = flat(body.basis * body.core.middle);
    return convex::reduce_patch({places.begin(), places.size()}, {&center, count > 4 ? 1U : 0U},
                                convex::steady_depth * std::min(points_[0]->facet->size, body.element.size));
  }

  const Neighbourhood& around_;
  const ContactPlane& plane_;
  bool has_seams_ = false;  // some points may lie between two facets of one face, where they add nothing
  convex::InlineVector<ClipPoint*, 32> points_;
  ClipPoint spare_;
};

}  // namespace

[[gnu::flatten]] bool add_manifolds(const Neighbourhood& around, ContactPlanes& sorted, double least, double margin,
                                    std::vector<Manifold<3>>& found) {
  convex::InlineVector<Outline, 16> outlines;
  convex::InlineVector<Vec3, 64> corners;
  for (const ContactPlane& plane : sorted.planes) {
    if (!find_outline(around.body, plane, outlines.append())) return false;
    for (const std::uint8_t corner : outlines.back().loop) {
      Vec3& place = corners.append();
      place = around.body.corner(corner);
    }
  }
  const Vec3* next = corners.begin();
  for (Outline& outline : outlines) outline.corners = std::exchange(next, next + outline.loop.size());

  convex::InlineVector<Clipping, 24> clippings;
  for (const PlaneMember& member : sorted.in_order()) {
    if (std::abs(dot(member.facet->normal, outlines[member.plane].normal)) < least_level) return false;
    Clipping& clipping = clippings.append();
    clipping.facet = member.facet;
    clipping.outline = &outlines[member.plane];
  }
  ClipPoints points;
  clip_all({clippings.begin(), clippings.size()}, around.body.radius(), margin, points);

  for (const Clipping *first = clippings.begin(), *end = first; first != clippings.end(); first = end) {
    while (end != clippings.end() && end->outline == first->outline) ++end;
    const ContactPlane& plane = sorted.planes[static_cast<std::size_t>(first->outline - outlines.begin())];
    if (plane.deepest != nullptr && plane.deepest->own.distance > margin) continue;
    ManifoldBuilder builder(around, plane);
    builder.take_points({first, end}, points);
    builder.finish(least, found);
  }
  return true;
}

}  // namespace tamis::resting
