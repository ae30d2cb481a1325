#include "scenes/grouping.hpp"

#include <algorithm>
#include <bit>

namespace tamis::bench {

std::uint32_t group_of(const Tag& tag, Split split) {
  if (split == Split::by_layer) return static_cast<std::uint32_t>(std::countr_zero(tag.layers));
  return split == Split::by_env ? tag.env.value_or(0) : 0;
}

Grouping make_grouping(std::span<const Tag> tags, Split split) {
  std::uint32_t moving_groups = 0;
  for (const Tag& tag : tags) moving_groups = std::max(moving_groups, group_of(tag, split) + 1);
  const bool has_statics = tags.back().is_static;

  Grouping grouping{.count = moving_groups + (has_statics ? 1 : 0)};
  std::vector<Tag> unions(grouping.count, {.layers = 0, .mask = 0});
  for (const Tag& tag : tags) {
    const std::uint32_t group = tag.is_static ? moving_groups : group_of(tag, split);
    grouping.group_of.push_back(group);
    Tag& all = unions[group];
    if (all.layers != 0 && (all.layers != tag.layers || all.mask != tag.mask)) grouping.test_bits = true;
    all.layers |= tag.layers;
    all.mask |= tag.mask;
  }
  for (std::uint32_t a = 0; a < moving_groups; ++a) {
    const std::uint32_t end = split == Split::by_env ? a + 1 : moving_groups;
    for (std::uint32_t b = a; b < end; ++b) {
      if (bits_match(unions[a], unions[b])) grouping.meetings.push_back({a, b});
    }
    if (has_statics) grouping.meetings.push_back({a, moving_groups});
  }
  return grouping;
}

}  // namespace tamis::bench
