#pragma once

#include <algorithm>
#include <cstdint>

#include "tamis/filter/dialect.hpp"
#include "tamis/geometry/distance.hpp"
#include "tamis/world/collider.hpp"

namespace tamis {

/// Two colliders that touch, with a.index < b.index. It is also what a begin or end event holds.
struct Touch {
  Collider a, b;
  std::uint64_t user_data_a = 0, user_data_b = 0;
  Response response_a = Response::ignore;  ///< what a does on meeting b
  Response response_b = Response::ignore;  ///< differs from `response_a` only in a one-way dialect

  /// The stronger direction.
  constexpr Response response() const { return std::max(response_a, response_b); }
};

/// Who touches, and where.
template <int D>
struct Contact : Touch, Separation<D> {};

}  // namespace tamis
