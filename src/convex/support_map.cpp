#include "convex/support_map.hpp"

#include <algorithm>
#include <numeric>

#include "tamis/core/interrupt.hpp"

namespace tamis::convex {
namespace {

using CornerList = std::vector<std::uint32_t>;

/// A square of directions on one face of the cube, in cells.
struct CellBlock {
  int face, row, column, width;

  Vec3 direction(int corner, int side) const {
    Vec3 at;
    at[face / 2] = face % 2 == 0 ? 1 : -1;
    at[(face / 2 + 1) % 3] = 2.0 * (row + corner % 2 * width) / side - 1;
    at[(face / 2 + 2) % 3] = 2.0 * (column + (corner < 2 ? 0 : width)) / side - 1;
    return at;
  }
};

/// A corner that another beats at all four corners of the block is beaten throughout it.
CornerList contenders(std::span<const Vec3> corners, const CornerList& list, const CellBlock& block, int side) {
  using Heights = std::array<double, 4>;
  const std::array<Vec3, 4> ways{block.direction(0, side), block.direction(1, side), block.direction(2, side),
                                 block.direction(3, side)};
  const auto heights_of = [&](std::uint32_t corner) {
    const Vec3& at = corners[corner];
    return Heights{dot(at, ways[0]), dot(at, ways[1]), dot(at, ways[2]), dot(at, ways[3])};
  };
  std::array<Heights, 4> leaders;
  leaders.fill(heights_of(list[0]));
  for (const std::uint32_t corner : list) {
    const Heights heights = heights_of(corner);
    for (std::size_t way = 0; way < 4; ++way) {
      if (heights[way] > leaders[way][way]) leaders[way] = heights;
    }
  }
  CornerList kept;
  kept.reserve(list.size());
  for (const std::uint32_t corner : list) {
    const Heights own = heights_of(corner);
    const auto beats = [&](const Heights& h) {
      return h[0] > own[0] && h[1] > own[1] && h[2] > own[2] && h[3] > own[3];
    };
    if (std::none_of(leaders.begin(), leaders.end(), beats)) kept.push_back(corner);
  }
  return kept;
}

/// Quarters the block down to single cells, each time with fewer corners to look at.
void fill_cells(std::span<const Vec3> corners, const CornerList& list, const CellBlock& block, int side,
                std::vector<CornerList>& cells) {
  if (corners.size() >= 4096) poll_interrupt();
  CornerList kept = list.size() <= 4 ? list : contenders(corners, list, block, side);
  if (block.width == 1) {
    cells[static_cast<std::size_t>(block.face * side + block.row) * side + block.column] = std::move(kept);
    return;
  }
  const int half = block.width / 2;
  for (const int row : {block.row, block.row + half}) {
    for (const int column : {block.column, block.column + half})
      fill_cells(corners, kept, {block.face, row, column, half}, side, cells);
  }
}

}  // namespace

SupportMap::SupportMap(std::span<const Vec3> corners) : side_(4), starts_{0} {
  while (side_ < 64 && static_cast<std::size_t>(side_) * side_ < corners.size()) side_ *= 2;
  CornerList all(corners.size());
  std::iota(all.begin(), all.end(), 0U);
  std::vector<CornerList> cells(static_cast<std::size_t>(6) * side_ * side_);
  for (int face = 0; face < 6; ++face) fill_cells(corners, all, {face, 0, 0, side_}, side_, cells);
  for (CornerList& list : cells) {
    list.resize((list.size() + 3) / 4 * 4, list.back());
    for (std::size_t i = 0; i < list.size(); i += 4)
      groups_.push_back({list[i], list[i + 1], list[i + 2], list[i + 3]});
    starts_.push_back(static_cast<std::uint32_t>(groups_.size()));
  }
}

}  // namespace tamis::convex
