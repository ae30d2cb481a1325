#include "scenes/reference.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace tamis::bench {
namespace {

bool may_meet(const Tag& a, const Tag& b) {
  if (a.env && b.env && a.env != b.env) return false;
  if (a.body && a.body == b.body) return false;
  if (a.is_static && b.is_static) return false;
  if (a.group < 0 && a.group == b.group) return false;
  return bits_match(a, b);
}

/// A box with the env as a fourth axis, which keeps thousands of envs in one place from costing n².
struct Extent {
  std::array<double, 4> lo, hi;

  bool overlaps(const Extent& other) const {
    for (int axis = 0; axis < 4; ++axis) {
      if (lo[axis] > other.hi[axis] || other.lo[axis] > hi[axis]) return false;
    }
    return true;
  }
  void cover(const Extent& other) {
    for (int axis = 0; axis < 4; ++axis) {
      lo[axis] = std::min(lo[axis], other.lo[axis]);
      hi[axis] = std::max(hi[axis], other.hi[axis]);
    }
  }
};

struct Item {
  Extent extent;
  std::uint32_t id;
};

/// Splits at the median. Node n's children are 2n and 2n + 1.
class PlainTree {
 public:
  explicit PlainTree(std::span<Item> items) : items_(items), nodes_(items.size() + 2) { build(1, items); }

  template <class Visit>
  void query(const Extent& extent, const Visit& visit) const {
    query(1, items_, extent, visit);
  }

 private:
  static constexpr std::size_t leaf_size = 8;

  void build(std::size_t node, std::span<Item> items) {
    Extent corners{items[0].extent.lo, items[0].extent.lo};
    nodes_[node] = items[0].extent;
    for (const Item& item : items) {
      nodes_[node].cover(item.extent);
      corners.cover({item.extent.lo, item.extent.lo});
    }
    if (items.size() <= leaf_size) return;
    int widest = 0;
    for (int axis = 1; axis < 4; ++axis) {
      if (corners.hi[axis] - corners.lo[axis] > corners.hi[widest] - corners.lo[widest]) widest = axis;
    }
    const std::size_t half = items.size() / 2;
    std::nth_element(items.data(), items.data() + half, items.data() + items.size(),
                     [widest](const Item& a, const Item& b) { return a.extent.lo[widest] < b.extent.lo[widest]; });
    build(2 * node, items.first(half));
    build(2 * node + 1, items.subspan(half));
  }

  template <class Visit>
  void query(std::size_t node, std::span<const Item> items, const Extent& extent, const Visit& visit) const {
    if (!nodes_[node].overlaps(extent)) return;
    if (items.size() > leaf_size) {
      query(2 * node, items.first(items.size() / 2), extent, visit);
      query(2 * node + 1, items.subspan(items.size() / 2), extent, visit);
      return;
    }
    for (const Item& item : items) {
      if (item.extent.overlaps(extent)) visit(item.id);
    }
  }

  std::span<const Item> items_;
  std::vector<Extent> nodes_;
};

}  // namespace

void for_each_reference_pair(std::span<const Aabb3> boxes, std::span<const Tag> tags,
                             FunctionRef<void(std::uint32_t, std::uint32_t)> visit) {
  std::vector<Item> items;
  items.reserve(boxes.size());
  for (std::uint32_t id = 0; id < boxes.size(); ++id) {
    const auto& [lo, hi] = boxes[id];
    const double first_env = 1e3 * tags[id].env.value_or(0), last_env = 1e3 * tags[id].env.value_or(UINT32_MAX);
    items.push_back({{{lo.x, lo.y, lo.z, first_env}, {hi.x, hi.y, hi.z, last_env}}, id});
  }
  const PlainTree tree(items);
  for (const Item& item : items) {
    tree.query(item.extent, [&](std::uint32_t other) {
      if (item.id < other && may_meet(tags[item.id], tags[other])) visit(item.id, other);
    });
  }
}

Answer reference_answer(const BoxScene& scene) {
  Answer answer;
  for_each_reference_pair(scene.boxes(), scene.tags(),
                          [&](std::uint32_t a, std::uint32_t b) { answer.add_pair(a, b); });
  return answer;
}

}  // namespace tamis::bench
