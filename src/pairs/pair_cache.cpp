#include "pairs/pair_cache.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <type_traits>
#include <utility>

namespace tamis::pairs {
namespace {

constexpr std::size_t pairs_per_share = 4096;

/// The invariant of every list of pairs: it ascends with no repeats, and the lower id of each pair comes first.
[[maybe_unused]] bool is_pair_list(std::span<const std::uint64_t> pairs) {
  return std::ranges::adjacent_find(pairs, std::greater_equal()) == pairs.end() &&
         std::ranges::all_of(pairs, [](std::uint64_t pair) { return high_half(pair) < low_half(pair); });
}

bool has_stray(std::uint64_t pair, const IdBits& strays) { return strays.has_either(high_half(pair), low_half(pair)); }

constexpr auto keep_all = [](std::span<const std::uint64_t> some, std::uint64_t* kept) {
  std::ranges::copy(some, kept);
  return some.size();
};

template <class Out>
void merge_lists(std::span<const std::uint64_t> few, std::span<const std::uint64_t> many, Out* out) {
  assert(is_pair_list(few) && is_pair_list(many));
  const auto converted = [](std::uint64_t pair) {
    if constexpr (std::is_same_v<Out, Pair>) {
      return unpack(pair);
    } else {
      return pair;
    }
  };
  auto next = many.begin();
  // Where the two take turns often, a branch on which is next could not be predicted.
  while (few.size() * 12 > static_cast<std::size_t>(many.end() - next) && next != many.end()) {
    const bool from_few = few.front() < *next;
    *out++ = converted(from_few ? few.front() : *next);
    few = few.subspan(from_few ? 1 : 0);
    next += from_few ? 0 : 1;
  }
  for (const std::uint64_t pair : few) {
    for (; next != many.end() && *next < pair; ++next) *out++ = converted(*next);
    *out++ = converted(pair);
  }
  std::transform(next, many.end(), out, converted);
}

}  // namespace

void PairCache::set(std::uint32_t id, const Traits& traits) {
  forest_.set(id, traits);
  mark_stale(id);
}

void PairCache::remove(std::uint32_t id) {
  forest_.remove(id);
  mark_stale(id);
}

void PairCache::include(std::uint32_t a, std::uint32_t b, bool listed) {
  forest_.include(a, b, listed);
  mark_stale(a);
}

void PairCache::exclude(Party a, Party b, bool listed) {
  forest_.exclude(a, b, listed);
  if (const Party side = a.is_body ? b : a; !side.is_body) mark_stale(side.id);
}

void PairCache::mark_moved(std::uint32_t id) {
  forest_.mark_moved(id);
  mark_stale(id);
}

void PairCache::mark_moved(std::span<const std::uint32_t> ids) {
  forest_.mark_moved(ids);
  for (const std::uint32_t id : ids) mark_stale(id);
}

void PairCache::mark_all_moved() {
  forest_.mark_all_moved();
  mark_all_stale();
}

// Looking up one member costs several times its share of a walk of whole trees.
bool PairCache::searches_all() const { return stale_.size() * 4 > forest_.moving_members(); }

std::size_t PairCache::search_size() const {
  return searches_all() ? std::max(stale_.size(), forest_.moving_members()) : stale_.size();
}

bool PairCache::search(spatial::Boxes fat_boxes, const Executor& executor, std::size_t most) {
  if (!stale_.empty()) {
    const bool whole = searches_all();
    const auto found = memory_.search.try_run(forest_, fat_boxes, whole ? nullptr : &stale_, executor, most);
    if (!found) return false;
    if (whole) {
      memory_.spare.reuse().assign(*found);
      settle_spare();
    } else {
      replace_recent(*found, executor);
    }
    stale_.clear();
  }
  // Merging, with a new incidence, costs about as much as reading the settled pairs this often.
  constexpr std::size_t merge_cost = 32;
  const bool merge_pays = recent_->size() * 3 > settled_->size() || recent_reads_ > merge_cost * settled_->size();
  if (!merge_pays && settled_->size() + recent_->size() <= most) return true;
  return all(executor).size() <= most;
}

void PairCache::replace_recent(std::span<const std::uint64_t> found, const Executor& executor) {
  const auto keep_lasting = [this](std::span<const std::uint64_t> some, std::uint64_t* kept) {
    return keep_if(some, kept, [this](std::uint64_t pair) { return !has_member(pair, stale_); });
  };
  merge({*recent_, keep_lasting}, {found, keep_all}, executor, memory_.spare_recent.reuse());
  std::swap(recent_, memory_.spare_recent);
  stale_.for_each([&](std::uint32_t id) {
    if ((*strays_)[id]) return;
    strays_.edit().cover(forest_.sieve().size());
    strays_.edit().set(id);
  });
  assert(is_pair_list(*recent_));
  assert(std::ranges::all_of(*recent_, [&](std::uint64_t pair) { return has_stray(pair, *strays_); }));
}

void PairCache::settle_spare() {
  std::swap(settled_, memory_.spare);
  assert(is_pair_list(*settled_));
  recent_.reuse().clear();
  strays_.reuse().clear();
  incidence_ = {};
  recent_reads_ = 0;
}

std::span<const std::uint64_t> PairCache::all(const Executor& executor) {
  if (!strays_->empty()) {
    merge(keep_all, executor, memory_.spare.reuse());
    settle_spare();
  }
  return *settled_;
}

void PairCache::select(KeepPairs keep, const Executor& executor, Buffer<Pair>& pairs) { merge(keep, executor, pairs); }

void PairCache::select(const IdSet& members, KeepPairs keep, const Executor& executor, List& pairs) {
  if (members.size() == forest_.sieve().size()) return merge(keep, executor, pairs);
  const auto is_theirs = [&](std::uint64_t pair) { return has_member(pair, members); };
  const auto keep_theirs = [&](std::span<const std::uint64_t> some, std::uint64_t* kept) {
    return keep({kept, keep_if(some, kept, is_theirs)}, kept);
  };
  if (!Incidence::pays(members.size(), settled_->size())) return merge(keep_theirs, executor, pairs);

  if (!incidence_) incidence_ = Shared<Incidence>(std::in_place, *settled_);
  List& settled = memory_.kept_many;
  settled.clear();
  members.for_each([&](std::uint32_t id) {
    if ((*strays_)[id]) return;
    incidence_->for_each_pair_of(id, [&](std::uint64_t pair) {
      const bool is_a_repeat = id == low_half(pair) && members.contains(high_half(pair));
      if (!is_a_repeat && (strays_->empty() || !has_stray(pair, *strays_))) settled.push_back(pair);
    });
  });
  settled.resize(keep(settled, settled.begin()));
  sort_in_place(settled);
  recent_reads_ += recent_->size();
  List& recent = memory_.kept_few;
  recent.resize(recent_->size());
  recent.resize(keep_theirs(*recent_, recent.begin()));
  pairs.resize(settled.size() + recent.size());
  merge_lists(recent, settled, pairs.begin());
  assert(is_pair_list(pairs));
}

template <class Out>
void PairCache::merge(KeepPairs keep, const Executor& executor, Buffer<Out>& pairs) {
  const IdBits& strays = *strays_;
  const auto keep_settled = [&](std::span<const std::uint64_t> some, std::uint64_t* kept) {
    const std::size_t count = keep(some, kept);
    if (strays.empty()) return count;
    return keep_if({kept, count}, kept, [&](std::uint64_t pair) { return !has_stray(pair, strays); });
  };
  merge({*settled_, keep_settled}, {*recent_, keep}, executor, pairs);
}

template <class Out>
void PairCache::merge(Source many, Source few, const Executor& executor, Buffer<Out>& pairs) {
  std::vector<Share>& shares = memory_.shares;
  shares.resize(many.pairs.size() / pairs_per_share + 1);
  memory_.kept_many.resize(many.pairs.size());
  memory_.kept_few.resize(few.pairs.size());
  const auto few_from = [&](std::size_t place) -> std::size_t {
    if (place == 0) return 0;
    if (place > many.pairs.size()) return few.pairs.size();
    return std::ranges::upper_bound(few.pairs, many.pairs[place - 1]) - few.pairs.begin();
  };
  const auto kept_of = [](const Source& source, std::size_t begin, std::size_t end, List& room) {
    return room.slice(begin, begin + source.keep(source.pairs.subspan(begin, end - begin), room.begin() + begin));
  };
  executor.parallel_for(shares.size(), 1, [&](std::size_t share, std::size_t /*end*/, unsigned /*worker*/) {
    const std::size_t begin = share * pairs_per_share, end = begin + pairs_per_share;
    shares[share].many = kept_of(many, begin, std::min(end, many.pairs.size()), memory_.kept_many);
    shares[share].few = kept_of(few, few_from(begin), few_from(end), memory_.kept_few);
  });

  std::size_t total = 0;
  for (Share& share : shares) share.destination = std::exchange(total, total + share.many.size() + share.few.size());
  pairs.resize(total);
  executor.parallel_for(shares.size(), 2, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (const Share& share : std::span(shares).subspan(begin, end - begin)) {
      merge_lists(share.few, share.many, pairs.begin() + share.destination);
    }
  });
}

}  // namespace tamis::pairs
