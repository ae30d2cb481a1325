#pragma once

// The two lowest rungs of the ladder, which filters alone decide.

#include <optional>

#include "filter/layer_table.hpp"

namespace tamis {

/// Nothing where the groups do not decide.
inline std::optional<Response> response_by_group(const DialectInfo& dialect, const Filter& a, const Filter& b) {
  if (a.group() == 0 || a.group() != b.group()) return std::nullopt;
  return dialect.group_rule == GroupRule::by_sign && a.group() > 0 ? Response::block : Response::ignore;
}

inline Response response_by_bits(MaskRule rule, const Filter& a, const Filter& b) {
  return passes(rule, a.layers(), a.mask(), b.layers(), b.mask()) ? Response::block : Response::ignore;
}

}  // namespace tamis
