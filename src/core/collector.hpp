#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "tamis/core/executor.hpp"

namespace tamis {

/// Joins what threads find in the ranges of a loop, in the order of the ranges. It holds nothing but working memory.
template <class T>
class Collector {
 public:
  /// `find(begin, end, list)` appends to the list. `found` becomes all that was appended.
  template <class Find>
  void run(const Executor& executor, std::size_t count, std::size_t grain, std::vector<T>& found, const Find& find) {
    if (executor.threads() == 1 || count <= grain) {
      found.clear();
      for (std::size_t begin = 0; begin < count; begin += grain) find(begin, std::min(begin + grain, count), found);
      return;
    }
    shares_.resize((count + grain - 1) / grain);
    workers_.resize(executor.threads());
    for (Worker& worker : workers_) worker.found.clear();
    executor.parallel_for(count, grain, [&](std::size_t begin, std::size_t end, unsigned worker) {
      std::vector<T>& own = workers_[worker].found;
      const std::size_t before = own.size();
      find(begin, end, own);
      shares_[begin / grain] = {worker, before, own.size() - before};
    });

    std::size_t total = 0;
    for (Share& share : shares_) share.destination = std::exchange(total, total + share.size);
    found.resize(total);
    executor.parallel_for(shares_.size(), 8, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
      for (const Share& share : std::span(shares_).subspan(begin, end - begin)) {
        std::copy_n(workers_[share.worker].found.data() + share.first, share.size, found.data() + share.destination);
      }
    });
  }

 private:
  /// Where the finds of one range are.
  struct Share {
    unsigned worker;
    std::size_t first, size;  ///< among the worker's
    std::size_t destination = 0;
  };
  struct alignas(64) Worker {
    std::vector<T> found;
  };

  std::vector<Share> shares_;
  std::vector<Worker> workers_;
};

}  // namespace tamis
