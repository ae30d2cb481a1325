#pragma once

// Walks of static trees under the caller's own measure of boxes. They run in the same order on every CPU, best first
// within each node, and leave out the unbounded items. A bound is never above the measure of what its boxes hold; the
// visitor lowers `limit` as it finds things.

#include <array>
#include <cstdint>

#include "spatial/static_tree.hpp"

namespace tamis {

/// A node or an item of a static tree, with its box.
template <int D>
struct StaticBranch {
  const StaticTree<D>* tree;
  std::uint32_t child;
  Aabb<D> box;

  /// The tree must have a bounded item.
  static StaticBranch root(const StaticTree<D>& whole) { return {&whole, 0, whole.bounds()}; }
  bool is_item() const { return (child & StaticNode<D>::item_bit) != 0; }
  std::uint32_t item() const { return child & ~StaticNode<D>::item_bit; }

  /// Calls `enter` on each branch of this node whose `bound(box)` is within the limit, in order of that bound.
  template <class Bound, class Enter>
  void descend(const Bound& bound, const double& limit, const Enter& enter) const {
    const StaticNode<D>& node = tree->nodes()[child];
    std::array<double, StaticNode<D>::width> bounds;
    std::array<int, StaticNode<D>::width> slots;
    int count = 0;
    for (int slot = 0; slot < StaticNode<D>::width && node.children[slot] != StaticNode<D>::vacant; ++slot) {
      const double least = bound(tree->box_of(node, slot));
      if (least > limit || least == infinity) continue;
      int place = count++;
      for (; place > 0 && bounds[place - 1] > least; --place) {
        bounds[place] = bounds[place - 1];
        slots[place] = slots[place - 1];
      }
      bounds[place] = least;
      slots[place] = slot;
    }
    for (int i = 0; i < count && bounds[i] <= limit && limit != StaticTree<D>::stop; ++i) {
      enter(StaticBranch{tree, node.children[slots[i]], tree->box_of(node, slots[i])});
    }
  }
};

/// Calls `visit(item)` where `bound(box)` is at most the limit.
template <int D>
void search_items(const StaticBranch<D>& branch, FunctionRef<double(const Aabb<D>&)> bound, const double& limit,
                  FunctionRef<void(std::uint32_t)> visit) {
  if (branch.is_item()) return visit(branch.item());
  branch.descend(bound, limit, [&](const StaticBranch<D>& next) { search_items(next, bound, limit, visit); });
}

/// Calls `visit(item of a, item of b)` where `bound(box of a, box of b)` is at most the limit.
template <int D, class Bound>
void search_item_pairs(const StaticBranch<D>& a, const StaticBranch<D>& b, const Bound& bound, const double& limit,
                       FunctionRef<void(std::uint32_t, std::uint32_t)> visit) {
  if (a.is_item() && b.is_item()) return visit(a.item(), b.item());
  if (b.is_item() || (!a.is_item() && length_squared(a.box.size()) >= length_squared(b.box.size()))) {
    a.descend([&](const Aabb<D>& box) { return bound(box, b.box); }, limit,
              [&](const StaticBranch<D>& next) { search_item_pairs(next, b, bound, limit, visit); });
  } else {
    b.descend([&](const Aabb<D>& box) { return bound(a.box, box); }, limit,
              [&](const StaticBranch<D>& next) { search_item_pairs(a, next, bound, limit, visit); });
  }
}

}  // namespace tamis
