#include "pairs/held_pairs.hpp"

#include <algorithm>
#include <utility>

#include "spatial/scan.hpp"

namespace tamis::pairs {
namespace {

constexpr std::size_t pairs_per_share = 4096;

/// Quick where `few` is much the shorter.
void merge_few_into_many(std::span<const std::uint64_t> few, std::span<const std::uint64_t> many, Pair* out) {
  auto next = many.begin();
  for (const std::uint64_t pair : few) {
    for (; next != many.end() && *next < pair; ++next) *out++ = unpack(*next);
    *out++ = unpack(pair);
  }
  std::transform(next, many.end(), out, unpack);
}

}  // namespace

void HeldPairs::hold(std::span<const std::uint64_t> pairs) {
  packed_.resize(pairs.size());  // unlike assign, this grows with room to spare
  std::ranges::copy(pairs, packed_.begin());
}

void HeldPairs::check(spatial::Boxes boxes, const IdSet& strays, std::span<const std::uint64_t> fresh,
                      const Executor& executor, std::vector<Pair>& pairs) {
  kept_.resize(packed_.size());
  shares_.resize(packed_.size() / pairs_per_share + 1);
  shares_.back() = {};  // it may have no held pairs
  const auto has_stray = [flags = strays.flags()](std::uint64_t pair) {
    return (flags[high_half(pair)] | flags[low_half(pair)]) != 0;
  };
  executor.parallel_for(packed_.size(), pairs_per_share, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    std::uint64_t* first = kept_.data() + begin;
    std::uint64_t* last = first + spatial::keep_overlapping(boxes, {packed_.data() + begin, end - begin}, first);
    shares_[begin / pairs_per_share].kept = {first, strays.size() > 0 ? std::remove_if(first, last, has_stray) : last};
  });

  std::size_t total = 0;
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    const std::size_t next = (i + 1) * pairs_per_share;
    const auto end = next < packed_.size() ? std::ranges::lower_bound(fresh, packed_[next]) : fresh.end();
    Share& share = shares_[i];
    share.fresh = {fresh.begin(), end};
    share.destination = std::exchange(total, total + share.kept.size() + share.fresh.size());
    fresh = {end, fresh.end()};
  }

  pairs.resize(total);
  executor.parallel_for(shares_.size(), 4, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (std::size_t i = begin; i < end; ++i) {
      merge_few_into_many(shares_[i].fresh, shares_[i].kept, pairs.data() + shares_[i].destination);
    }
  });
}

}  // namespace tamis::pairs
