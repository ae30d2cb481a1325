#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "pairs/box_store.hpp"
#include "pairs/held_pairs.hpp"
#include "pairs/id_set.hpp"
#include "pairs/lookahead.hpp"
#include "pairs/pair_search.hpp"

namespace tamis::pairs {

/// Follows boxes from step to step, and spares most walks while they move smoothly.
///
/// The forest holds each box's *reach*. In a plain step that is the box. When a *hold* begins, each reach is stretched
/// along the box's last step, and the pairs of reaches are kept: the next steps only check those. A box that leaves
/// its reach, or is edited, *strays* to the forest's recent trees, which are walked in every step.
/// Reaches are floats, and hold the rounded boxes: where floats are too coarse, every step is plain.
template <int D>
class Tracker {
 public:
  explicit Tracker(Scheme scheme) : forest_(Sieve(std::move(scheme))) {}

  /// It takes a copy of the box, since adding may move the stored ones.
  void add(std::uint32_t id, Aabb<D> box, const Traits& traits);
  void set_traits(std::uint32_t id, const Traits& traits);
  void remove(std::uint32_t id);
  void move(std::uint32_t id, const Aabb<D>& box) { boxes_.move(id, box); }
  void move_range(std::uint32_t first, std::span<const Aabb<D>> boxes, const Executor& executor,
                  typename BoxStore<D>::Check check) {
    boxes_.move_range(first, boxes, executor, check);
  }
  void include(std::uint32_t a, std::uint32_t b, bool listed);
  void exclude(Party a, Party b, bool listed);

  void find(const Executor& executor, std::size_t max_pairs, std::vector<Pair>& pairs);

  const Aabb<D>& box(std::uint32_t id) const { return boxes_[id]; }
  const Sieve& sieve() const { return forest_.sieve(); }

 private:
  struct Hold {
    std::uint32_t steps = 0, age = 0;
    std::size_t escapes = 0;    ///< boxes outside their reach in the last step
    std::size_t surprises = 0;  ///< strays that were not edited
    /// What a new hold would cost and what strays have cost so far, in steps of one stray.
    std::size_t budget = 0, spent = 0;
  };
  struct Memory {
    PairSearch search;
    std::vector<std::vector<std::uint32_t>> escaped;  ///< by worker
  };

  Pace measure_pace() const;
  bool begin_hold(const Executor& executor, std::size_t max_pairs);
  /// Fills `memory_.escaped` with the moved boxes that have left their reach, and counts them.
  std::size_t list_escapes(const Executor& executor);
  /// Returns false where the hold must end: too many have left their reach, or floats have become too coarse.
  bool follow_moves(const Executor& executor);
  /// Returns false where there are too many pairs.
  bool check_held_pairs(const Executor& executor, std::size_t max_pairs, std::vector<Pair>& pairs);
  void end_hold();
  /// Makes each of these boxes its own reach.
  void reset_reaches(const IdSet& ids);
  void mark_moved(const IdSet& ids);

  Forest forest_;
  BoxStore<D> boxes_;
  RoundedBoxes<D> reaches_;
  /// The reaches should equal the boxes, but have not been copied: only a hold reads them.
  bool reaches_lag_ = false;
  IdSet loose_;  ///< in this hold, those whose reach may differ from their box
  IdSet strays_;
  HeldPairs held_;
  std::optional<Hold> hold_;
  Lookahead lookahead_;
  std::optional<std::size_t> last_count_;  ///< none before the first `find`
  Scratch<Memory> memory_;
};

}  // namespace tamis::pairs
