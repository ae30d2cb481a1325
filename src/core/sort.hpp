#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tamis {

/// Two numbers as one that sorts by `high` first.
constexpr std::uint64_t pack(std::uint32_t high, std::uint32_t low) { return std::uint64_t{high} << 32 | low; }
constexpr std::uint32_t high_half(std::uint64_t packed) { return static_cast<std::uint32_t>(packed >> 32); }
constexpr std::uint32_t low_half(std::uint64_t packed) { return static_cast<std::uint32_t>(packed); }

/// Ascending, with SIMD.
void sort_packed(std::span<std::uint64_t> values);

/// Merges two ascending lists, with no branch on their contents.
void merge_packed(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
                  std::vector<std::uint64_t>& merged);

}  // namespace tamis
