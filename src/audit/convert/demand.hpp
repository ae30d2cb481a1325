#pragma once

// The search for bits, free of names and dialects: a table of who must meet whom, and codes that satisfy it.

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tamis/filter/dialect.hpp"

namespace tamis::audit {

enum class Need : std::uint8_t { apart, meet, free };

/// The bits of one class.
struct Code {
  std::uint64_t layers = 0, mask = 0;

  constexpr bool sees(const Code& other) const { return (mask & other.layers) != 0; }
  friend constexpr bool operator==(const Code&, const Code&) = default;
};
using Codes = std::vector<Code>;

/// What the bits must do for each ordered pair of classes. The rule is `both`, `either` or `one_way`, and the table is
/// symmetric unless it is `one_way`. A block list is `either` with the needs turned round.
class Demand {
 public:
  Demand(MaskRule rule, std::size_t size) : rule_(rule), size_(size), needs_(size * size, Need::free) {}

  MaskRule rule() const { return rule_; }
  std::size_t size() const { return size_; }
  Need at(std::size_t a, std::size_t b) const { return needs_[a * size_ + b]; }
  void set(std::size_t a, std::size_t b, Need need) { needs_[a * size_ + b] = need; }

  bool holds(const Codes& codes, std::size_t a, std::size_t b) const {
    const Need need = at(a, b);
    return need == Need::free ||
           (need == Need::meet) == passes(rule_, codes[a].layers, codes[a].mask, codes[b].layers, codes[b].mask);
  }
  bool holds(const Codes& codes) const;

  Demand restricted_to(std::span<const std::uint32_t> classes) const;
  /// For each class, the first class with the same row and column.
  std::vector<std::uint32_t> twins() const;

 private:
  MaskRule rule_;
  std::size_t size_;
  std::vector<Need> needs_;
};

constexpr std::uint64_t low_bits(int count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// The bits that are in some class's layers.
std::uint64_t used_layers(const Codes& codes);
/// The bits that are in some class's layers and in some class's mask: no other changes a pair.
std::uint64_t live_bits(const Codes& codes);
/// Drops the bits outside `keep`, and moves the others down to close the gaps.
Codes packed(Codes codes, std::uint64_t keep);

/// Covers the pairs that must meet with bicliques, a bit each, largest first. Stops at `max_bits`, done or not.
Codes cover_greedily(const Demand& demand, int max_bits);
/// Changes the low `bits` bits of `codes` by local search until the demand holds; nothing where it gives up.
std::optional<Codes> repair(const Demand& demand, Codes codes, int bits);
/// The codes with fewest bits that were found, packed. Each of `seeds` that satisfies the demand competes.
std::optional<Codes> search_codes(const Demand& demand, int max_bits, const std::vector<Codes>& seeds);

}  // namespace tamis::audit
