// The walk goes breadth-first over flat lists of entry pairs. Its one step tests an entry against the eight children
// of the other and appends the survivors, with no branch on the result.

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/sort.hpp"
#include "spatial/walk.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/walk_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "spatial/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::spatial::HWY_NAMESPACE {
namespace {

/// Pairs taken by one step. Each may leave eight, and the last store may run eight past them.
constexpr std::size_t block = 256;
constexpr std::size_t list_size = block * fan_out + 2 * fan_out;

/// For each set of lanes, their numbers in ascending order. Highway's CompressStore copies its own table on each call.
struct LaneLists {
  alignas(32) std::uint32_t of[256][fan_out]{};

  constexpr LaneLists() {
    for (unsigned bits = 0; bits < 256; ++bits) {
      unsigned count = 0;
      for (unsigned rest = bits; rest != 0; rest &= rest - 1) of[bits][count++] = std::countr_zero(rest);
    }
  }
};
constexpr LaneLists lane_lists;

/// One bit for each child of `node` whose tag rejects that in lane `own` of `other`.
HWY_INLINE unsigned rejecting_lanes(const TagNode& node, const TagNode& other, unsigned own, TagTests tests,
                                    BitTest bit_test) {
  using enum TagNode::Row;
  const RowTag<std::int32_t> row;
  const auto zero = hn::Zero(row);
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < fan_out; lane += hn::Lanes(row)) {
    const auto theirs = [&](int which) HWY_ATTR { return hn::Load(row, node.rows[which] + lane); };
    const auto mine = [&](int which) HWY_ATTR { return hn::Set(row, other.rows[which][own]); };
    auto reject = hn::FirstN(row, 0);
    if (tests.low_bits) {
      auto i_see = hn::And(mine(wants_low), theirs(offers_low));
      auto they_see = hn::And(theirs(wants_low), mine(offers_low));
      if (tests.high_bits) {
        i_see = hn::Or(i_see, hn::And(mine(wants_high), theirs(offers_high)));
        they_see = hn::Or(they_see, hn::And(theirs(wants_high), mine(offers_high)));
      }
      const auto blind = hn::Eq(hn::Or(i_see, they_see), zero);
      reject = bit_test == BitTest::both     ? hn::Or(hn::Eq(i_see, zero), hn::Eq(they_see, zero))
               : bit_test == BitTest::either ? blind
                                             : hn::Not(blind);
    }
    for (int key = apart_0; tests.apart && key <= apart_1; ++key) {
      reject = hn::Or(reject, hn::AndNot(hn::Eq(theirs(key), zero), hn::Eq(theirs(key), mine(key))));
    }
    for (int first = zone_0_first; tests.zones && first <= zone_1_first; first += 2) {
      reject = hn::Or(reject, hn::Or(hn::Gt(theirs(first), mine(first + 1)), hn::Lt(theirs(first + 1), mine(first))));
    }
    bits |= mask_bits(row, reject) << lane;
  }
  return bits;
}

/// One bit for each of 64 bytes.
HWY_INLINE std::uint64_t nonzero_bytes(const std::uint8_t* bytes) {
  const hn::CappedTag<std::uint8_t, 32> part;
  std::uint64_t bits = 0;
  for (std::size_t first = 0; first < 64; first += hn::Lanes(part)) {
    std::array<std::uint8_t, 8> mask{};
    hn::StoreMaskBits(part, hn::Ne(hn::LoadU(part, bytes + first), hn::Zero(part)), mask.data());
    bits |= std::bit_cast<std::uint64_t>(mask) << first;
  }
  return bits;
}

/// One side of a list of pairs: entries of one level of a tree.
struct Side {
  const PackedTree* tree;
  std::uint32_t level;
  const std::uint32_t* entries;

  float typical_extent() const { return tree->levels[level].typical_extent; }
};

template <int D, class T>
class Walker {
 public:
  Walker(const WalkTask& task, Boxes boxes, PairSink sink) : task_(task), boxes_(boxes), sink_(sink) {}

  void start(std::uint32_t* scratch) {
    const bool within = task_.a == task_.b;
    std::uint32_t* own = scratch;
    std::uint32_t* other = scratch + list_size;
    for (std::uint32_t first = task_.begin; first < task_.end; first += block) {
      const std::size_t count = std::min<std::size_t>(block, task_.end - first);
      for (std::uint32_t i = 0; i < count; ++i) {
        own[i] = first + i;
        other[i] = within ? (first + i) / fan_out : 0;
      }
      const Side parents_or_root{task_.b, within ? task_.level + 1 : task_.b->top(), other};
      open({task_.a, task_.level, own}, parents_or_root, count, within, scratch + 2 * list_size);
    }
  }

 private:
  /// Goes on from pairs that overlap.
  void descend(Side a, Side b, std::size_t count, std::uint32_t* scratch) {
    if (a.level == 0 && b.level == 0) return report(a, b, count);
    // Opening the larger side first turns a few boxes among many into one query each.
    if (b.level == 0 || (a.level > 0 && a.typical_extent() > b.typical_extent())) std::swap(a, b);
    for (std::size_t first = 0; first < count; first += block) {
      open({a.tree, a.level, a.entries + first}, {b.tree, b.level, b.entries + first}, std::min(block, count - first),
           false, scratch);
    }
  }

