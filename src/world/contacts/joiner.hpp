#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "world/contacts/narrow_phase.hpp"

namespace tamis {

/// Puts together, in order, what threads find for ranges of a step's pairs. A range is copied as soon as all before it
/// are done, while it is still in its thread's cache, and its memory then serves another range.
template <int D>
class Joiner {
 public:
  static constexpr std::size_t pairs_per_range = 512;

  /// Tests the pairs from `begin` to `end`, and appends what it finds.
  using Test = FunctionRef<NarrowPhaseCounts(std::size_t begin, std::size_t end, const NarrowPhaseOutput<D>&)>;

  /// Takes an empty output. It is quickest where the table has room for all.
  NarrowPhaseCounts run(std::size_t pairs, const Executor& executor, Test test, const NarrowPhaseOutput<D>& output);

 private:
  struct Range {
    ContactTable<D> table;
    Events events;
    Buffer<KeyedHint> hints;
    NarrowPhaseCounts counts;
    typename ContactTable<D>::Start start;  ///< in the output
  };
  using Owned = std::unique_ptr<Range>;

  Owned take_spare();
  /// Gives the next range its place in the output, if it is done and the table has room or may grow.
  Owned place_next(const NarrowPhaseOutput<D>& output, bool may_grow);

  std::mutex mutex_;  ///< for all below, and the sizes of the output
  std::vector<Owned> spares_;
  std::vector<Owned> done_;  ///< by range, until it has its place
  std::size_t placed_ = 0;
  NarrowPhaseCounts counts_;
};

}  // namespace tamis
