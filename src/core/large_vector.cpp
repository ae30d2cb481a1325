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

}  // namespace

void* allocate_large(std::size_t bytes) {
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

void free_large(void* memory, std::size_t bytes) { ::operator delete(memory, alignment_for(bytes)); }

}  // namespace tamis
