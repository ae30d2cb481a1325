#include "world/contact_pass.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#include "core/sort.hpp"
#include "world/state.hpp"

namespace tamis {
namespace {

constexpr std::size_t candidates_per_share = 512;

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
  memory_.search.run(world.forest, pairs::as_boxes<D>(world.boxes), world.options.executor, world.options.max_pairs,
                     memory_.candidates);
  test_candidates(world);
  if (const auto predicate = world.predicate) {  // a copy, since it may replace itself
    std::erase_if(memory_.next, [&](const Contact<D>& contact) { return !predicate(contact); });
  }
  list_events();
  current.swap(memory_.next);
}

template <int D>
void ContactPass<D>::test_candidates(const WorldState<D>& world) {
  const Executor& executor = world.options.executor;
  const std::span<const Pair> candidates = memory_.candidates;
  std::vector<Contact<D>>& next = memory_.next;
  if (executor.threads() == 1 || candidates.size() <= candidates_per_share) {
    next.clear();
    append_contacts(world, candidates, next);
    return;
  }

  std::vector<Share>& shares = memory_.shares;
  shares.resize((candidates.size() + candidates_per_share - 1) / candidates_per_share);
  memory_.workers.resize(executor.threads());
  for (Worker& worker : memory_.workers) worker.found.clear();
  executor.parallel_for(candidates.size(), candidates_per_share,
                        [&](std::size_t begin, std::size_t end, unsigned worker) {
                          std::vector<Contact<D>>& found = memory_.workers[worker].found;
                          const std::size_t before = found.size();
                          append_contacts(world, candidates.subspan(begin, end - begin), found);
                          shares[begin / candidates_per_share] = {worker, before, found.size()};
                        });

  std::size_t total = 0;
  for (Share& share : shares) {
    share.destination = total;
    total += share.end - share.begin;
  }
  next.resize(total);
  executor.parallel_for(shares.size(), 8, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (const Share& share : std::span(shares).subspan(begin, end - begin)) {
      const Contact<D>* found = memory_.workers[share.worker].found.data();
      std::copy(found + share.begin, found + share.end, next.data() + share.destination);
    }
  });
}

template <int D>
void ContactPass<D>::list_events() {
  began.clear();
  ended.clear();
  const auto key = [](const Touch& touch) { return pack(touch.a.index, touch.b.index); };
  auto old = current.begin();
  for (const Touch& touch : memory_.next) {
    for (; old != current.end() && key(*old) < key(touch); ++old) ended.push_back(*old);
    if (old != current.end() && old->a == touch.a && old->b == touch.b) {
      ++old;
    } else {
      began.push_back(touch);
    }
  }
  ended.insert(ended.end(), old, current.end());
}

template class ContactPass<2>;
template class ContactPass<3>;

}  // namespace tamis
