#include "world/contacts/contact_pass.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "world/state.hpp"

namespace tamis {

template <int D>
void ContactPass<D>::run(WorldState<D>& world) {
  if (memory_.in_predicate) fail("a world cannot be updated from its own predicate");
  world.search_pairs();
  const bool filters = world.predicate || store_differs_;
  if (filters) {
    filtered_ = results();
    store_differs_ = true;
  }
  const bool is_repeat = world.edits.colliders.empty() && !filters;
  memory_.spare_events.reuse().clear();
  WorldStats stats = world.edits.colliders.empty() ? WorldStats{} : step(world);
  stats.manifolds_kept = store_.manifold_count() - stats.manifolds_made - stats.manifolds_recycled;
  const bool has_manifolds = world.options.manifolds;  // the predicate may change the options
  if (filters) filter(world);

  if (!is_repeat) {
    if (!filters) filtered_ = {};
    views_.is_one_step_old = !filters && views_.merging.is_done();
    views_.merging.reset();
    views_.listing.reset();
    views_.numbering.reset();
  }
  std::swap(events_, memory_.spare_events);
  is_repeat_ = is_repeat;
  has_manifolds_ = has_manifolds;
  stats_ = stats;
}

template <int D>
WorldStats ContactPass<D>::step(WorldState<D>& world) {
  Edits& edits = world.edits;
  world.broad_phase.overlapping_pairs(edits.colliders, world.options.executor, world.pair_list);
  memory_.rules.prepare(world, world.pair_list);
  ContactStore<D> next = store_;
  next.wake(edits.colliders, world.pair_list.size());
  const NarrowPhaseCounts counts =
      test_pairs(world, *next.active(), memory_.spare_table.reuse(), memory_.spare_events.edit());

  memory_.spare_table = next.replace_active(std::move(memory_.spare_table));
  store_ = std::move(next);
  memory_.hints.swap(memory_.next_hints);
  const WorldStats stats{edits.colliders.size() - std::exchange(edits.neighbours, 0), std::exchange(edits.searched, 0),
                         counts.tested, counts.made, counts.recycled};
  edits.colliders.clear();
  edits.revised.clear();
  return stats;
}

template <int D>
NarrowPhaseCounts ContactPass<D>::test_pairs(const WorldState<D>& world, const Table& old, Table& table,
                                             Events& events) {
  const Executor& executor = world.options.executor;
  const std::span<const std::uint64_t> pairs = world.pair_list;
  const NarrowPhaseInput<D> input{world, memory_.rules, old, memory_.hints};
  table.clear();
  memory_.next_hints.clear();
  table.reserve_like(old);
  const NarrowPhaseOutput<D> output{table, events, memory_.next_hints};
  const auto test = [&](std::size_t begin, std::size_t end, const NarrowPhaseOutput<D>& to) {
    return run_narrow_phase(input, pairs.subspan(begin, end - begin), begin == 0 ? 0 : pairs[begin],
                            end == pairs.size() ? past_all_keys : pairs[end], to);
  };
  if (executor.threads() == 1 || pairs.size() <= Joiner<D>::pairs_per_range) return test(0, pairs.size(), output);
  return memory_.joiner.run(pairs.size(), executor, test, output);
}

template <int D>
void ContactPass<D>::filter(const WorldState<D>& world) {
  struct Guard {
    bool& flag;
    ~Guard() { flag = false; }
  };
  const Guard guard{memory_.in_predicate = true};
  const typename World<D>::Predicate predicate = world.predicate;  // a copy, since it may replace itself
  const Shared<Table> all = unfiltered();
  Shared<Table> accepted;
  Buffer<Contact<D>> listed;
  if (!all->manifolds.empty()) all->list_contacts(listed);

  Events& events = memory_.spare_events.edit();
  events.clear();
  Table& table = accepted.reuse();
  table.reserve_like(*all);
  ContactWriter<D> writer(*filtered_, 0, nullptr, table, events);
  typename Table::Position at;
  for (const Contact<D>& contact : all->manifolds.empty() ? all->contacts : listed) {
    const auto first = std::exchange(at, all->advance(at, key_of(contact) + 1));
    if (!predicate || predicate(contact)) writer.copy(*all, first, at);
  }
  writer.pass_to(past_all_keys);
  filtered_ = std::move(accepted);
  store_differs_ = static_cast<bool>(predicate);
}

template <int D>
const Shared<ContactTable<D>>& ContactPass<D>::results() const {
  if (filtered_) return filtered_;
  if (store_.is_all_active()) return store_.active();
  views_.merging.ensure([this] {
    Table& all = views_.merged.reuse();
    std::exchange(views_.is_one_step_old, false) ? store_.catch_up(all) : store_.merge(all);
  });
  return views_.merged;
}

template <int D>
std::span<const Contact<D>> ContactPass<D>::contacts() const {
  const Table& table = *results();
  if (table.manifolds.empty()) return table.contacts;
  views_.listing.ensure([&] { table.list_contacts(views_.contacts); });
  return views_.contacts;
}

template <int D>
ContactManifolds<D> ContactPass<D>::manifolds() const {
  if (!has_manifolds_) fail("the last update made no manifolds: set the world's option `manifolds`, and then update");
  const Table& table = *results();
  if (!is_repeat_) return {table.manifolds, table.points, table.previous};
  views_.numbering.ensure([&] {
    views_.same_places.resize(table.points.size());
    std::iota(views_.same_places.begin(), views_.same_places.end(), 0);
  });
  return {table.manifolds, table.points, views_.same_places};
}

template <int D>
Shared<ContactTable<D>> ContactPass<D>::unfiltered() const {
  if (store_.is_all_active()) return store_.active();
  Shared<Table> all;
  store_.merge(all.reuse());
  return all;
}

template <int D>
void ContactPass<D>::restore(Shared<Table> results, Events events, Shared<Table> anchored, bool with_manifolds) {
  store_ = ContactStore<D>(std::move(anchored));
  filtered_ = std::move(results);
  store_differs_ = true;
  has_manifolds_ = with_manifolds;
  events_.reuse() = std::move(events);
}

template class ContactPass<2>;
template class ContactPass<3>;

}  // namespace tamis
