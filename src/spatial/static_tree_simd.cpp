// The static tree's walks that test a node's eight boxes at once.

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <utility>

#include "spatial/static_tree.hpp"
#include "spatial/static_walks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/static_tree_simd.cpp"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "spatial/float_cast-inl.hpp"
#include "spatial/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::HWY_NAMESPACE {
namespace {

using Floats = hn::CappedTag<float, 8>;

constexpr std::uint32_t width = 8;
constexpr std::uint32_t item_bit = StaticNode<3>::item_bit;

/// Slots that a walk has yet to visit, the next one last. Pushes may write up to `width` entries past the end.
struct Waiting {
  std::uint32_t* children;
  float* keys;
  std::uint32_t size;
};

template <std::size_t Capacity>
struct WaitingRoom {
  std::array<std::uint32_t, Capacity> children;
  std::array<float, Capacity> keys;

  Waiting with_root(std::size_t offset, float key) {
    children[offset] = 0;
    keys[offset] = key;
    return {&children[offset], &keys[offset], 1};
  }
};
using RoomForOne = WaitingRoom<StaticTree<3>::max_waiting + width>;

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

using spatial::HWY_NAMESPACE::mask_bits;
using Words = hn::RebindToUnsigned<Floats>;

/// For each mask of lanes, the lanes that are set. Highway's own Compress copies its table on each call under GCC 12.
constexpr auto set_lanes = [] {
  std::array<std::array<std::uint8_t, width>, 256> table{};
  for (std::uint32_t mask = 0; mask < table.size(); ++mask) {
    std::uint32_t count = 0;
    for (std::uint8_t lane = 0; lane < width; ++lane) {
      if ((mask >> lane & 1) != 0) table[mask][count++] = lane;
    }
  }
  return table;
}();

HWY_INLINE hn::Vec<Words> lanes_of(std::uint32_t bits) {
  return hn::PromoteTo(Words(), hn::LoadU(hn::Rebind<std::uint8_t, Words>(), set_lanes[bits].data()));
}

template <class V>
HWY_INLINE V pick(V values, hn::Vec<Words> lanes) {
  return hn::TableLookupLanes(values, hn::IndicesFromVec(hn::DFromV<V>(), lanes));
}

HWY_INLINE void push_lanes(Waiting& waiting, hn::Vec<Words> children, hn::Vec<Floats> keys, hn::Vec<Words> lanes,
                           std::uint32_t bits) {
  hn::StoreU(pick(children, lanes), Words(), waiting.children + waiting.size);
  hn::StoreU(pick(keys, lanes), Floats(), waiting.keys + waiting.size);
  waiting.size += static_cast<std::uint32_t>(hwy::PopCount(bits));
}

template <int D>
HWY_INLINE void push_met(const StaticNode<D>& node, const FloatCast<D>& cast, Waiting& waiting) {
  const Words words;
  hn::Vec<Floats> enter, leave;
  slab_times(node, cast, 0, enter, leave);
  const auto shifts = hn::ShiftLeft<2>(hn::Iota(words, 0));
  const auto order = hn::And(hn::Set(words, node.far_to_near[cast.signs]) >> shifts, hn::Set(words, 7));
  const std::uint32_t met =
      mask_bits(Floats(), hn::MaskFromVec(pick(hn::VecFromMask(Floats(), hn::Le(enter, leave)), order)));
  push_lanes(waiting, hn::Load(words, node.children.data()), enter, pick(order, lanes_of(met)), met);
}

HWY_INLINE void drop_beyond(float limit, Waiting& waiting) {
  const std::uint32_t size = std::exchange(waiting.size, 0);
  for (std::uint32_t first = 0; first < size; first += width) {
    const auto keys = hn::LoadU(Floats(), waiting.keys + first);
    const std::uint32_t kept = mask_bits(
        Floats(), hn::And(hn::Le(keys, hn::Set(Floats(), limit)), hn::FirstN(Floats(), std::min(width, size - first))));
    push_lanes(waiting, hn::LoadU(Words(), waiting.children + first), keys, lanes_of(kept), kept);
  }
}

#else

HWY_INLINE void push_if(bool wanted, std::uint32_t child, float key, Waiting& waiting) {
  waiting.children[waiting.size] = child;
  waiting.keys[waiting.size] = key;
  waiting.size += static_cast<std::uint32_t>(wanted);
}

template <int D>
HWY_INLINE void push_met(const StaticNode<D>& node, const FloatCast<D>& cast, Waiting& waiting) {
  const Floats d;
  alignas(32) std::array<float, width> enters, leaves;
  for (std::size_t first = 0; first < width; first += hn::Lanes(d)) {
    hn::Vec<Floats> enter, leave;
    slab_times(node, cast, first, enter, leave);
    hn::Store(enter, d, &enters[first]);
    hn::Store(leave, d, &leaves[first]);
  }
  for (std::uint32_t rank = 0; rank < width; ++rank) {
    const std::uint32_t slot = node.far_to_near[cast.signs] >> 4 * rank & 7;
    push_if(enters[slot] <= leaves[slot], node.children[slot], enters[slot], waiting);
  }
}

HWY_INLINE void drop_beyond(float limit, Waiting& waiting) {
  const std::uint32_t size = std::exchange(waiting.size, 0);
  for (std::uint32_t i = 0; i < size; ++i) {
    push_if(waiting.keys[i] <= limit, waiting.children[i], waiting.keys[i], waiting);
  }
}

#endif

template <int D>
void cast_one(const StaticTree<D>& tree, const BoxCast<D>& box_cast, typename StaticTree<D>::Visitor visit) {
  FloatCast<D> cast;
  cast.aim(TreeFrame<D>(tree), box_cast);
  const StaticNode<D>* nodes = tree.nodes().data();
  RoomForOne room;
  Waiting waiting = room.with_root(0, 0);
  while (waiting.size > 0) {
    const std::uint32_t child = waiting.children[--waiting.size];
    if ((child & item_bit) == 0) {
      push_met(nodes[child], cast, waiting);
    } else {
      cast.set_limit(visit(child & ~item_bit));
      drop_beyond(cast.limit, waiting);
    }
  }
}

/// Casts that take turns. Each is in the list of those at a node, in the list of those at an item, or finished.
template <int D>
class CastTeam {
 public:
  static constexpr std::size_t room_size = 4608;

