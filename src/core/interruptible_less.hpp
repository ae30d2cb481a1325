#pragma once

#include <cstddef>

#include "tamis/core/interrupt.hpp"

namespace tamis {

/// `<` for a long sort. An interrupt may lose values, so it suits only a list that is then dropped.
struct InterruptibleLess {
  std::size_t& comparisons;  ///< outside, since a sort copies its comparison freely

  template <class T>
  bool operator()(const T& a, const T& b) const {
    poll_interrupt(comparisons++);
    return a < b;
  }
};

}  // namespace tamis
