#include "core/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace tamis {

void sort_packed(std::span<std::uint64_t> values) {
  if (values.size() < 2) return;
  thread_local const hwy::Sorter sorter;  // it owns a buffer
  sorter(values.data(), values.size(), hwy::SortAscending());
}

}  // namespace tamis
