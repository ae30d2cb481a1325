#pragma once

#include <algorithm>
#include <cstdint>

#include "tamis/core/error.hpp"
#include "tamis/core/random.hpp"

namespace tamis::bench {

/// A set of results, as a count and a hash that does not depend on their order.
struct Answer {
  std::uint64_t count = 0, hash = 0;

  void add(std::uint64_t item) {
    ++count;
    hash += scramble(item + 1);
  }
  /// (a, b) and (b, a) are the same item.
  void add_pair(std::uint32_t a, std::uint32_t b) { add(std::uint64_t{std::min(a, b)} << 32 | std::max(a, b)); }
};

/// Says how `found` differs from the reference's answer. An empty reference proves nothing, and is a problem too.
Problem compare(const Answer& found, const Answer& reference);

}  // namespace tamis::bench
