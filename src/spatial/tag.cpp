#include "spatial/tag.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace tamis::spatial {

void TagNode::set(unsigned lane, const Tag& tag) {
  rows[offers_low][lane] = static_cast<std::int32_t>(tag.offers);
  rows[wants_low][lane] = static_cast<std::int32_t>(tag.wants);
  rows[offers_high][lane] = static_cast<std::int32_t>(tag.offers >> 32);
  rows[wants_high][lane] = static_cast<std::int32_t>(tag.wants >> 32);
  for (unsigned i = 0; i < 2; ++i) {
    rows[apart_0 + i][lane] = static_cast<std::int32_t>(tag.apart[i]);
    rows[zone_0_first + 2 * i][lane] = signed_zone(tag.zones[i]);
    rows[zone_0_last + 2 * i][lane] = signed_zone(tag.zones[i] == 0 ? UINT32_MAX : tag.zones[i]);
  }
}

void TagNode::summarise(unsigned lane, const TagNode& children, unsigned count, BitTest test) {
  const auto fold = [&](Row row, auto combine) {
    const std::int32_t* values = children.rows[row];
    rows[row][lane] = std::accumulate(values + 1, values + count, values[0], combine);
  };
  for (const Row row : {offers_low, wants_low, offers_high, wants_high}) {
    if (test == BitTest::neither) {
      fold(row, std::bit_and());
    } else {
      fold(row, std::bit_or());
    }
  }
  for (const Row row : {apart_0, apart_1}) fold(row, [](std::int32_t a, std::int32_t b) { return a == b ? a : 0; });
  for (const Row row : {zone_0_first, zone_1_first}) fold(row, std::ranges::min);
  for (const Row row : {zone_0_last, zone_1_last}) fold(row, std::ranges::max);
}

}  // namespace tamis::spatial
