#pragma once

// A surface is the union of some shapes' convex pieces. A piece alone has normals that the union lacks: a contact is a
// ghost where another piece holds its point and reaches past it along the normal. That needs no table of neighbours, so
// it holds alike for shared edges, T-junctions, heightfields, a compound's children and separate colliders.

#include <span>

#include "composite/surface/element.hpp"

namespace tamis::surface {

/// One of the shapes of a surface.
template <int D>
struct Member {
  const ShapeData<D>* shape;
  Pose<D> pose;
};

/// Visits at least those other shapes of a surface that meet a box.
template <int D>
using Neighbours = FunctionRef<void(const Aabb<D>& box, FunctionRef<void(const Member<D>&)> visit)>;

/// How far apart two faces may be and still lie flush, where `piece` meets `other`. It allows for vertices that were
/// once floats.
template <int D>
double flush_tolerance(const Element<D>& piece, const Element<D>& other, double noise) {
  const double own = piece.is_halfspace() ? lesser_size(piece.size, other.size) : piece.size;
  const double far = max_component(abs(piece.center));
  return 1e-6 * lesser_size(own, other.size) + 1e-9 * own + std::min(1e-4 * own, 0x1p-22 * far) + 16 * epsilon * far +
         2 * noise;
}

/// What hides a contact.
enum class Cover : std::uint8_t { none, own_member, other_member };

template <int D>
struct Surface {
  using Visit = FunctionRef<void(const Element<D>&)>;

  std::span<const Member<D>> members;
  const Neighbours<D>* neighbours = nullptr;
  /// Every element that meets `known_box`, which spares a search there.
  std::span<const Element<D>> known{};
  Aabb<D> known_box{};

  bool is_convex() const {
    return members.size() == 1 && neighbours == nullptr && members[0].shape->core != Core::composite;
  }

  /// Visits, in no order, the elements that hide the contact of `piece` at `point` with this outward normal.
  void for_each_hider(const Element<D>& piece, const Vec<D>& point, const Vec<D>& normal, double tolerance,
                      Visit visit) const;
  Cover cover(const Element<D>& piece, const Vec<D>& point, const Vec<D>& normal, double tolerance) const;

  /// Visits, in no order, at least the elements within `reach` of a point.
  void for_each_near(const Vec<D>& point, double reach, Visit visit) const;
};

/// Visits, in no order, at least the pairs of elements of two shapes that are within a limit. `visit` returns the limit
/// from there on, or `StaticTree<D>::stop`.
template <int D>
void walk_elements(const Member<D>& a, std::uint32_t index_a, const Member<D>& b, double limit,
                   FunctionRef<double(const Element<D>&, const Element<D>&)> visit);

}  // namespace tamis::surface
