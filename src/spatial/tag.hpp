#pragma once

#include <array>
#include <cstdint>

namespace tamis::spatial {

/// Numbers on a box by which a walk rejects pairs without looking at where they are. Inner nodes summarise the tags
/// below them, so a crowd of boxes that reject each other is passed over at once.
struct Tag {
  std::uint64_t offers = 0, wants = 0;
  std::array<std::uint32_t, 2> apart{};  ///< two boxes with the same non-zero value in one place never pair
  std::array<std::uint32_t, 2> zones{};  ///< two boxes with different non-zero values in one place never pair
};

/// In how many directions one box's `wants` must share a bit with the other's `offers`.
enum class BitTest : std::uint8_t { both, either, neither };

/// The parts of the tags that one walk has to look at.
struct TagTests {
  bool low_bits = false, high_bits = false, apart = false;
  std::array<bool, 2> zones{};

  bool any() const { return low_bits || apart || zones[0] || zones[1]; }
};

/// The tags of a node's eight children, one row a field. A zone is an interval, since a child may span several.
struct alignas(64) TagNode {
  enum Row : std::uint8_t {
    offers_low,
    wants_low,
    offers_high,
    wants_high,
    apart_0,
    apart_1,
    zone_0_first,
    zone_0_last,
    zone_1_first,
    zone_1_last,
    row_count,
  };

  std::int32_t rows[row_count][8];

  /// Keeps the order of zones under the signed comparison that SIMD has.
  static constexpr std::int32_t signed_zone(std::uint32_t zone) {
    return static_cast<std::int32_t>(zone ^ 0x80000000U);
  }

  void set(unsigned lane, const Tag& tag);
  /// Makes `lane` stand for the first `count` lanes of `children`: it rejects only what all of them reject.
  void summarise(unsigned lane, const TagNode& children, unsigned count, BitTest test);
};

}  // namespace tamis::spatial
