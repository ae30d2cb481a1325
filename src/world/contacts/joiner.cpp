#include "world/contacts/joiner.hpp"

#include <utility>

namespace tamis {

template <int D>
NarrowPhaseCounts Joiner<D>::run(std::size_t pairs, const Executor& executor, Test test,
                                 const NarrowPhaseOutput<D>& output) {
  done_.clear();
  done_.resize((pairs + pairs_per_range - 1) / pairs_per_range);
  placed_ = 0;
  counts_ = {};
  executor.parallel_for(pairs, pairs_per_range, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    Owned range = take_spare();
    range->counts = test(begin, end, {range->table, range->events, range->hints});
    std::unique_lock lock(mutex_);
    done_[begin / pairs_per_range] = std::move(range);
    for (range = place_next(output, false); range; range = place_next(output, false)) {
      lock.unlock();
      output.table.put(range->table, range->start);
      lock.lock();
      spares_.push_back(std::move(range));
    }
  });

  // The table could not grow while threads wrote to it.
  std::vector<Owned> rest;
  while (placed_ < done_.size()) rest.push_back(place_next(output, true));
  executor.parallel_for(rest.size(), 1, [&](std::size_t i, std::size_t /*end*/, unsigned /*worker*/) {
    output.table.put(rest[i]->table, rest[i]->start);
  });
  return counts_;
}

template <int D>
auto Joiner<D>::take_spare() -> Owned {
  const std::lock_guard lock(mutex_);
  if (spares_.empty()) return std::make_unique<Range>();
  Owned range = std::move(spares_.back());
  spares_.pop_back();
  range->table.clear();
  range->events.clear();
  range->hints.clear();
  return range;
}

template <int D>
auto Joiner<D>::place_next(const NarrowPhaseOutput<D>& output, bool may_grow) -> Owned {
  if (placed_ == done_.size() || !done_[placed_]) return {};
  if (!may_grow && !output.table.has_room_for(done_[placed_]->table)) return {};
  Owned range = std::move(done_[placed_++]);
  range->start = output.table.extend_for(range->table);
  output.hints.append(range->hints);
  output.events.append(range->events);
  counts_ = {counts_.tested + range->counts.tested, counts_.made + range->counts.made,
             counts_.recycled + range->counts.recycled};
  return range;
}

template class Joiner<2>;
template class Joiner<3>;

}  // namespace tamis
