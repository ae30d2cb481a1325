// Rays through the trees of meshes, chains and compounds.

#include "geometry/composite/parts.hpp"

#include "geometry/ray/facets.hpp"

namespace tamis::ray {
namespace {

using composite::PartsData;

static_assert(batch_size == StaticTree<3>::batch_size);

template <int D>
BoxCast<D> cast_of(const Probe<D>& probe) {
  return {inflated(Aabb<D>{probe.origin, probe.origin}, probe.slack), probe.direction, std::max(probe.max_t, 0.0)};
}

template <int D>
Crossing<D> cross_part(const PartsData<D>& shape, std::uint32_t part, const Probe<D>& probe,
                       const ShearedProbe<D>& shear, Wanted wanted) {
  Crossing<D> crossing;
  if (shape.type == ShapeType::mesh) {
    crossing = cross_facet(shape.corners_of(part), probe, shear);
  } else {
    const ChildShape<D>& child = shape.children[part];
    crossing = cross_shape(child.shape.data(), probe_in(child.pose, probe), wanted);
    crossing.normal = child.pose.rotation * crossing.normal;
  }
  crossing.part = part;
  return crossing;
}

/// A facet is two loads away, and both miss the cache. In a loop of their own the loads of a whole batch overlap.
template <int D>
void gather_facets(const PartsData<D>& surface, std::span<const CastVisit> visits, std::array<Vec<D>, D>* facets) {
  for (std::size_t i = 0; i < visits.size(); ++i) facets[i] = surface.corners_of(visits[i].item);
}

}  // namespace

template <int D>
Crossing<D> cross_parts(const ShapeData<D>& shape, const Probe<D>& probe, Wanted wanted) {
  const PartsData<D>& parts = as<PartsData>(shape);
  const ShearedProbe<D> shear(probe.direction);
  const BoxCast<D> cast = cast_of(probe);
  Crossing<D> best;
  parts.tree.cast(cast, [&](std::uint32_t part) {
    best.keep_closer(cross_part(parts, part, probe, shear, wanted), part, best.part);
    return wanted == Wanted::any && best.hit() ? StaticTree<D>::stop : std::min(best.t, cast.max_t);
  });
  return best;
}

template <int D>
void cross_batch(const ShapeData<D>& shape, std::span<const Probe<D>> probes, Crossing<D>* crossings) {
  if (shape.core != Core::composite || probes.size() == 1) {
    for (std::size_t i = 0; i < probes.size(); ++i) crossings[i] = cross_shape(shape, probes[i]);
    return;
  }
  const PartsData<D>& parts = as<PartsData>(shape);
  std::array<BoxCast<D>, batch_size> casts;
  std::array<ShearedProbe<D>, batch_size> shears;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    casts[i] = cast_of(probes[i]);
    make_in(shears[i], [&] { return ShearedProbe<D>(probes[i].direction); });
    crossings[i] = {};
  }
  std::array<std::array<Vec<D>, D>, batch_size> facets;
  const bool is_surface = shape.type == ShapeType::mesh;
  parts.tree.cast_batch({casts.data(), probes.size()}, [&](std::span<const CastVisit> visits) {
    if (is_surface) gather_facets<D>(parts, visits, facets.data());
    for (std::size_t turn = 0; turn < visits.size(); ++turn) {
      const auto [i, part] = visits[turn];
      const Crossing<D> crossing = is_surface ? cross_facet(facets[turn], probes[i], shears[i])
                                              : cross_part(parts, part, probes[i], shears[i], Wanted::closest);
      crossings[i].keep_closer(crossing, part, crossings[i].part);
      casts[i].max_t = std::min(casts[i].max_t, crossings[i].t);
    }
  });
}

template <int D>
void cross_each_part(const ShapeData<D>& shape, const Probe<D>& probe, FunctionRef<void(const Crossing<D>&)> visit) {
  const auto visit_met = [&](const Crossing<D>& crossing) {
    if (crossing.hit() || crossing.grazed) visit(crossing);
  };
  if (shape.core != Core::composite) return visit_met(cross_convex(shape, probe));
  const PartsData<D>& parts = as<PartsData>(shape);
  const ShearedProbe<D> shear(probe.direction);
  const BoxCast<D> cast = cast_of(probe);
  parts.tree.cast(cast, [&](std::uint32_t part) {
    visit_met(cross_part(parts, part, probe, shear, Wanted::closest));
    return cast.max_t;
  });
}

template Crossing<2> cross_parts(const ShapeData<2>&, const Probe<2>&, Wanted);
template Crossing<3> cross_parts(const ShapeData<3>&, const Probe<3>&, Wanted);
template void cross_batch(const ShapeData<2>&, std::span<const Probe<2>>, Crossing<2>*);
template void cross_batch(const ShapeData<3>&, std::span<const Probe<3>>, Crossing<3>*);
template void cross_each_part(const ShapeData<2>&, const Probe<2>&, FunctionRef<void(const Crossing<2>&)>);
template void cross_each_part(const ShapeData<3>&, const Probe<3>&, FunctionRef<void(const Crossing<3>&)>);

}  // namespace tamis::ray
