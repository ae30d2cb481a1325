#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/large_vector.hpp"
#include "tamis/core/executor.hpp"

namespace tamis {

/// Two numbers as one that sorts by `high` first.
constexpr std::uint64_t pack(std::uint32_t high, std::uint32_t low) { return std::uint64_t{high} << 32 | low; }
constexpr std::uint32_t high_half(std::uint64_t packed) { return static_cast<std::uint32_t>(packed >> 32); }
constexpr std::uint32_t low_half(std::uint64_t packed) { return static_cast<std::uint32_t>(packed); }

/// Ascending, on one thread and without a second array.
void sort_in_place(std::span<std::uint64_t> values);

/// Sorts packed numbers, ascending. It holds nothing but working memory.
///
/// A radix sort orders them by enough of their leading bits to leave few ties, and those are then put right.
class PackedSorter {
 public:
  void sort(std::span<std::uint64_t> values, const Executor& executor);

 private:
  struct Digit;

  /// Keeps the order of values with the same digit.
  void deal(std::span<const std::uint64_t> from, std::uint64_t* to, Digit digit, const Executor& executor);

  LargeVector<std::uint64_t> spare_;
  std::vector<std::uint32_t> cursors_;  ///< for each thread's share of the values, a row with an entry for each digit
};

}  // namespace tamis