  explicit CastTeam(const StaticTree<D>& tree)
      : tree_(tree), frame_(tree), stride_((tree.most_waiting() + width + 1) | 1) {}

  std::size_t capacity() const { return std::min(most, room_size / stride_); }

  void run(std::span<const BoxCast<D>> casts, std::uint32_t first, std::uint32_t end,
           FunctionRef<void(std::span<const CastVisit>)> visit) {
    Counts counts;
    for (std::uint32_t cast = first; cast < end; ++cast) {
      // The entry below each list is read, though never used, once the list is empty.
      const std::size_t offset = (cast - first) * stride_;
      room_.children[offset] = 0;
      waiting_[cast] = room_.with_root(offset + 1, 0);
      waiting_[cast].size = 0;
      casts_[cast].aim(frame_, casts[cast]);
      at_node_[counts.at_node++] = {cast, 0};
    }
    const StaticNode<D>* nodes = tree_.nodes().data();
    while (counts.at_node + counts.at_item > 0) {
      // Two short loops overlap more casts than one long one.
      for (const auto [cast, node] : std::span(at_node_).first(counts.at_node)) {
        Waiting waiting = waiting_[cast];
        push_met(nodes[node], casts_[cast], waiting);
        waiting_[cast].size = waiting.size;
      }
      for (std::uint32_t i = 0, count = std::exchange(counts.at_node, 0); i < count; ++i) {
        move_on(at_node_[i].cast, nodes, counts);
      }
      if (counts.at_item < counts.at_node || counts.at_item == 0) continue;
      visit({at_item_.data(), counts.at_item});
      for (const CastVisit& visited : std::span(at_item_).first(counts.at_item)) {
        Waiting waiting = waiting_[visited.cast];
        casts_[visited.cast].set_limit(casts[visited.cast].max_t);
        drop_beyond(casts_[visited.cast].limit, waiting);
        waiting_[visited.cast].size = waiting.size;
      }
      for (std::uint32_t i = 0, count = std::exchange(counts.at_item, 0); i < count; ++i) {
        move_on(at_item_[i].cast, nodes, counts);
      }
    }
  }

