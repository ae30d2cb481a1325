#pragma once

#include <cstdint>
#include <vector>

#include "core/collector.hpp"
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
  /// A contact that is only in the next list, or only in the current one.
  struct Change {
    const Touch* touch;
    bool is_new;
  };
  struct Memory {
    pairs::PairSearch search;
    std::vector<Pair> candidates;
    Collector<Contact<D>> contact_collector;
    std::vector<Contact<D>> next;
    Collector<Change> change_collector;
    std::vector<Change> changes;
  };

  void list_events(const Executor& executor);
  /// Compares a range of the next contacts with the current ones that sort into it.
  void append_changes(std::size_t begin, std::size_t end, std::vector<Change>& changes) const;

  Scratch<Memory> memory_;
};

}  // namespace tamis
