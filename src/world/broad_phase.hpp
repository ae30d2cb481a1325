#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/deferred.hpp"
#include "pairs/pair_cache.hpp"
#include "tamis/core/paged.hpp"

namespace tamis {

/// A world's bounding boxes and its pair cache. Each collider has a fat box of its own, which it keeps until it leaves
/// it. The trees hold the fat boxes, and are brought up to date when a query or a search first needs them.
template <int D>
class BroadPhase {
  struct RoundedBox;

 public:
  explicit BroadPhase(Scheme scheme) : cache_(std::move(scheme)) {}
  BroadPhase(const BroadPhase& other) : cache_(other.fitted()), boxes_(other.boxes_), fat_boxes_(other.fat_boxes_) {}

  void reserve(std::size_t colliders);
  /// Gives a new box, and forgets how the collider has been moving. Follow it with `cache().set` or `mark_moved`.
  void place(std::uint32_t index, const Aabb<D>& box, bool is_static);
  /// Gives colliders new boxes. Threads may each have one for different colliders, if none of those `is_shared`.
  class BoxWriter {
   public:
    explicit BoxWriter(BroadPhase& owner) : boxes_(owner.boxes_), fat_boxes_(owner.fat_boxes_) {}

    /// Returns whether the box has left its fat box, and so needs `cache().mark_moved`.
    bool move(std::uint32_t index, const Aabb<D>& box) {
      RoundedBox& rounded = boxes_.edit(index);
      const bool escapes = !contains(fat_boxes_[index], box);
      if (escapes) fat_boxes_.edit(index) = next_fat_box(box, rounded);
      rounded = RoundedBox(box);
      return escapes;
    }

   private:
    typename Paged<RoundedBox>::Cursor boxes_;
    typename Paged<Aabb<D>>::Cursor fat_boxes_;
  };
  /// False only where the collider's box is apart from this one.
  bool may_overlap(std::uint32_t index, const Aabb<D>& box) const { return !(gap(boxes_[index], RoundedBox(box)) > 0); }
  bool is_shared(std::uint32_t index) const { return boxes_.is_shared(index) || fat_boxes_.is_shared(index); }

  /// For edits.
  pairs::PairCache& cache() {
    fit_.reset();
    return cache_;
  }
  const Sieve& sieve() const { return cache_.forest().sieve(); }
  /// With its trees up to date. It is safe from many threads.
  const pairs::PairCache& fitted(const Executor& executor = {}) const {
    fit_.ensure([&] { cache_.fit(spatial::as_boxes(fat_boxes_), executor); });
    return cache_;
  }

  /// Brings the pairs up to date, and returns how many colliders it looked up. More than `max_pairs` are an error.
  /// `box_of` gives the true boxes, which have the last word on that.
  std::size_t search(const Executor& executor, std::size_t max_pairs, FunctionRef<Aabb<D>(std::uint32_t)> box_of);
  /// The packed pairs of the last search that have one of these colliders, and whose boxes overlap as floats.
  void overlapping_pairs(const IdSet& colliders, const Executor& executor, Buffer<std::uint64_t>& pairs);
  /// The same, whether the boxes overlap or only the fat ones did.
  void near_pairs(const IdSet& colliders, const Executor& executor, Buffer<std::uint64_t>& pairs);

 private:
  /// In the nearest floats. Rounding keeps order, so boxes that overlap still do.
  struct RoundedBox {
    std::array<float, D> low{}, high{};

    RoundedBox() = default;
    explicit RoundedBox(const Aabb<D>& box) {
      for (int axis = 0; axis < D; ++axis) {
        low[axis] = static_cast<float>(box.lo[axis]);
        high[axis] = static_cast<float>(box.hi[axis]);
      }
    }
  };

  /// Above zero where the two are apart.
  static float gap(const RoundedBox& a, const RoundedBox& b) {
    float most = std::max(a.low[0] - b.high[0], b.low[0] - a.high[0]);
    for (int axis = 1; axis < D; ++axis)
      most = std::max({most, a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]});
    return most;
  }
  static Aabb<D> next_fat_box(const Aabb<D>& box, const RoundedBox& before);

  mutable pairs::PairCache cache_;  ///< its trees change under `fit_`
  Deferred fit_;
  Paged<RoundedBox> boxes_;
  Paged<Aabb<D>> fat_boxes_;
};

}  // namespace tamis