 private:
  static constexpr std::size_t most = StaticTree<D>::batch_size;
  struct Counts {
    std::uint32_t at_node = 0, at_item = 0;
  };

  /// Takes the cast's next slot and joins the list for its kind, without a branch.
  HWY_INLINE void move_on(std::uint32_t cast, const StaticNode<D>* nodes, Counts& counts) {
    Waiting& waiting = waiting_[cast];
    const std::uint32_t child = (waiting.children - 1)[waiting.size];
    const auto alive = static_cast<std::uint32_t>(waiting.size > 0);
    const std::uint32_t is_item = child >> 31;
    waiting.size -= alive;
    at_node_[counts.at_node] = at_item_[counts.at_item] = {cast, child & ~item_bit};
    counts.at_node += alive - is_item;
    counts.at_item += is_item;
    const auto* next = reinterpret_cast<const char*>(nodes + (child & (is_item - 1)));
    for (std::size_t line = 0; line < sizeof(StaticNode<D>); line += 64) hwy::Prefetch(next + line);
  }

  const StaticTree<D>& tree_;
  TreeFrame<D> frame_;
  std::size_t stride_;  // odd, to spread the lists over the cache's sets
  std::array<FloatCast<D>, most> casts_;
  std::array<Waiting, most> waiting_;
  std::array<CastVisit, most + 1> at_node_, at_item_;
  WaitingRoom<room_size> room_;
};

template <int D>
void cast_many(const StaticTree<D>& tree, std::span<const BoxCast<D>> casts,
               FunctionRef<void(std::span<const CastVisit>)> visit) {
  CastTeam<D> team(tree);
  for (std::size_t first = 0; first < casts.size(); first += team.capacity()) {
    const std::size_t end = std::min(casts.size(), first + team.capacity());
    team.run(casts, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end), visit);
  }
}

/// Lower bounds on the signed distances from the box with these sides to the node's boxes.
template <int D>
HWY_INLINE void box_distances(const StaticNode<D>& node, const std::array<float, D>& lo, const std::array<float, D>& hi,
                              float* distances) {
  const Floats d;
  for (std::size_t first = 0; first < width; first += hn::Lanes(d)) {
    auto widest = hn::Set(d, -0x1p120F), squared = hn::Zero(d);
    for (int axis = 0; axis < D; ++axis) {
      const auto gap = hn::Max(hn::Sub(hn::Load(d, &node.rows[2 * axis][first]), hn::Set(d, hi[axis])),
                               hn::Sub(hn::Set(d, lo[axis]), hn::Load(d, &node.rows[2 * axis + 1][first])));
      const auto apart = hn::Max(gap, hn::Zero(d));
      widest = hn::Max(widest, gap);
      squared = hn::MulAdd(apart, apart, squared);
    }
    // Squares near the least float round coarsely, so the widest gap serves there too.
    hn::Store(hn::IfThenElse(hn::Gt(widest, hn::Set(d, 0x1p-50F)), hn::Sqrt(squared), widest), d, distances + first);
  }
}

