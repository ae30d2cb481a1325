#include "core/large_vector.hpp"

#include <memory>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace tamis {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

/// A block of many huge pages loses little by starting within one.
std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes >= huge_page && bytes < 4 * huge_page ? huge_page : 64};
}

/// An end on small pages would miss the TLB, so one that fills half a huge page gets it all.
std::size_t rounded(std::size_t bytes) {
  return bytes > huge_page && bytes % huge_page >= huge_page / 2 ? (bytes / huge_page + 1) * huge_page : bytes;
}

}  // namespace

void* allocate_large(std::size_t bytes) {
  bytes = rounded(bytes);
  void* memory = ::operator new(bytes, alignment_for(bytes));
#ifdef __linux__
  void* first_page = memory;
  // Only whole pages of the block are asked for. It is a hint, so a refusal does no harm.
  if (std::align(huge_page, huge_page, first_page, bytes) != nullptr) {
    madvise(first_page, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
  return memory;
}

void free_large(void* memory, std::size_t bytes) { ::operator delete(memory, alignment_for(rounded(bytes))); }

}  // namespace tamis
