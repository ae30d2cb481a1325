#pragma once

#include <cstdint>
#include <vector>

#include "pairs/forest.hpp"
#include "spatial/walk.hpp"
#include "tamis/pairs/pair_finder.hpp"

namespace tamis::pairs {

/// Lists a forest's pairs. It holds nothing but working memory.
class PairSearch {
 public:
  /// Sets `pairs` to those that overlap and are not ignored both ways, in ascending order. The forest must be updated.
  void run(const Forest& forest, spatial::Boxes boxes, const Executor& executor, std::size_t max_pairs,
           std::vector<Pair>& pairs);

 private:
  struct alignas(64) Worker {
    std::vector<std::uint32_t> lists;
    std::vector<std::uint64_t> found;
  };

  /// Returns how many of the tasks are for buckets; those for the circles follow.
  std::size_t plan_tasks(const Forest& forest);
  void merge_into(std::vector<Pair>& pairs, const Executor& executor);

  std::vector<spatial::WalkTask> tasks_;
  std::vector<Worker> workers_;
  std::vector<std::uint64_t> merged_;
};

}  // namespace tamis::pairs
