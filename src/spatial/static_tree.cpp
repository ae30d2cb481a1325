// Builds a binary tree by binned surface area splits, then gathers its nodes into wide ones of least total area
// (the dynamic programme of Ylitie, Karras and Laine, 2017).

#include "spatial/static_tree.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tamis/core/error.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis {
namespace {

constexpr float no_side = std::numeric_limits<float>::infinity();

/// Four lanes a corner, so that compilers merge boxes in one instruction each.
struct BuildBox {
  std::array<float, 4> lo{no_side, no_side, no_side, no_side};
  std::array<float, 4> hi{-no_side, -no_side, -no_side, -no_side};

  void add(const BuildBox& other) {
    const BuildBox before = *this, added = other;
    for (int axis = 0; axis < 4; ++axis) lo[axis] = added.lo[axis] < before.lo[axis] ? added.lo[axis] : before.lo[axis];
    for (int axis = 0; axis < 4; ++axis) hi[axis] = added.hi[axis] > before.hi[axis] ? added.hi[axis] : before.hi[axis];
  }
  float twice_center(int axis) const { return lo[axis] + hi[axis]; }
};

struct BuildItem {
  BuildBox box;
  std::uint32_t item;
};

template <int D>
class StaticTreeBuilder {
 public:
  using Node = StaticNode<D>;

  StaticTreeBuilder(std::vector<BuildItem> items, LargeVector<Node>& nodes) : items_(std::move(items)), nodes_(nodes) {}

  /// Returns the most slots that a walk can have waiting.
  std::size_t build() {
    forks_.reserve(items_.size());
    const std::uint32_t root = split(0, static_cast<std::uint32_t>(items_.size()), 0);
    // Growing or shrinking the nodes in one go would be too long to wait for an interrupt.
    nodes_.reserve(items_.size() / 3 + 1);
    nodes_.emplace_back();
    const std::size_t waiting = fill(0, root);
    LargeVector<Node> fitted;
    fitted.reserve(nodes_.size());
    for (const Node& node : nodes_) {
      poll_interrupt(fitted.size());
      fitted.push_back(node);
    }
    nodes_ = std::move(fitted);
    return waiting;
  }

 private:
  static constexpr int width = Node::width;
  static constexpr int max_bins = 16;
  /// Below this depth splits are at the median, so that no tree is deeper than 64.
  static constexpr int max_area_depth = 32;

  /// A binary node. Its halves are forks, or places in `items_` with the item bit.
  struct Fork {
    BuildBox box;
    std::array<std::uint32_t, 2> halves;
    /// The least area of the wide nodes under here, where it may take up to i + 1 slots of its wide parent.
    std::array<float, width - 1> cost;
    /// How many of i + 1 slots go to the low half; 0 where the fork stays whole, in one slot.
    std::array<std::uint8_t, width> low_slots;
    std::uint8_t axis;
  };

  struct Cut {
    int axis = 0;
    std::uint32_t middle = 0;
  };

  /// The slots of a wide node, as they are gathered.
  struct Slots {
    std::array<std::uint32_t, width> contents{};
    int count = 0;
  };
  using Orders = std::array<std::uint32_t, 1U << D>;

  static bool is_item(std::uint32_t content) { return (content & Node::item_bit) != 0; }

  static float area(const BuildBox& box) {
    const float x = box.hi[0] - box.lo[0], y = box.hi[1] - box.lo[1], z = box.hi[2] - box.lo[2];
    return D == 2 ? x + y : x * y + (x + y) * z;
  }

  const BuildBox& box_of(std::uint32_t content) const {
    return is_item(content) ? items_[content & ~Node::item_bit].box : forks_[content].box;
  }

  Cut cut_at_median(std::uint32_t begin, std::uint32_t end, const BuildBox& centers) {
    int axis = 0;
    for (int other = 1; other < D; ++other) {
      if (centers.hi[other] - centers.lo[other] > centers.hi[axis] - centers.lo[axis]) axis = other;
    }
    const std::uint32_t middle = begin + (end - begin) / 2;
    std::nth_element(
        items_.begin() + begin, items_.begin() + middle, items_.begin() + end,
        [axis](const BuildItem& a, const BuildItem& b) { return a.box.twice_center(axis) < b.box.twice_center(axis); });
    return {axis, middle};
  }

