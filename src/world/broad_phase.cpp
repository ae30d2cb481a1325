#include "world/broad_phase.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>

#include "pairs/fat_box.hpp"

namespace tamis {
namespace {

/// The room to jiggle on every side of a fat box, as a share of the box's shortest side.
constexpr double slack_share = 0.04;
/// A box whose step is more than this share of its side would soon leave any affordable fat box, so it gets only that.
constexpr double fastest_share = 0.5;

/// A box without end, such as a halfspace's, gets no room.
template <int D>
double side_of(const Aabb<D>& box) {
  const double side = pairs::shortest_side(box);
  return std::isfinite(side) ? side : 0;
}

}  // namespace

template <int D>
void BroadPhase<D>::reserve(std::size_t colliders) {
  boxes_.reserve(colliders);
  fat_boxes_.reserve(colliders);
}

template <int D>
void BroadPhase<D>::place(std::uint32_t index, const Aabb<D>& box, bool is_static) {
  boxes_.grow(std::size_t{index} + 1);
  fat_boxes_.grow(std::size_t{index} + 1);
  boxes_.edit(index) = RoundedBox(box);
  fat_boxes_.edit(index) = is_static ? box : inflated(box, slack_share * side_of(box));
}

template <int D>
Aabb<D> BroadPhase<D>::next_fat_box(const Aabb<D>& box, const RoundedBox& before) {
  const auto widened = [](const RoundedBox& rounded) {
    Aabb<D> wide;
    for (int axis = 0; axis < D; ++axis) {
      wide.lo[axis] = rounded.low[axis];
      wide.hi[axis] = rounded.high[axis];
    }
    return wide;
  };
  const pairs::BoxStep<D> step(widened(RoundedBox(box)), widened(before));
  const double side = side_of(box), length = max_component(step.lengths());
  const bool has_usable_step = length > 0 && length <= fastest_share * side;
  if (!has_usable_step) return inflated(box, slack_share * side);
  // Lookups cost as the step over the room ahead, and spare pairs as that room over the side. Their sum is least here.
  const double ahead = 2.5 * std::sqrt(length * side);
  return step.fat_box(box, ahead / length, slack_share * side + 0.15 * ahead);
}

template <int D>
std::size_t BroadPhase<D>::search(const Executor& executor, std::size_t max_pairs,
                                  FunctionRef<Aabb<D>(std::uint32_t)> box_of) {
  const spatial::Boxes fat_boxes = spatial::as_boxes(fat_boxes_);
  std::size_t searched = fitted(executor).search_size();
  if (cache_.search(fat_boxes, executor, max_pairs)) return searched;

  for (std::uint32_t index = 0; index < sieve().size(); ++index) {
    if (sieve().contains(index)) fat_boxes_.edit(index) = box_of(index);
  }
  cache().mark_all_moved();
  searched = fitted(executor).search_size();
  if (!cache_.search(fat_boxes, executor, max_pairs)) pairs::fail_too_many_pairs(max_pairs);
  return searched;
}

template <int D>
void BroadPhase<D>::overlapping_pairs(const IdSet& colliders, const Executor& executor, Buffer<std::uint64_t>& pairs) {
  const auto keep = [this](std::span<const std::uint64_t> some, std::uint64_t* kept) {
    // The pairs ascend by their first collider. The second is anywhere in memory, so it is asked for ahead.
    constexpr std::size_t ahead = 16;
    std::array<const RoundedBox*, ahead> seconds{};
    const auto fetch = [&](std::size_t i) {
      const RoundedBox* box = seconds[i % ahead] = &boxes_[low_half(some[std::min(i, some.size() - 1)])];
      hwy::Prefetch(&box->low.front());
      hwy::Prefetch(&box->high.back());
    };
    for (std::size_t i = 0; i < std::min(ahead, some.size()); ++i) fetch(i);
    std::size_t count = 0;
    for (std::size_t i = 0; i < some.size(); ++i) {
      const std::uint64_t pair = some[i];
      const RoundedBox &a = boxes_[high_half(pair)], &b = *seconds[i % ahead];
      fetch(i + ahead);
      kept[count] = pair;
      count += gap(a, b) > 0 ? 0 : 1;
    }
    return count;
  };
  cache_.select(colliders, keep, executor, pairs);
}

template <int D>
void BroadPhase<D>::near_pairs(const IdSet& colliders, const Executor& executor, Buffer<std::uint64_t>& pairs) {
  const auto keep = [](std::span<const std::uint64_t> some, std::uint64_t* kept) {
    return pairs::keep_if(some, kept, [](std::uint64_t /*pair*/) { return true; });
  };
  cache_.select(colliders, keep, executor, pairs);
}

template class BroadPhase<2>;
template class BroadPhase<3>;

}  // namespace tamis
