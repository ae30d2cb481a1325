#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "audit/convert/demand.hpp"
#include "tamis/audit/convert.hpp"

namespace tamis::audit {

/// What new filters must do, for some entries of a setup that stand for all.
struct Wish {
  const Setup* source = nullptr;
  std::vector<std::uint32_t> entries;
  /// Row by row, what the layers must answer before sensors count. Nothing where another rule decides the pair.
  std::vector<std::optional<Response>> responses;

  std::size_t size() const { return entries.size(); }
  const std::optional<Response>& at(std::size_t a, std::size_t b) const { return responses[a * size() + b]; }
  const Filter& filter(std::size_t a) const;
};

/// A filter for each entry of a wish, without groups; or, where there are too few bits, the pairs left wrong.
struct Compiled {
  Scheme scheme{};
  std::vector<Filter> filters{};
  int bits = 0;
  bool kept_layers = false;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> wrong{};  ///< positions in the wish
};

Compiled compile_bits(const Wish& wish, const DialectInfo& target, bool fewest_bits);
Compiled compile_named(const Wish& wish);

}  // namespace tamis::audit
