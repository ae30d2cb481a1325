#pragma once

#include <cstddef>
#include <vector>

namespace tamis {

/// Aligned to a cache line, and on huge pages where the system grants them.
void* allocate_large(std::size_t bytes);
void free_large(void* memory, std::size_t bytes);

template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class U>
  LargeAllocator(const LargeAllocator<U>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_large(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) { free_large(memory, count * sizeof(T)); }
  friend bool operator==(LargeAllocator, LargeAllocator) { return true; }
};

/// For an array that may span megabytes and is read out of order. On small pages most such reads miss the TLB.
template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace tamis
