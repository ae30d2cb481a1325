#include "core/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>
#include <utility>

namespace tamis {
namespace {

constexpr std::size_t fewest_to_deal = 32;
/// Beyond this, dealing on one thread gains too little to be worth a second array.
constexpr std::size_t most_to_deal_alone = std::size_t{1} << 23;
constexpr std::size_t fewest_for_a_thread = 8192;
constexpr int widest_digit = 12;
/// With this many more bits than it takes to count the values, few tie.
constexpr int spare_bits = 5;

/// Finishes the sort of values whose `leading` bits ascend already.
template <class Leading>
void settle_ties(std::span<std::uint64_t> values, const Leading& leading) {
  constexpr std::size_t longest_insertion = 16;
  for (std::size_t next = 1; next < values.size(); ++next) {
    const std::uint64_t value = values[next];
    if (values[next - 1] <= value) continue;
    if (next > longest_insertion && values[next - longest_insertion] > value) {
      const std::span<std::uint64_t> tied(std::ranges::equal_range(values, leading(value), {}, leading));
      sort_in_place(tied);
      next = static_cast<std::size_t>(&tied.back() - values.data());
      continue;
    }
    std::size_t place = next;
    for (; place > 0 && values[place - 1] > value; --place) values[place] = values[place - 1];
    values[place] = value;
  }
}

}  // namespace

void sort_in_place(std::span<std::uint64_t> values) {
  // Each call of Highway's sort may ask the system for a random seed.
  if (values.size() < 32) return std::sort(values.begin(), values.end());
  thread_local const hwy::Sorter sorter;  // it owns a buffer
  sorter(values.data(), values.size(), hwy::SortAscending());
}

/// Some bits of a value, counted with the low half's unused bits left out.
struct PackedSorter::Digit {
  std::uint64_t low_range;  ///< a power of two above every low half
  int first, count;

  std::uint64_t and_above(std::uint64_t value) const {
    return (high_half(value) * low_range + low_half(value)) >> first;
  }
  std::size_t of(std::uint64_t value) const { return and_above(value) & (range() - 1); }
  std::size_t range() const { return std::size_t{1} << count; }
};

void PackedSorter::sort(std::span<std::uint64_t> values, const Executor& executor) {
  const std::size_t most = executor.threads() == 1 ? most_to_deal_alone : UINT32_MAX;
  if (values.size() < fewest_to_deal || values.size() > most) return sort_in_place(values);

  const std::uint64_t used = std::reduce(values.begin(), values.end(), std::uint64_t{0}, std::bit_or());
  const auto low_bits = static_cast<int>(std::bit_width(low_half(used)));
  const int all_bits = static_cast<int>(std::bit_width(high_half(used))) + low_bits;
  const int wanted_bits = std::min(all_bits, static_cast<int>(std::bit_width(values.size())) + spare_bits);
  const int passes = std::max(2, (wanted_bits + widest_digit - 1) / widest_digit);
  const int width = (wanted_bits + passes - 1) / passes;
  const Digit lowest{std::uint64_t{1} << low_bits, std::max(0, all_bits - passes * width), width};

  spare_.resize(values.size());
  std::span<std::uint64_t> from = values, to = spare_;
  for (int pass = 0; pass < passes; ++pass) {
    deal(from, to.data(), {lowest.low_range, lowest.first + pass * width, width}, executor);
    std::swap(from, to);
  }
  if (from.data() != values.data()) std::ranges::copy(from, values.begin());
  settle_ties(values, [lowest](std::uint64_t value) { return lowest.and_above(value); });
}

void PackedSorter::deal(std::span<const std::uint64_t> from, std::uint64_t* to, Digit digit, const Executor& executor) {
  const std::size_t shares = std::clamp<std::size_t>(from.size() / fewest_for_a_thread, 1, executor.threads());
  const std::size_t share_size = (from.size() + shares - 1) / shares;
  cursors_.assign(shares * digit.range(), 0);
  const auto for_each_place = [&](const auto& visit) {
    executor.parallel_for(from.size(), share_size, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
      const Digit own = digit;  // no store can change a copy, so it stays in registers
      std::uint32_t* cursors = cursors_.data() + begin / share_size * own.range();
      // With a store after each load, a CPU that fears they overlap would run them one after another.
      for (; begin + 4 <= end; begin += 4) {
        const std::array values{from[begin], from[begin + 1], from[begin + 2], from[begin + 3]};
        std::array<std::uint32_t, 4> places;
        for (std::size_t i = 0; i < 4; ++i) places[i] = cursors[own.of(values[i])]++;
        for (std::size_t i = 0; i < 4; ++i) visit(places[i], values[i]);
      }
      for (; begin < end; ++begin) visit(cursors[own.of(from[begin])]++, from[begin]);
    });
  };
  for_each_place([](std::uint32_t /*place*/, std::uint64_t /*value*/) {});  // this only counts each digit
  std::uint32_t total = 0;
  for (std::size_t first = 0; first < digit.range(); ++first) {
    for (std::size_t at = first; at < cursors_.size(); at += digit.range()) total += std::exchange(cursors_[at], total);
  }
  for_each_place([to](std::uint32_t place, std::uint64_t value) { to[place] = value; });
}

}  // namespace tamis