template <int D>
void find_within(const StaticTree<D>& tree, const Aabb<D>& box, double limit, typename StaticTree<D>::Visitor visit) {
  const auto rounded_up = [](double value) {
    const double bounded = std::clamp(value, -0x1p60, 0x1p120);
    return static_cast<float>(bounded + std::abs(bounded) * static_tree_float_slack);
  };
  const auto raised_side = [&](double side, double origin) {
    return rounded_up((side + std::min(std::abs(side), 1e300) * static_tree_double_slack - origin) * tree.scale());
  };
  std::array<float, D> lo, hi;
  for (int axis = 0; axis < D; ++axis) {
    lo[axis] = -raised_side(-box.lo[axis], -tree.origin()[axis]);
    hi[axis] = raised_side(box.hi[axis], tree.origin()[axis]);
  }
  float float_limit = rounded_up(limit * tree.scale());
  RoomForOne room;
  Waiting waiting = room.with_root(0, float_limit);
  while (waiting.size > 0) {
    const std::uint32_t child = waiting.children[--waiting.size];
    if (waiting.keys[waiting.size] > float_limit) continue;
    if ((child & item_bit) != 0) {
      limit = visit(child & ~item_bit);
      if (limit == StaticTree<D>::stop) return;
      float_limit = rounded_up(limit * tree.scale());
      continue;
    }
    const StaticNode<D>& node = tree.nodes()[child];
    alignas(32) std::array<float, width> distances;
    box_distances<D>(node, lo, hi, distances.data());
    std::uint32_t near_slots = 0;
    for (std::uint32_t slot = 0; slot < width; ++slot) {
      near_slots |= static_cast<std::uint32_t>(distances[slot] <= float_limit) << slot;
    }
    for (const std::uint32_t bottom = waiting.size; near_slots != 0; near_slots &= near_slots - 1) {
      const int slot = std::countr_zero(near_slots);
      std::uint32_t place = waiting.size++;
      for (; place > bottom && waiting.keys[place - 1] < distances[slot]; --place) {
        waiting.keys[place] = waiting.keys[place - 1];
        waiting.children[place] = waiting.children[place - 1];
      }
      waiting.keys[place] = distances[slot];
      waiting.children[place] = node.children[slot];
    }
  }
}

}  // namespace

StaticWalks static_walks() {
  return {{&cast_one<2>, &cast_many<2>, &find_within<2>}, {&cast_one<3>, &cast_many<3>, &find_within<3>}};
}

}  // namespace tamis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis {
namespace {

HWY_EXPORT(static_walks);

template <int D>
StaticWalksIn<D> walks_for_this_cpu() {
  return std::get<StaticWalksIn<D>>(HWY_DYNAMIC_DISPATCH(static_walks)());
}

/// Returns the limit that the unbounded items leave.
template <int D>
double offer_unbounded(const StaticTree<D>& tree, double limit, typename StaticTree<D>::Visitor visit) {
  for (const std::uint32_t item : tree.unbounded()) {
    if (limit != StaticTree<D>::stop) limit = visit(item);
  }
  return limit;
}

}  // namespace

template <int D>
void StaticTree<D>::cast(const BoxCast<D>& cast, Visitor visit) const {
  const double max_t = offer_unbounded(*this, cast.max_t, visit);
  if (!nodes_.empty()) walks_for_this_cpu<D>().cast(*this, {cast.start, cast.direction, max_t}, visit);
}

template <int D>
void StaticTree<D>::cast_batch(std::span<const BoxCast<D>> casts,
                               FunctionRef<void(std::span<const CastVisit>)> visit) const {
  assert(casts.size() <= batch_size);
  for (const std::uint32_t item : unbounded_) {
    std::array<CastVisit, batch_size> visits;
    std::size_t count = 0;
    for (std::uint32_t cast = 0; cast < casts.size(); ++cast) {
      if (casts[cast].max_t != stop) visits[count++] = {cast, item};
    }
    visit({visits.data(), count});
  }
  if (!nodes_.empty()) walks_for_this_cpu<D>().cast_batch(*this, casts, visit);
}

template <int D>
void StaticTree<D>::within(const Aabb<D>& box, double limit, Visitor visit) const {
  if (is_empty(box)) return;
  limit = offer_unbounded(*this, limit, visit);
  if (!nodes_.empty() && limit != stop) walks_for_this_cpu<D>().within(*this, box, limit, visit);
}

template class StaticTree<2>;
template class StaticTree<3>;

}  // namespace tamis
#endif
