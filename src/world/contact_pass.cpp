#include "world/contact_pass.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#include "core/sort.hpp"
#include "world/state.hpp"

namespace tamis {
namespace {

constexpr std::size_t candidates_per_share = 512;
constexpr std::size_t contacts_per_share = 2048;

template <int D>
void append_contacts(const WorldState<D>& world, std::span<const Pair> candidates, std::vector<Contact<D>>& found) {
  constexpr std::size_t prefetch_distance = 6;
  const Sieve& sieve = world.forest.sieve();
  const double margin = world.options.margin;
  const bool one_way = sieve.scheme().info().pair_rule == MaskRule::one_way;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    // The pairs ascend by a, so only b is anywhere in memory.
    const std::uint32_t later = candidates[std::min(i + prefetch_distance, candidates.size() - 1)].b;
    hwy::Prefetch(&world.placed[later].pose);
    hwy::Prefetch(&world.placed[later].user_data);
    hwy::Prefetch(&sieve.members()[later]);

    const auto [a, b] = candidates[i];
    const Placed<D>& first = world.placed[a];
    const Placed<D>& second = world.placed[b];
    const auto separation = contact(first.shape, first.pose, second.shape, second.pose, std::max(margin, 0.0));
    if (!separation || separation->distance > margin) continue;
    const Response response = sieve.decide(a, b).response;
    found.push_back({{world.collider_slots.handle(a), world.collider_slots.handle(b), first.user_data, second.user_data,
                      response, one_way ? sieve.decide(b, a).response : response},
                     *separation});
  }
}

}  // namespace

template <int D>
void ContactPass<D>::run(const WorldState<D>& world) {
  const Executor& executor = world.options.executor;
  memory_.search.run(world.forest, spatial::as_boxes<D>(world.boxes), executor, world.options.max_pairs,
                     memory_.candidates);
  const std::span<const Pair> candidates = memory_.candidates;
  memory_.contact_collector.run(executor, candidates.size(), candidates_per_share, memory_.next,
                                [&](std::size_t begin, std::size_t end, std::vector<Contact<D>>& found) {
                                  append_contacts(world, candidates.subspan(begin, end - begin), found);
                                });
  if (const auto predicate = world.predicate) {  // a copy, since it may replace itself
    std::erase_if(memory_.next, [&](const Contact<D>& contact) { return !predicate(contact); });
  }
  list_events(executor);
  current.swap(memory_.next);
}

template <int D>
void ContactPass<D>::list_events(const Executor& executor) {
  // Without any next contact, one range must still end the current ones.
  memory_.change_collector.run(
      executor, std::max<std::size_t>(memory_.next.size(), 1), contacts_per_share, memory_.changes,
      [&](std::size_t begin, std::size_t end, std::vector<Change>& changes) { append_changes(begin, end, changes); });
  began.clear();
  ended.clear();
  for (const Change& change : memory_.changes) (change.is_new ? began : ended).push_back(*change.touch);
}

template <int D>
void ContactPass<D>::append_changes(std::size_t begin, std::size_t end, std::vector<Change>& changes) const {
  const std::vector<Contact<D>>& next = memory_.next;
  const auto key = [](const Touch& touch) { return pack(touch.a.index, touch.b.index); };
  const auto first_old_from = [&](std::size_t place) {
    return place < next.size() ? std::ranges::lower_bound(current, key(next[place]), {}, key) : current.end();
  };
  auto old = begin == 0 ? current.begin() : first_old_from(begin);
  const auto old_end = first_old_from(end);
  for (const Touch& touch : std::span(next).subspan(begin, std::min(end, next.size()) - begin)) {
    for (; old != old_end && key(*old) < key(touch); ++old) changes.push_back({&*old, false});
    if (old != old_end && old->a == touch.a && old->b == touch.b) {
      ++old;
    } else {
      changes.push_back({&touch, true});
    }
  }
  for (; old != old_end; ++old) changes.push_back({&*old, false});
}

template class ContactPass<2>;
template class ContactPass<3>;

}  // namespace tamis
