#pragma once

#include <span>
#include <utility>

#include "spatial/static_tree.hpp"

namespace tamis {

/// The walks as compiled for one instruction set.
template <int D>
struct StaticWalksIn {
  void (*cast)(const StaticTree<D>&, const BoxCast<D>&, typename StaticTree<D>::Visitor);
  void (*cast_batch)(const StaticTree<D>&, std::span<const BoxCast<D>>, FunctionRef<void(std::span<const CastVisit>)>);
  void (*within)(const StaticTree<D>&, const Aabb<D>&, double, typename StaticTree<D>::Visitor);
};
using StaticWalks = std::pair<StaticWalksIn<2>, StaticWalksIn<3>>;

}  // namespace tamis
