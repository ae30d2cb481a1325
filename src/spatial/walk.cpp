#include "spatial/walk.hpp"

#include <algorithm>

namespace tamis::spatial {

void plan_walk(const PackedTree& a, const PackedTree& b, TagTests tests, BitTest bit_test,
               std::vector<WalkTask>& tasks) {
  if (a.empty() || b.empty()) return;
  const auto share_out = [&](const PackedTree& from, const PackedTree& to, std::uint32_t level, std::uint32_t grain) {
    const std::uint32_t entries = from.levels[level].entries;
    for (std::uint32_t begin = 0; begin < entries; begin += grain) {
      tasks.push_back({&from, &to, tests, bit_test, level, begin, std::min(begin + grain, entries)});
    }
  };

  if (scans_zones(a, b)) {
    tests.zones = {};  // the scan stays within each
    return share_out(a, a, 1, 512);
  }
  if (&a == &b) {
    // Each pair is found below the two siblings at which its paths part. The work below an entry follows its surface.
    for (std::uint32_t level = a.top(); level > 0; --level) share_out(a, a, level, std::max(2048U >> (2 * level), 1U));
    return;
  }
  const bool a_is_smaller = a.levels[0].entries <= b.levels[0].entries;
  const PackedTree& smaller = a_is_smaller ? a : b;
  constexpr std::uint32_t level_of_512_boxes = 3;
  share_out(smaller, a_is_smaller ? b : a, std::min(level_of_512_boxes, smaller.top()), 2);
}

}  // namespace tamis::spatial
