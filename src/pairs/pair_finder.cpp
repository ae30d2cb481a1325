#include "tamis/pairs/pair_finder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "pairs/forest.hpp"
#include "pairs/pair_search.hpp"
#include "tamis/core/pose.hpp"

namespace tamis {
namespace {

template <int D>
bool is_valid_box(const Aabb<D>& box) {
  return all_at_most(box.lo, box.hi) && all_at_most(box.lo, Vec<D>::all(max_coordinate)) &&
         all_at_most(Vec<D>::all(-max_coordinate), box.hi);
}

template <int D>
void refuse_box(const Aabb<D>& box, std::size_t id) {
  if (!is_valid_box(box)) refuse(PairFinder<D>::check(box), fmt::format("box {}", id));
}

template <int D>
std::vector<Pair> find_pairs_once(std::span<const Aabb<D>> boxes, std::span<const Filter> filters, const Scheme& scheme,
                                  const Executor& executor) {
  if (!filters.empty() && filters.size() != boxes.size()) {
    fail(fmt::format("there are {} boxes but {} filters", boxes.size(), filters.size()));
  }
  pairs::Forest forest(scheme);
  Traits traits{scheme.resolve({})};
  for (std::uint32_t id = 0; id < boxes.size(); ++id) {
    refuse_box(boxes[id], id);
    if (!filters.empty()) traits.filter = filters[id];
    if (const Problem problem = scheme.check(traits.filter)) refuse(problem, fmt::format("box {}", id));
    forest.set(id, traits);
  }
  forest.update(pairs::as_boxes(boxes), executor);
  std::vector<Pair> found;
  pairs::PairSearch().run(forest, pairs::as_boxes(boxes), executor, default_max_pairs, found);
  return found;
}

}  // namespace

template <int D>
struct PairFinder<D>::State {
  State(Scheme scheme, Executor threads) : forest(std::move(scheme)), executor(std::move(threads)) {}

  void require(std::uint32_t id) const {
    if (!forest.sieve().contains(id)) fail(fmt::format("no box has the id {}: it was removed, or never added", id));
  }
  void move(std::uint32_t id, const Aabb<D>& box) {
    if (boxes[id] == box) return;
    boxes[id] = box;
    forest.mark_moved(id);
  }

  pairs::Forest forest;
  Executor executor;
  std::size_t max_pairs = default_max_pairs;
  std::vector<Aabb<D>> boxes;
  std::vector<std::uint32_t> free_ids;
  Scratch<std::vector<Pair>> found;
  Scratch<pairs::PairSearch> search;
};

template <int D>
PairFinder<D>::PairFinder(Scheme scheme, Executor executor)
    : state_(std::in_place, std::move(scheme), std::move(executor)) {}

template <int D>
Problem PairFinder<D>::check(const Aabb<D>& box) {
  if (is_valid_box(box)) return {};
  for (int axis = 0; axis < D; ++axis) {
    if (std::isnan(box.lo[axis]) || std::isnan(box.hi[axis])) return fmt::format("{} is NaN", "xyz"[axis]);
    if (box.lo[axis] > box.hi[axis]) {
      return fmt::format("lo.{0} is {1}, above hi.{0}, which is {2}", "xyz"[axis], box.lo[axis], box.hi[axis]);
    }
  }
  return "it lies more than 1e30 from the origin";
}

template <int D>
std::uint32_t PairFinder<D>::add(const Aabb<D>& box, const Traits& traits) {
  State& state = *state_;
  const bool reused = !state.free_ids.empty();
  const std::uint32_t id = reused ? state.free_ids.back() : state.forest.sieve().size();
  refuse_box(box, id);
  state.forest.set(id, traits);
  if (reused) {
    state.free_ids.pop_back();
    state.boxes[id] = box;
  } else {
    state.boxes.push_back(box);
  }
  return id;
}

template <int D>
void PairFinder<D>::remove(std::uint32_t id) {
  state_->require(id);
  state_->forest.remove(id);
  state_->free_ids.push_back(id);
}

template <int D>
void PairFinder<D>::set_traits(std::uint32_t id, const Traits& traits) {
  state_->require(id);
  state_->forest.set(id, traits);
}

template <int D>
void PairFinder<D>::set_box(std::uint32_t id, const Aabb<D>& box) {
  set_boxes({&id, 1}, {&box, 1});
}

template <int D>
void PairFinder<D>::set_boxes(std::span<const Aabb<D>> boxes, std::uint32_t first) {
  State& state = *state_;
  if (first + boxes.size() > state.boxes.size()) {
    fail(fmt::format("{} boxes from id {} on were given, but the ids end at {}", boxes.size(), first,
                     state.boxes.size()));
  }
  constexpr std::size_t grain = 4096;
  state.executor.parallel_for(boxes.size(), grain, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (std::size_t i = begin; i < end; ++i) {
      if (!is_valid_box(boxes[i]) && sieve().contains(static_cast<std::uint32_t>(first + i))) {
        refuse_box(boxes[i], first + i);
      }
    }
  });

