#include "core/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

namespace tamis {

void sort_packed(std::span<std::uint64_t> values) {
  if (values.size() < 2) return;
  thread_local const hwy::Sorter sorter;  // it owns a buffer
  sorter(values.data(), values.size(), hwy::SortAscending());
}

void merge_packed(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
                  std::vector<std::uint64_t>& merged) {
  merged.resize(a.size() + b.size());
  std::uint64_t* out = merged.data();
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < a.size() && j < b.size()) {
    const auto from_b = static_cast<std::size_t>(b[j] < a[i]);
    *out++ = std::min(a[i], b[j]);
    i += 1 - from_b;
    j += from_b;
  }
  std::ranges::copy(b.subspan(j), std::ranges::copy(a.subspan(i), out).out);
}

}  // namespace tamis