  Cut cut_by_area(std::uint32_t begin, std::uint32_t end, const BuildBox& centers) {
    const int bins = static_cast<int>(std::min<std::uint32_t>(max_bins, end - begin));
    std::array<float, D> per_unit;
    for (int axis = 0; axis < D; ++axis) {
      const float extent = centers.hi[axis] - centers.lo[axis];
      per_unit[axis] = extent > 1e-30F ? static_cast<float>(bins) * 0.999F / extent : 0;
      std::fill_n(bin_boxes_[axis].begin(), bins, BuildBox{});
      bin_counts_[axis] = {};
    }
    const auto bin_of = [&](const BuildItem& item, int axis) {
      return static_cast<int>((item.box.twice_center(axis) - centers.lo[axis]) * per_unit[axis]);
    };
    for (std::uint32_t i = begin; i < end; ++i) {
      for (int axis = 0; axis < D; ++axis) {
        const int bin = bin_of(items_[i], axis);
        bin_boxes_[axis][bin].add(items_[i].box);
        ++bin_counts_[axis][bin];
      }
    }
    float least = no_side;
    int best_axis = 0, best_bin = 0;
    for (int axis = 0; axis < D; ++axis) {
      if (per_unit[axis] == 0) continue;
      std::array<float, max_bins> cost_above;
      BuildBox above, below;
      std::uint32_t count = 0;
      for (int bin = bins - 1; bin > 0; --bin) {
        above.add(bin_boxes_[axis][bin]);
        count += bin_counts_[axis][bin];
        cost_above[bin] = area(above) * static_cast<float>(count);
      }
      count = 0;
      for (int bin = 1; bin < bins; ++bin) {
        below.add(bin_boxes_[axis][bin - 1]);
        count += bin_counts_[axis][bin - 1];
        const float cost = area(below) * static_cast<float>(count) + cost_above[bin];
        if (cost < least) least = cost, best_axis = axis, best_bin = bin;
      }
    }
    if (best_bin == 0) return cut_at_median(begin, end, centers);
    const auto middle = std::partition(items_.begin() + begin, items_.begin() + end,
                                       [&](const BuildItem& item) { return bin_of(item, best_axis) < best_bin; });
    return {best_axis, static_cast<std::uint32_t>(middle - items_.begin())};
  }

  std::uint32_t split(std::uint32_t begin, std::uint32_t end, int depth) {
    if (end - begin == 1) return begin | Node::item_bit;
    if (end - begin >= 4096) poll_interrupt();
    BuildBox centers;
    for (std::uint32_t i = begin; i < end; ++i) {
      BuildBox center;
      for (int axis = 0; axis < 4; ++axis) center.lo[axis] = center.hi[axis] = items_[i].box.twice_center(axis);
      centers.add(center);
    }
    const bool by_area = end - begin > 3 && depth < max_area_depth;
    const Cut cut = by_area ? cut_by_area(begin, end, centers) : cut_at_median(begin, end, centers);
    Fork fork{};
    fork.axis = static_cast<std::uint8_t>(cut.axis);
    fork.halves[0] = split(begin, cut.middle, depth + 1);
    fork.halves[1] = split(cut.middle, end, depth + 1);
    for (const std::uint32_t half : fork.halves) fork.box.add(box_of(half));
    share_slots(fork);
    forks_.push_back(fork);
    return static_cast<std::uint32_t>(forks_.size() - 1);
  }

  void share_slots(Fork& fork) const {
    const auto costs = [&](std::uint32_t half) { return is_item(half) ? decltype(fork.cost){} : forks_[half].cost; };
    const auto low = costs(fork.halves[0]), high = costs(fork.halves[1]);
    std::array<float, width> shared;
    for (int i = 1; i < width; ++i) {
      shared[i] = no_side;
      for (int given = 1; given <= i; ++given) {
        const float cost = low[given - 1] + high[i - given];
        if (cost < shared[i]) shared[i] = cost, fork.low_slots[i] = static_cast<std::uint8_t>(given);
      }
    }
    // The least cost keeps nodes full where areas are too small to tell apart.
    fork.cost[0] = std::max(area(fork.box), 1e-35F) + shared[width - 1];
    for (int i = 1; i < width - 1; ++i) {
      fork.cost[i] = std::min(fork.cost[0], shared[i]);
      if (fork.cost[0] < shared[i]) fork.low_slots[i] = 0;
    }
  }

  /// Spreads `content` over up to `allowed` slots, and returns their orders.
  Orders gather(std::uint32_t content, int allowed, Slots& slots) const {
    Orders orders;
    const int given = is_item(content) ? 0 : forks_[content].low_slots[allowed - 1];
    if (given == 0) {
      orders.fill(static_cast<std::uint32_t>(slots.count));
      slots.contents[slots.count++] = content;
      return orders;
    }
    const Fork& fork = forks_[content];
    const int first = slots.count;
    const Orders low = gather(fork.halves[0], given, slots);
    const int middle = slots.count;
    const Orders high = gather(fork.halves[1], allowed - given, slots);
    for (std::uint32_t signs = 0; signs < orders.size(); ++signs) {
      const bool low_is_far = (signs >> fork.axis & 1) != 0;
      orders[signs] = low_is_far ? low[signs] | high[signs] << 4 * (middle - first)
                                 : high[signs] | low[signs] << 4 * (slots.count - middle);
    }
    return orders;
  }

