#pragma once

#include <cstddef>
#include <memory>

#include "support/harness.hpp"

namespace tamis::bench {

/// A step that only reads an input and writes an output of these sizes, in order: what no implementation can beat.
/// The input was just written, as a real step's is.
std::unique_ptr<Subject> bandwidth_floor(std::size_t bytes_in, std::size_t bytes_out);

}  // namespace tamis::bench
