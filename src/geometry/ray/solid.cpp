// The rules of a ray against a convex shape, stated once over three chords: through the shape itself, through it less
// the rounding tolerance (the ray is truly inside), and through it plus the tolerance (the ray at least touches).

#include "geometry/ray/solid.hpp"

#include <optional>

#include "geometry/ray/chords.hpp"

namespace tamis::ray {
namespace {

// In tolerances.
constexpr double least_thickness = 16;  // a thinner shape is a surface, with no inside to wait for
constexpr double least_graze = 1024;    // a touch at the start that ends sooner is a ray moving away

template <int D>
double tolerance_of(const ShapeData<D>& shape, const Probe<D>& probe) {
  const double reach = shape.core == Core::halfspace ? 0 : shape.reach;
  return probe.slack + 16 * epsilon * (max_component(abs(probe.origin)) + reach) + 1e-100;
}

template <int D, class Use>
auto with_chords(const ShapeData<D>& shape, const Probe<D>& probe, const Use& use) {
  if (shape.core == Core::box) return use(BoxChords<D>{as<BoxData>(shape), probe});
  if (shape.core == Core::segment) return use(CapsuleChords<D>{as<AxialData>(shape), probe});
  if (shape.core == Core::polytope) return use(HullChords<D>{as<HullData>(shape), probe});
  if (shape.core == Core::halfspace) return use(HalfspaceChords<D>{as<HalfspaceData>(shape), probe});
  if constexpr (D == 3) {
    if (shape.core == Core::cylinder) return use(CylinderChords<D>{as<AxialData>(shape), probe});
    if (shape.core == Core::cone) return use(ConeChords{as<AxialData>(shape), probe});
  }
  return use(SphereChords<D>{shape, probe});
}

template <int D>
Chord<D> chord_of(const ShapeData<D>& shape, const Probe<D>& probe, double grow) {
  return with_chords(shape, probe, [grow](const auto& chords) { return chords.chord(grow); });
}

/// A point, and a segment met head on, have no normal of their own.
template <int D>
Vec<D> facing(const Vec<D>& normal, const Vec<D>& direction) {
  return dot(normal, direction) < 0 && length_squared(normal) > 0 ? normal : -direction;
}

template <int D>
Crossing<D> crossing_at(double t, const Vec<D>& normal, const Probe<D>& probe) {
  if (!(t <= probe.max_t)) return {};
  return {t, facing(normal, probe.direction)};
}

/// Where the probe arrives at a shape that it does not get inside. Rounding may hide the true chord, or shift its start
/// far along a surface that the probe runs in.
template <int D>
Crossing<D> arrival(const ShapeData<D>& shape, const Probe<D>& probe, const Chord<D>& outer, double tolerance) {
  const double brief = (0x1p-20 * shape.size + 64 * tolerance) / length(probe.direction);
  const Chord<D> exact = chord_of(shape, probe, 0);
  Crossing<D> crossing{outer.enter, facing(outer.enter_normal, probe.direction)};
  if (!exact.empty() && exact.enter - outer.enter <= brief) {
    crossing.t = exact.enter;
  } else if (outer.leave - outer.enter <= brief) {
    crossing.t = (outer.enter + outer.leave) / 2;
  }
  crossing.t = std::max(crossing.t, 0.0);
  return crossing;
}

/// The unit axis of a thin shape that is a line, zero for one that is a point, and nothing for a sheet.
template <int D>
std::optional<Vec<D>> spine_of(const ShapeData<D>& shape) {
  if (shape.core == Core::point) return Vec<D>{};
  if (shape.core == Core::box) return {};
  if (shape.core == Core::polytope) {
    const HullData<D>& hull = as<HullData>(shape);
    return hull.rank < 2 ? std::optional(normalized(hull.corners.back() - hull.corners.front())) : std::nullopt;
  }
  const AxialData<D>& axial = as<AxialData>(shape);
  if (axial.rim > axial.half_length) return {};
  return axial.half_length > 0 ? axial.axis : Vec<D>{};
}

template <int D>
Crossing<D> cross_surface_only(const ShapeData<D>& shape, const Probe<D>& probe, const Chord<D>& outer,
                               double tolerance) {
  if (with_chords(shape, probe, [](const auto& chords) { return chords.thickness(); }) > least_thickness * tolerance) {
    return {.grazed = outer.enter > 0 || outer.leave * length(probe.direction) > least_graze * tolerance};
  }
  if (outer.enter <= 0) return {};
  const Crossing<D> crossing = arrival(shape, probe, outer, tolerance);
  const std::optional<Vec<D>> spine = spine_of(shape);
  if (!spine) return crossing_at(crossing.t, crossing.normal, probe);
  // Around a line or a point, the tolerance's own surface has only noise for a normal.
  const Vec<D> across = *spine * dot(*spine, probe.direction) - probe.direction;
  const bool head_on = length_squared(across) <= 1e-24 * length_squared(probe.direction);
  return crossing_at(crossing.t, head_on ? Vec<D>{} : across, probe);
}

/// From inside a shape or from its surface, a ray that is not solid hits the far side.
template <int D>
Crossing<D> cross_hollow(const ShapeData<D>& shape, const Probe<D>& probe, double tolerance) {
  const Chord<D> exact = chord_of(shape, probe, 0);
  if (chord_of(shape, probe, tolerance).enter > 0) return crossing_at(exact.enter, exact.enter_normal, probe);
  return crossing_at(exact.leave, -exact.leave_normal, probe);
}

template <int D, class Chords>
Crossing<D> cross_chords(const ShapeData<D>& shape, const Probe<D>& probe, const Chords& chords) {
  const double tolerance = tolerance_of(shape, probe);
  const Chord<D> inner = chords.chord(-tolerance);
  if (inner.empty() || inner.leave <= 0) {
    const Chord<D> outer = chords.chord(tolerance);
    if (outer.empty() || outer.leave < 0 || outer.enter > probe.max_t) return {};
    return cross_surface_only(shape, probe, chord_of(shape, probe, tolerance), tolerance);
  }
  if (!probe.solid) return cross_hollow(shape, probe, tolerance);
  if (inner.enter <= 0) return {0, -probe.direction};
  const Chord<D> exact = chords.chord(0);
  // A start on the surface is at 0, on whichever side rounding has put it.
  const double gap = exact.enter * dot(exact.enter_normal, probe.direction);
  const bool starts_on = exact.enter <= 0 || (gap * gap <= tolerance * tolerance * length_squared(exact.enter_normal) &&
                                              chord_of(shape, probe, tolerance).enter <= 0);
  return crossing_at(starts_on ? 0 : exact.enter, exact.enter_normal, probe);
}

}  // namespace

template <int D>
Crossing<D> cross_convex(const ShapeData<D>& shape, const Probe<D>& probe) {
  return with_chords(shape, probe, [&](const auto& chords) { return cross_chords(shape, probe, chords); });
}

template <int D>
Touching<D> touching(const ShapeData<D>& shape, const Probe<D>& probe) {
  const double tolerance = tolerance_of(shape, probe);
  const Chord<D> outer = chord_of(shape, probe, tolerance);
  if (outer.enter <= 0) return {0, outer.leave, 0, -probe.direction, tolerance};
  const Crossing<D> crossing = arrival(shape, probe, outer, tolerance);
  return {outer.enter, outer.leave, crossing.t, crossing.normal, tolerance};
}

template <int D>
bool line_meets(const ShapeData<D>& shape, const Probe<D>& probe) {
  return !chord_of(shape, probe, tolerance_of(shape, probe)).empty();
}

template Crossing<2> cross_convex(const ShapeData<2>&, const Probe<2>&);
template Crossing<3> cross_convex(const ShapeData<3>&, const Probe<3>&);
template Touching<2> touching(const ShapeData<2>&, const Probe<2>&);
template Touching<3> touching(const ShapeData<3>&, const Probe<3>&);
template bool line_meets(const ShapeData<2>&, const Probe<2>&);
template bool line_meets(const ShapeData<3>&, const Probe<3>&);

}  // namespace tamis::ray
