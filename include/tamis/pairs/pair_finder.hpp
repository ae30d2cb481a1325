#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "tamis/core/aabb.hpp"
#include "tamis/core/executor.hpp"
#include "tamis/core/owned.hpp"
#include "tamis/filter/sieve.hpp"

namespace tamis {

/// Two ids, with a < b.
struct Pair {
  std::uint32_t a, b;

  friend constexpr auto operator<=>(const Pair&, const Pair&) = default;
};

inline constexpr std::size_t default_max_pairs = 100'000'000;

/// Keeps boxes with filters from step to step, and lists the pairs that overlap and may meet.
///
///     PairFinder<3> finder(Dialect::box2d);
///     for (const Aabb3& box : boxes) finder.add(box, {.filter = Box2DFilter{.group_index = -1}});
///     finder.set_boxes(moved_boxes);
///     for (auto [a, b] : finder.find()) ...
template <int D>
class PairFinder {
 public:
  explicit PairFinder(Scheme scheme = {}, Executor executor = {});

  /// Finds a NaN, a low side above its high side, or a box wholly beyond `max_coordinate`. Infinite sides are fine.
  static Problem check(const Aabb<D>& box);

  /// Returns the box's id. Ids count up from 0, and that of a removed box is used again.
  std::uint32_t add(const Aabb<D>& box, const Traits& traits = {});
  void remove(std::uint32_t id);
  void set_traits(std::uint32_t id, const Traits& traits);
  void set_box(std::uint32_t id, const Aabb<D>& box);
  /// Moves the ids `first`, `first + 1` and so on. Entries for removed ids have no effect.
  void set_boxes(std::span<const Aabb<D>> boxes, std::uint32_t first = 0);
  void set_boxes(std::span<const std::uint32_t> ids, std::span<const Aabb<D>> boxes);

  void include(std::uint32_t a, std::uint32_t b, bool listed = true);
  void exclude(Party a, Party b, bool listed = true);

  /// The pairs whose boxes overlap or touch and that are not ignored both ways, in ascending order.
  /// The span holds until the next call.
  std::span<const Pair> find();

  const Aabb<D>& box(std::uint32_t id) const;
  const Sieve& sieve() const;
  void set_executor(Executor executor);
  /// `find` refuses to list more pairs than this, rather than run out of memory.
  void set_max_pairs(std::size_t max_pairs);

 private:
  struct State;
  Owned<State> state_;
};

/// The same answer in one call. `filters` has one entry a box, one for all, or none for the dialect's default.
std::vector<Pair> find_pairs(std::span<const Aabb2> boxes, std::span<const Filter> filters = {},
                             const Scheme& scheme = {}, const Executor& executor = {});
std::vector<Pair> find_pairs(std::span<const Aabb3> boxes, std::span<const Filter> filters = {},
                             const Scheme& scheme = {}, const Executor& executor = {});

}  // namespace tamis