  // Where nearly all move, it is cheaper to refit every tree than to find out which have changed.
  constexpr std::size_t samples = 64;
  std::size_t moved = 0;
  for (std::size_t i = 0; boxes.size() * 2 > state.boxes.size() && i < samples; ++i) {
    const std::size_t at = i * boxes.size() / samples;
    moved += boxes[at] == state.boxes[first + at] ? 0 : 1;
  }
  if (moved * 2 <= samples) {
    for (std::uint32_t i = 0; i < boxes.size(); ++i) state.move(first + i, boxes[i]);
    return;
  }
  state.executor.parallel_for(boxes.size(), grain, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    std::copy(boxes.data() + begin, boxes.data() + end, state.boxes.data() + first + begin);
  });
  state.forest.mark_all_moved();
}

template <int D>
void PairFinder<D>::set_boxes(std::span<const std::uint32_t> ids, std::span<const Aabb<D>> boxes) {
  if (ids.size() != boxes.size()) fail(fmt::format("there are {} ids but {} boxes", ids.size(), boxes.size()));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    state_->require(ids[i]);
    refuse_box(boxes[i], ids[i]);
  }
  for (std::size_t i = 0; i < ids.size(); ++i) state_->move(ids[i], boxes[i]);
}

template <int D>
void PairFinder<D>::include(std::uint32_t a, std::uint32_t b, bool listed) {
  state_->forest.include(a, b, listed);
}

template <int D>
void PairFinder<D>::exclude(Party a, Party b, bool listed) {
  state_->forest.exclude(a, b, listed);
}

template <int D>
std::span<const Pair> PairFinder<D>::find() {
  State& state = *state_;
  const spatial::Boxes boxes = pairs::as_boxes<D>(state.boxes);
  state.forest.update(boxes, state.executor);
  state.search.run(state.forest, boxes, state.executor, state.max_pairs, state.found);
  return state.found;
}

template <int D>
const Aabb<D>& PairFinder<D>::box(std::uint32_t id) const {
  state_->require(id);
  return state_->boxes[id];
}

template <int D>
const Sieve& PairFinder<D>::sieve() const {
  return state_->forest.sieve();
}

template <int D>
void PairFinder<D>::set_executor(Executor executor) {
  state_->executor = std::move(executor);
}

template <int D>
void PairFinder<D>::set_max_pairs(std::size_t max_pairs) {
  state_->max_pairs = max_pairs;
}

template class PairFinder<2>;
template class PairFinder<3>;

std::vector<Pair> find_pairs(std::span<const Aabb2> boxes, std::span<const Filter> filters, const Scheme& scheme,
                             const Executor& executor) {
  return find_pairs_once(boxes, filters, scheme, executor);
}

std::vector<Pair> find_pairs(std::span<const Aabb3> boxes, std::span<const Filter> filters, const Scheme& scheme,
                             const Executor& executor) {
  return find_pairs_once(boxes, filters, scheme, executor);
}

}  // namespace tamis
