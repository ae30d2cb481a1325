#pragma once

#include <cstddef>

namespace tamis::bench {

/// Bytes that the program holds on the heap, touched or not.
std::size_t heap_bytes();
/// Calls of malloc and its kin so far, which `new` and Highway's aligned buffers go through.
std::size_t allocation_count();

}  // namespace tamis::bench
