#include "world/contacts/seams.hpp"

#include <algorithm>
#include <tuple>

#include "composite/composite.hpp"
#include "composite/surface/tiles.hpp"
#include "convex/inline_vector.hpp"
#include "world/one_sided.hpp"
#include "world/state.hpp"

namespace tamis {
namespace {

/// A moving collider's contact with one static collider, the tile, among others.
template <int D>
class TileContact {
 public:
  TileContact(const WorldState<D>& world, std::uint32_t a, std::uint32_t b, std::span<const std::uint64_t> near)
      : world_(world),
        tile_is_a_(world.is_static(a)),
        tile_(tile_is_a_ ? a : b),
        mover_(tile_is_a_ ? b : a),
        near_(near) {}

  void mend(Finding<D>& finding) const {
    const bool is_convex =
        member(tile_).shape->core != Core::composite && member(mover_).shape->core != Core::composite;
    const bool in_doubt = is_in_doubt(*finding.contact, is_convex);
    const auto has_doubt = [&](const Manifold<D>& manifold) {
      const ManifoldPoint<D>& point = manifold.points[0];
      return is_in_doubt({point.distance, manifold.normal, point.point_a, point.point_b}, false);
    };
    if (in_doubt || (!is_convex && std::ranges::any_of(finding.manifolds, has_doubt))) replace(finding, in_doubt);
  }

  /// A manifold that was not reduced surrounds the contact's point, so no collider that is apart from it hides that.
  bool is_clear_of_others(const Manifold<D>& manifold) const {
    if (D == 3 && manifold.count == Manifold<D>::max_points) return false;
    Aabb<D> patch;
    for (const ManifoldPoint<D>& point : manifold) patch = merged(patch, tile_is_a_ ? point.point_a : point.point_b);
    const double rounding = 1e-12 * max_component(abs(patch.lo));
    return std::ranges::none_of(near_, [&](std::uint64_t pair) {
      const std::uint32_t other = low_half(pair);
      const double reach = 1e-3 * (member(tile_).shape->size + member(other).shape->size) + rounding;
      return other != tile_ && world_.broad_phase.may_overlap(other, inflated(patch, reach));
    });
  }

 private:
  surface::Member<D> member(std::uint32_t index) const {
    return {&world_.placed[index].shape.data(), world_.placed[index].pose};
  }
  double margin() const { return std::max(world_.options.margin, 0.0); }

  template <class Test>
  bool any_other(const Test& test) const {
    return std::ranges::any_of(
        near_, [&](std::uint64_t pair) { return low_half(pair) != tile_ && test(member(low_half(pair))); });
  }

  bool is_in_doubt(const Separation<D>& given, bool is_convex) const {
    Separation<D> contact = tile_is_a_ ? given : mirrored(given);
    const auto reaches = [&](const surface::Member<D>& other) {
      return surface::may_reach_past(other, contact.point_a, contact.normal);
    };
    if (contact.distance == -infinity || !any_other(reaches)) return false;
    const surface::Member<D> tile = member(tile_), mover = member(mover_);
    // A manifold may name another point than a contact does, and who touches must not depend on which was asked for.
    if (is_convex) contact = convex_contact(*tile.shape, tile.pose, *mover.shape, mover.pose, infinity).value();
    return any_other([&](const surface::Member<D>& other) {
      return reaches(other) && surface::may_hide(other, tile, contact.point_a, contact.normal);
    });
  }

  /// A one-sided collider is part of the surface only while it holds the mover, or of another one-sided collider's.
  bool blocks(std::uint32_t index) const {
    const std::optional<Vec<D>> side = world_.one_sided(index);
    if (!side || world_.one_sided(tile_)) return true;
    const Placed<D>&platform = world_.placed[index], &mover = world_.placed[mover_];
    const std::optional<Separation<D>> found =
        contact(platform.shape, platform.pose, mover.shape, mover.pose, margin());
    return found && one_sided_blocks(platform, *side, mover, found->normal, found->distance);
  }

  void replace(Finding<D>& finding, bool contact_too) const {
    if (!blocks(tile_)) return;
    convex::InlineVector<surface::Member<D>, 16> tiles;
    std::size_t own = 0;
    for (const std::uint64_t pair : near_) {
      if (low_half(pair) == tile_) own = tiles.size();
      if (low_half(pair) == tile_ || blocks(low_half(pair))) tiles.push_back(member(low_half(pair)));
    }
    std::vector<Manifold<D>> found;
    if (!surface::tile_manifolds<D>({tiles.begin(), tiles.size()}, own, member(mover_), margin(), found)) return;
    if (found.empty()) {
      if (!contact_too) return;
      finding.contact.reset();
      finding.manifolds.clear();
      return;
    }
    for (Manifold<D>& manifold : found) {
      if (!tile_is_a_) mirror(manifold);
    }
    if (contact_too) {
      const Manifold<D>& deepest = found[0];
      const ManifoldPoint<D>& point = deepest.points[0];
      finding.contact = {point.distance, deepest.normal, point.point_a,    point.point_b,
                         deepest.part_a, deepest.part_b, deepest.converged};
    }
    if (finding.manifolds.empty()) return;
    std::ranges::stable_sort(found, {},
                             [](const Manifold<D>& manifold) { return std::tuple(manifold.part_a, manifold.part_b); });
    finding.manifolds.assign(found.begin(), found.end());
  }

  const WorldState<D>& world_;
  bool tile_is_a_;
  std::uint32_t tile_, mover_;
  std::span<const std::uint64_t> near_;
};

}  // namespace

template <int D>
void mend_seams(const WorldState<D>& world, std::uint32_t a, std::uint32_t b, std::span<const std::uint64_t> near,
                Finding<D>& finding) {
  TileContact<D>(world, a, b, near).mend(finding);
}

template <int D>
bool is_clear_of_seams(const WorldState<D>& world, std::uint32_t a, std::uint32_t b,
                       std::span<const std::uint64_t> near, const Manifold<D>& manifold) {
  return TileContact<D>(world, a, b, near).is_clear_of_others(manifold);
}

template bool is_clear_of_seams(const WorldState<2>&, std::uint32_t, std::uint32_t, std::span<const std::uint64_t>,
                                const Manifold<2>&);
template bool is_clear_of_seams(const WorldState<3>&, std::uint32_t, std::uint32_t, std::span<const std::uint64_t>,
                                const Manifold<3>&);
template void mend_seams(const WorldState<2>&, std::uint32_t, std::uint32_t, std::span<const std::uint64_t>,
                         Finding<2>&);
template void mend_seams(const WorldState<3>&, std::uint32_t, std::uint32_t, std::span<const std::uint64_t>,
                         Finding<3>&);

}  // namespace tamis