  std::size_t fill(std::size_t index, std::uint32_t content) {
    poll_interrupt(index);
    Slots slots;
    Node node;
    node.far_to_near = gather(content, width, slots);
    for (int slot = 0; slot < width; ++slot) {
      const bool vacant = slot >= slots.count;
      const std::uint32_t child = slots.contents[slot];
      const BuildBox box = vacant ? BuildBox{} : box_of(child);
      for (int axis = 0; axis < D; ++axis) {
        node.rows[2 * axis][slot] = box.lo[axis];
        node.rows[2 * axis + 1][slot] = box.hi[axis];
      }
      if (vacant) {
        node.children[slot] = Node::vacant;
        for (std::uint32_t& order : node.far_to_near) order |= static_cast<std::uint32_t>(slot) << 4 * slot;
      } else if (is_item(child)) {
        node.children[slot] = items_[child & ~Node::item_bit].item | Node::item_bit;
      } else {
        node.children[slot] = static_cast<std::uint32_t>(nodes_.size());
        nodes_.emplace_back();
      }
    }
    nodes_[index] = node;
    std::size_t below = 1;
    for (int slot = 0; slot < slots.count; ++slot) {
      if (!is_item(slots.contents[slot])) below = std::max(below, fill(node.children[slot], slots.contents[slot]));
    }
    return below + static_cast<std::size_t>(slots.count - 1);
  }

  std::vector<BuildItem> items_;
  LargeVector<Node>& nodes_;
  std::vector<Fork> forks_;
  std::array<std::array<BuildBox, max_bins>, D> bin_boxes_;
  std::array<std::array<std::uint32_t, max_bins>, D> bin_counts_{};
};

/// Floats are finest near their origin, and the median puts that among the many, whatever outliers there are.
template <int D>
Vec<D> median_center(std::span<const Aabb<D>> boxes, const std::vector<BuildItem>& items) {
  const std::size_t stride = items.size() / 255 + 1;
  Vec<D> median;
  std::vector<double> centers;
  for (int axis = 0; axis < D; ++axis) {
    centers.clear();
    for (std::size_t i = 0; i < items.size(); i += stride) centers.push_back(boxes[items[i].item].center()[axis]);
    const auto middle = centers.begin() + std::ssize(centers) / 2;
    std::nth_element(centers.begin(), middle, centers.end());
    median[axis] = *middle;
  }
  return median;
}

template <int D>
Aabb<D> with_double_slack(const Aabb<D>& box) {
  return inflated(box, static_tree_double_slack * max_component(max(abs(box.lo), abs(box.hi))));
}

}  // namespace

template <int D>
StaticTree<D>::StaticTree(std::span<const Aabb<D>> boxes) {
  if (boxes.size() >= Node::item_bit - 1) fail("a tree holds fewer than 2^31 boxes");
  std::vector<BuildItem> items;
  items.reserve(boxes.size());
  for (std::uint32_t item = 0; item < boxes.size(); ++item) {
    poll_interrupt(item);
    if (is_empty(boxes[item])) continue;
    if (is_finite(boxes[item].size())) {
      items.push_back({{}, item});
      bounds_ = merged(bounds_, boxes[item]);
    } else {
      unbounded_.push_back(item);
    }
  }
  if (items.empty()) return;

  bounds_ = with_double_slack(bounds_);
  origin_ = median_center(boxes, items);
  const double reach = max_component(max(bounds_.hi - origin_, origin_ - bounds_.lo));
  unit_ = std::ldexp(4.0, std::ilogb(std::max(reach, 1e-60)));
  scale_ = 1 / unit_;
  for (BuildItem& item : items) {
    poll_interrupt(item.item);
    const Aabb<D> box = with_double_slack(boxes[item.item]);
    item.box = {{}, {}};
    for (int axis = 0; axis < D; ++axis) {
      const double lo = (box.lo[axis] - origin_[axis]) * scale_, hi = (box.hi[axis] - origin_[axis]) * scale_;
      // The constant keeps a side clear of a cast that runs along it, whose slope is taken as 2^-100.
      item.box.lo[axis] = static_cast<float>(lo - std::abs(lo) * static_tree_float_slack - 0x1p-90);
      item.box.hi[axis] = static_cast<float>(hi + std::abs(hi) * static_tree_float_slack + 0x1p-90);
    }
  }
  most_waiting_ = StaticTreeBuilder<D>(std::move(items), nodes_).build();
}

template StaticTree<2>::StaticTree(std::span<const Aabb<2>>);
template StaticTree<3>::StaticTree(std::span<const Aabb<3>>);

}  // namespace tamis
