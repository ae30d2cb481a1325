#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "core/id_set.hpp"
#include "core/scratch.hpp"
#include "pairs/incidence.hpp"
#include "pairs/pair_search.hpp"
#include "tamis/core/shared.hpp"

namespace tamis::pairs {

/// The pairs that may meet and whose fat boxes overlap, kept from step to step. Worlds and pair finders both use it.
///
/// The owner keeps the fat boxes, each of which holds a member's true box with room to move. A member that gets a new
/// fat box or new rules is *stale*, and `search` looks only those up in the trees. Their pairs go to a short list of
/// recent ones, which overrides the long settled list until the two are worth merging.
class PairCache {
 public:
  explicit PairCache(Scheme scheme) : forest_(Sieve(std::move(scheme))) {}

  /// Adds a member, or changes one.
  void set(std::uint32_t id, const Traits& traits);
  void remove(std::uint32_t id);
  void include(std::uint32_t a, std::uint32_t b, bool listed);
  /// For two bodies, the owner must also mark the members of one as stale.
  void exclude(Party a, Party b, bool listed);
  void forget_body(std::uint32_t body) { forest_.forget_body(body); }
  /// The member has a new fat box.
  void mark_moved(std::uint32_t id);
  void mark_moved(std::span<const std::uint32_t> ids);
  void mark_all_moved();
  void mark_stale(std::uint32_t id) { stale_.add(id); }
  void mark_all_stale() { stale_.add_all(forest_.sieve().size()); }

  /// Brings the trees up to date.
  void fit(spatial::Boxes fat_boxes, const Executor& executor) { forest_.update(fat_boxes, executor); }
  /// Brings the pairs up to date, after `fit`. Returns false, soon, where there are more than `most`.
  bool search(spatial::Boxes fat_boxes, const Executor& executor, std::size_t most);
  /// How many members the next search will look up.
  std::size_t search_size() const;

  // These give the pairs as of the last search, in ascending order.
  std::span<const std::uint64_t> all(const Executor& executor);
  void select(KeepPairs keep, const Executor& executor, Buffer<Pair>& pairs);
  /// Of the pairs that have one of the members. Where those are few, it reads no others.
  void select(const IdSet& members, KeepPairs keep, const Executor& executor, Buffer<std::uint64_t>& pairs);

  const Forest& forest() const { return forest_; }

 private:
  using List = Buffer<std::uint64_t>;
  struct Source {
    std::span<const std::uint64_t> pairs;
    KeepPairs keep;
  };
  /// What one range of a long list gives, with the pairs of a short one that fall into that range.
  struct Share {
    std::span<const std::uint64_t> many, few;
    std::size_t destination = 0;
  };
  struct Memory {
    PairSearch search;
    List kept_many, kept_few;
    Shared<List> spare, spare_recent;
    std::vector<Share> shares;
  };

  bool searches_all() const;
  void replace_recent(std::span<const std::uint64_t> found, const Executor& executor);
  /// Makes `memory_.spare` the settled pairs, with no recent ones.
  void settle_spare();
  /// Sets `pairs` to those that `keep` wants of the settled and recent ones.
  template <class Out>
  void merge(KeepPairs keep, const Executor& executor, Buffer<Out>& pairs);
  /// Sets `pairs` to what is wanted of each of two ascending lists, in order.
  template <class Out>
  void merge(Source many, Source few, const Executor& executor, Buffer<Out>& pairs);

  Forest forest_;
  IdSet stale_;
  Shared<List> settled_{std::in_place}, recent_{std::in_place};
  /// The members whose pairs are in `recent_`; their settled ones are void. It is empty, or covers every member.
  Shared<IdBits> strays_{std::in_place};
  Shared<Incidence> incidence_;   ///< of the settled pairs, once it is needed
  std::size_t recent_reads_ = 0;  ///< since the lists were last merged
  Scratch<Memory> memory_;
};

}  // namespace tamis::pairs
