#pragma once

#include <cstdint>
#include <vector>

#include "core/scratch.hpp"
#include "pairs/pair_search.hpp"
#include "tamis/world/contact.hpp"

namespace tamis {

template <int D>
struct WorldState;

/// Finds a world's contacts, and the events that lead to them from the last ones.
template <int D>
class ContactPass {
 public:
  /// If it throws, the three lists stay as they were.
  void run(const WorldState<D>& world);

  std::vector<Contact<D>> current;
  std::vector<Touch> began, ended;

 private:
  /// Where the contacts of one range of candidates are.
  struct Share {
    unsigned worker;
    std::size_t begin, end;  ///< among the worker's
    std::size_t destination = 0;
  };
  struct alignas(64) Worker {
    std::vector<Contact<D>> found;
  };
  struct Memory {
    pairs::PairSearch search;
    std::vector<Pair> candidates;
    std::vector<Share> shares;
    std::vector<Worker> workers;
    std::vector<Contact<D>> next;
  };

  void test_candidates(const WorldState<D>& world);
  void list_events();

  Scratch<Memory> memory_;
};

}  // namespace tamis
