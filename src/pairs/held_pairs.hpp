#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/scratch.hpp"
#include "pairs/id_set.hpp"
#include "pairs/pair_search.hpp"

namespace tamis::pairs {

/// Pairs that are near each other, kept over several steps.
class HeldPairs {
 public:
  /// Takes packed pairs in ascending order, in place of those held so far.
  void hold(std::span<const std::uint64_t> pairs);
  /// Sets `pairs` to the held ones that overlap now and have no stray, together with `fresh`, in ascending order.
  void check(spatial::Boxes boxes, const IdSet& strays, std::span<const std::uint64_t> fresh, const Executor& executor,
             std::vector<Pair>& pairs);

 private:
  /// What one range of the held pairs gives, with the fresh pairs that fall into that range.
  struct Share {
    std::span<const std::uint64_t> kept, fresh;
    std::size_t destination = 0;
  };

  std::vector<std::uint64_t> packed_;
  Scratch<std::vector<std::uint64_t>> kept_;
  Scratch<std::vector<Share>> shares_;
};

}  // namespace tamis::pairs
