#pragma once

#include <algorithm>
#include <vector>

#include "tamis/core/executor.hpp"

namespace tamis::soft {

/// Has threads `produce(begin, end, buffer)` for ranges of `grain` items, and the calling thread `consume` the same, in
/// order. A few ranges are under way at a time, so the buffers stay small and in cache.
template <class Buffer, class Produce, class Consume>
void in_waves(const Executor& executor, std::size_t count, std::size_t grain, std::vector<Buffer>& buffers,
              const Produce& produce, const Consume& consume) {
  const std::size_t ranges = executor.threads() == 1 ? 1 : 16 * std::size_t{executor.threads()};
  buffers.resize(std::max(buffers.size(), std::min(ranges, (count + grain - 1) / grain)));
  for (std::size_t first = 0; first < count; first += ranges * grain) {
    const std::size_t size = std::min(ranges * grain, count - first);
    executor.parallel_for(size, grain, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
      produce(first + begin, first + end, buffers[begin / grain]);
    });
    for (std::size_t begin = 0; begin < size; begin += grain) {
      consume(first + begin, first + std::min(begin + grain, size), buffers[begin / grain]);
    }
  }
}

}  // namespace tamis::soft
