#include "spatial/static_overlaps.hpp"

#include <algorithm>

#include "core/buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/static_overlaps_simd.cpp"
#include <hwy/foreach_target.h>

#include "spatial/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using spatial::HWY_NAMESPACE::store_set_lanes;

using Node = StaticNode<3>;
/// A box in the tree's coordinates, ordered as a node's rows.
using Sides = std::array<float, 6>;

constexpr std::size_t most_nodes = 512;
/// How far ahead in the queue nodes are fetched.
constexpr std::size_t lead = 12;

/// Returns whether it has been through all nodes.
bool overlaps_kernel(const Node* nodes, const Sides* boxes, std::size_t box_count, Overlaps* found) {
  const hn::CappedTag<float, Node::width> floats;
  const hn::RebindToUnsigned<decltype(floats)> words;
  const auto item_bit = hn::Set(words, Node::item_bit);
  std::array<std::uint32_t, most_nodes + Node::width> queue, box_of;
  for (std::uint32_t box = 0; box < box_count; ++box) queue[box] = 0, box_of[box] = box;
  std::size_t next = 0, end = box_count;
  for (; next < end && end <= most_nodes; ++next) {
    prefetch_rows(&nodes[queue[std::min(next + lead, end - 1)]]);
    const Node& node = nodes[queue[next]];
    const std::uint32_t box = box_of[next];
    Overlaps& own = found[box];
    for (std::size_t first = 0; first < Node::width; first += hn::Lanes(floats)) {
      auto overlaps = hn::FirstN(floats, Node::width);
      for (std::size_t low = 0; low < 6; low += 2) {
        overlaps =
            hn::And(overlaps, hn::Le(hn::Load(floats, &node.rows[low][first]), hn::Set(floats, boxes[box][low + 1])));
        overlaps =
            hn::And(overlaps, hn::Ge(hn::Load(floats, &node.rows[low + 1][first]), hn::Set(floats, boxes[box][low])));
      }
      const auto children = hn::Load(words, &node.children[first]);
      const auto is_item = hn::TestBit(children, item_bit), is_met = hn::RebindMask(words, overlaps);
      own.count += store_set_lanes(words, hn::Xor(children, item_bit), hn::And(is_item, is_met),
                                   &own.items[std::min(own.count, Overlaps::most)]);
      hn::StoreU(hn::Set(words, box), words, &box_of[end]);
      end += store_set_lanes(words, children, hn::AndNot(is_item, is_met), &queue[end]);
    }
  }
  return next == end;
}

}  // namespace
}  // namespace tamis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis {

namespace {

HWY_EXPORT(overlaps_kernel);

std::array<float, 6> sides_in(const StaticTree<3>& tree, const Aabb3& box) {
  const auto raised = [&](double side, double origin) {
    const double own =
        std::clamp((side + std::abs(side) * static_tree_double_slack - origin) * tree.scale(), -2.0, 2.0);
    return static_cast<float>(own + std::abs(own) * static_tree_float_slack);
  };
  const Vec3& origin = tree.origin();
  return {-raised(-box.lo.x, -origin.x), raised(box.hi.x, origin.x),    -raised(-box.lo.y, -origin.y),
          raised(box.hi.y, origin.y),    -raised(-box.lo.z, -origin.z), raised(box.hi.z, origin.z)};
}

}  // namespace

void list_overlaps(const StaticTree<3>& tree, std::span<const Aabb3> boxes, Overlaps* found) {
  std::array<std::array<float, 6>, boxes_at_once> sides;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    sides[i] = sides_in(tree, boxes[i]);
    found[i].count = 0;
  }
  if (tree.nodes().empty()) return;
  if (HWY_DYNAMIC_DISPATCH(overlaps_kernel)(tree.nodes().data(), sides.data(), boxes.size(), found)) return;
  for (Overlaps& overlaps : std::span(found, boxes.size())) overlaps.count = Overlaps::most + 1;
}

}  // namespace tamis
#endif
