#pragma once

#include <cstdint>
#include <vector>

#include "core/id_set.hpp"
#include "pairs/incidence.hpp"
#include "tamis/core/shared.hpp"
#include "world/contacts/splice.hpp"
#include "world/contacts/table.hpp"

namespace tamis {

/// A world's contacts, kept so that a step rewrites only those near the edits, and a copy shares the rest.
///
/// The *resting* table does not change. A collider that is edited *wakes*: its contacts move to the *active* table,
/// which each step replaces. Where most contacts are active, all are. Where most of the active ones are no longer
/// edited, all go to a new resting table. None of this shows in the results.
template <int D>
class ContactStore {
 public:
  using Table = ContactTable<D>;

  ContactStore() = default;
  explicit ContactStore(Shared<Table> active) : active_(std::move(active)) {}

  /// Makes the contacts of these colliders active. `tests` is the number of pairs that the step will test.
  void wake(const IdSet& edited, std::size_t tests);
  /// Takes the table that follows the active one. Returns one that it no longer needs, for its memory.
  Shared<Table> replace_active(Shared<Table> next);

  const Shared<Table>& active() const { return active_; }
  bool is_all_active() const { return !resting_; }
  std::size_t manifold_count() const { return active_->manifolds.size() + resting_manifolds_; }
  /// Sets `all` to every contact. Its `previous` refers to what `merge` gave before the last `replace_active`.
  void merge(Table& all) const;
  /// The same but for the anchors, in less time, where `all` is what `merge` gave before the last `replace_active`.
  void catch_up(Table& all) const { splice(all, *last_active_, *active_); }

 private:
  /// The resting contacts of colliders that are not awake yet, in ascending order.
  std::vector<std::uint64_t> keys_to_wake(const IdSet& edited);
  void make_all_active();
  void make_all_rest();

  Shared<Table> active_{std::in_place};
  // The others are empty where all is active.
  Shared<Table> resting_;
  Shared<Table> last_active_;                 ///< what `active_` follows
  Shared<pairs::Incidence> incidence_;        ///< of the resting contacts, once it is needed
  Shared<IdBits> awake_;                      ///< by collider
  Shared<std::vector<std::uint64_t>> woken_;  ///< the keys of the resting contacts that no longer count, ascending
  std::size_t resting_manifolds_ = 0;         ///< those that still count
  std::size_t needless_copies_ = 0;           ///< of active contacts, since all were last put to rest
};

}  // namespace tamis