  void open(Side kept, Side opened, std::size_t count, bool siblings, std::uint32_t* scratch) {
    if (stopped_) return;
    std::uint32_t* children = scratch + list_size;
    const auto step = task_.tests.any() ? (siblings ? &Walker::step<true, true> : &Walker::step<true, false>)
                                        : (siblings ? &Walker::step<false, true> : &Walker::step<false, false>);
    const std::size_t found = (this->*step)(kept, opened, count, scratch, children);
    if (found == 0) return;
    descend({opened.tree, opened.level - 1, children}, {kept.tree, kept.level, scratch}, found,
            scratch + 2 * list_size);
  }

  /// With `Siblings`, `opened` has the parents of `kept`, and only later siblings count.
  template <bool Tagged, bool Siblings>
  std::size_t step(Side kept, Side opened, std::size_t count, std::uint32_t* HWY_RESTRICT kept_out,
                   std::uint32_t* HWY_RESTRICT children_out) const {
    const RowTag<std::uint32_t> row;
    const T* kept_nodes = kept.tree->nodes<T>(kept.level);
    const T* child_nodes = opened.tree->nodes<T>(opened.level - 1);
    const TagNode* kept_tags = kept.tree->tag_nodes(kept.level);
    const TagNode* child_tags = opened.tree->tag_nodes(opened.level - 1);
    const TagTests tests = task_.tests;
    const BitTest bit_test = task_.bit_test;
    // Testing comes before appending: loads would otherwise wait on stores whose address follows from the last test.
    std::array<std::uint8_t, block> results{};
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t entry = kept.entries[i];
      const std::uint32_t parent = opened.entries[i];
      unsigned hits = overlapping_lanes<D>(child_nodes + std::size_t{parent} * 2 * D * fan_out,
                                           kept_nodes + entry_offset<D>(entry), fan_out);
      if constexpr (Siblings) hits &= 0xfeU << entry % fan_out;
      if constexpr (Tagged) {
        hits &= ~rejecting_lanes(child_tags[parent], kept_tags[entry / fan_out], entry % fan_out, tests, bit_test);
      }
      results[i] = static_cast<std::uint8_t>(hits);
    }
    std::size_t found = 0;
    for (std::size_t first = 0; first < count; first += 64) {
      for (std::uint64_t left = nonzero_bytes(&results[first]); left != 0; left &= left - 1) {
        const std::size_t i = first + std::countr_zero(left);
        const auto first_child = hn::Set(row, opened.entries[i] * fan_out);
        const auto entry = hn::Set(row, kept.entries[i]);
        const unsigned hits = results[i];
        for (std::size_t lane = 0; lane < fan_out; lane += hn::Lanes(row)) {
          hn::StoreU(hn::Add(hn::Load(row, lane_lists.of[hits] + lane), first_child), row, children_out + found + lane);
          hn::StoreU(entry, row, kept_out + found + lane);
        }
        found += hwy::PopCount(hits);
      }
    }
    return found;
  }

  void report(Side a, Side b, std::size_t count) {
    const T* a_nodes = a.tree->nodes<T>(0);
    const T* b_nodes = b.tree->nodes<T>(0);
    const std::uint32_t* a_ids = a.tree->ids.data();
    const std::uint32_t* b_ids = b.tree->ids.data();
    std::array<std::uint64_t, block> pairs;
    for (std::size_t first = 0; first < count; first += block) {
      std::size_t found = 0;
      for (std::size_t i = first; i < std::min(first + block, count); ++i) {
        const std::uint32_t a_id = a_ids[a.entries[i]];
        const std::uint32_t b_id = b_ids[b.entries[i]];
        if (may_be_rounded(a_nodes + entry_offset<D>(a.entries[i]), b_nodes + entry_offset<D>(b.entries[i])) &&
            !boxes_.overlap(a_id, b_id)) {
          continue;
        }
        pairs[found++] = std::min(pack(a_id, b_id), pack(b_id, a_id));
      }
      stopped_ |= !sink_({pairs.data(), found});
    }
  }

  /// Rounding can only make an overlap by making two sides equal.
  static HWY_INLINE bool may_be_rounded(const T* a, const T* b) {
    T least = std::min(b[D * fan_out] - a[0], a[D * fan_out] - b[0]);
    for (std::size_t low = fan_out; low < D * fan_out; low += fan_out) {
      least = std::min(least, std::min(b[D * fan_out + low] - a[low], a[D * fan_out + low] - b[low]));
    }
    return least <= 0;
  }

  const WalkTask& task_;
  Boxes boxes_;
  PairSink sink_;
  bool stopped_ = false;
};

template <int D, class T>
void walk_as(const WalkTask& task, Boxes boxes, std::uint32_t* scratch, PairSink sink) {
  Walker<D, T>(task, boxes, sink).start(scratch);
}

void walk_kernel(const WalkTask& task, Boxes boxes, std::vector<std::uint32_t>& scratch, PairSink sink) {
  const std::size_t lists = 2 * (task.a->levels.size() + task.b->levels.size());
  if (scratch.size() < lists * list_size) scratch.resize(lists * list_size);
  task.a->layout.pick(walk_as<2, float>, walk_as<2, double>, walk_as<3, float>, walk_as<3, double>)(
      task, boxes, scratch.data(), sink);
}

}  // namespace
}  // namespace tamis::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis::spatial {

HWY_EXPORT(walk_kernel);

void walk(const WalkTask& task, Boxes boxes, std::vector<std::uint32_t>& scratch, PairSink sink) {
  HWY_DYNAMIC_DISPATCH(walk_kernel)(task, boxes, scratch, sink);
}

}  // namespace tamis::spatial
#endif
