#pragma once

#include <cstdint>

#include "core/deferred.hpp"
#include "core/scratch.hpp"
#include "tamis/world/world.hpp"
#include "world/contacts/joiner.hpp"
#include "world/contacts/store.hpp"

namespace tamis {

/// Finds a world's contacts and the events that lead to them from the last ones, and gives them as flat arrays.
/// Arrays that the step did not need are made when they are first read, which is safe from many threads.
template <int D>
class ContactPass {
 public:
  using Table = ContactTable<D>;

  explicit ContactPass(bool with_manifolds) : has_manifolds_(with_manifolds) {}

  /// Works off the world's edits. If it throws, the results stay as they were.
  void run(WorldState<D>& world);

  std::span<const Contact<D>> contacts() const;
  ContactManifolds<D> manifolds() const;
  const Events& events() const { return *events_; }
  const WorldStats& stats() const { return stats_; }

  bool has_manifolds() const { return has_manifolds_; }
  /// Every contact, also those that a predicate dropped.
  Shared<Table> unfiltered() const;
  /// Takes the results of a snapshot, and manifolds that may be recycled. Every collider must count as edited.
  void restore(Shared<Table> results, Events events, Shared<Table> anchored, bool with_manifolds);

 private:
  struct Memory {
    PairRules<D> rules;
    Buffer<KeyedHint> hints, next_hints;
    Shared<Table> spare_table;
    Shared<Events> spare_events;
    Joiner<D> joiner;
    bool in_predicate = false;
  };
  struct Views {
    Deferred merging, listing, numbering;
    mutable Shared<Table> merged;
    mutable bool is_one_step_old = false;  ///< `merged`, while `merging` is still to be done
    mutable Buffer<Contact<D>> contacts;
    mutable Buffer<std::uint32_t> same_places;
  };

  /// Brings `store_` up to date, and leaves its events in `memory_.spare_events`.
  WorldStats step(WorldState<D>& world);
  NarrowPhaseCounts test_pairs(const WorldState<D>& world, const Table& old, Table& table, Events& events);
  /// Makes the results those contacts of `store_` that the predicate accepts.
  void filter(const WorldState<D>& world);
  /// The results of the last update.
  const Shared<Table>& results() const;

  ContactStore<D> store_;
  /// Where a predicate or a snapshot has a say, the results, in place of those in `store_`.
  Shared<Table> filtered_;
  bool store_differs_ = false;  ///< from the results, in its contacts
  bool is_repeat_ = false;      ///< the last update changed nothing, so each point is where it was
  bool has_manifolds_;
  Shared<Events> events_{std::in_place};
  WorldStats stats_;
  Scratch<Views> views_;
  Scratch<Memory> memory_;
};

}  // namespace tamis
