#pragma once

// The facets that are near a convex shape, each with its own gap. All is in the frame of the mesh or heightfield.

#include "composite/facet_list.hpp"
#include "composite/surface/element.hpp"
#include "convex/inline_vector.hpp"
#include "convex/polytope/polytope.hpp"

namespace tamis::resting {

/// A sphere, a capsule, a box or a solid hull.
struct Body {
  const surface::Element<3>& element;
  const polytope::Polytope& core;
  convex::Basis<3> basis;

  bool is_round() const { return core.face_count == 0; }
  double radius() const { return element.shape->radius; }
  Vec3 corner(std::uint32_t index) const { return element.center + basis * core.corner(index); }
};

/// The features that define a separating axis.
struct Axis {
  enum class Kind : std::uint8_t { facet_face, core_face, edges };

  Kind kind = Kind::facet_face;
  std::uint8_t side = 0;    // of the facet, for `edges`
  std::uint16_t index = 0;  // of the core's face or edge
};

struct NearFacet : surface::Element<3> {
  Vec3 up;                   // its normal on the body's side
  double face_gap = 0;       // along that
  std::uint32_t lowest = 0;  // the core's corner that bounds it
  Axis axis;                 // the one with the greatest gap
  double bound = 0;          // the gap along that, which the distance is never below

  bool is_solved = false;
  convex::Gap<3> own;          // of the facet alone, once it is solved
  polytope::Corners tops = 0;  // the core's corners that bound it

  double tolerance = 0;  // within which others lie flush with it
  double zero = 0;       // the rounding of its distances

  bool meets_face_on() const { return own.normal == up; }
};

using NearFacets = convex::InlineVector<NearFacet, 24>;

/// Appends the facets that are within `reach`, and perhaps a few more. Those of a round body come solved; one that its
/// core runs through is infinitely deep. The axis of an overlap is the best only down to `max_depth`. Returns false if
/// any facet is a sliver, whose normal is too rough for this.
bool find_near_facets(const Body& body, std::span<const composite::Facet> facets, double reach, double max_depth,
                      NearFacets& near);

/// Solves a facet if its face is its axis and the lowest corner is over it, which is the quickest case.
bool solve_on_face(const Body& body, NearFacet& facet);

/// Solves a facet from its axis, or failing that with the general routines. A gap above `limit` is only a bound.
void solve(const Body& body, NearFacet& facet, double limit, double max_depth, double noise);

}  // namespace tamis::resting
