#include "spatial/needles.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace tamis::spatial {

bool NeedleWalks::pay_for(const PackedTree& a, const PackedTree& b) {
  // A few boxes among many are a query each, for which the many need no new tree.
  const std::size_t enough = std::max(a.ids.size(), b.ids.size()) / 16;
  return std::ranges::any_of(a.sheaves, [&](const Sheaf& sheaf) {
    const auto crosses = [&](const Sheaf& other) { return other.size > enough && other.thin_axes != sheaf.thin_axes; };
    return sheaf.size > enough && std::ranges::any_of(b.sheaves, crosses);
  });
}

void NeedleWalks::plan(const PackedTree& a, const PackedTree& b, TagTests tests, const TreeSource& source,
                       std::vector<WalkTask>& tasks) {
  // A sheaf's first tree is for its largest partner. It also serves the pairs within the sheaf, which cost about as
  // much to find as those with that partner, and any partner so small that its worst walk costs less than a sort.
  const bool within = &a == &b;
  std::array<std::array<const PackedTree*, 1 << 3>, 2> first_trees{};  // of a and of b, by thin axes
  const auto tree_for = [&](const PackedTree& from, const Sheaf& sheaf, const Sheaf& partner) -> const PackedTree& {
    const PackedTree*& first = first_trees[&from == &a ? 0 : 1][sheaf.thin_axes];
    if (first == nullptr) return *(first = &build(from, sheaf, partner, source));
    return partner.size <= 32 ? *first : build(from, sheaf, partner, source);
  };
  for (std::size_t i = 0; i < a.sheaves.size(); ++i) {
    const Sheaf& sheaf = a.sheaves[i];
    for (const Sheaf& other : std::span(b.sheaves).subspan(within ? i + 1 : 0)) {
      const PackedTree& own = tree_for(a, sheaf, other);
      plan_walk(own, tree_for(b, other, sheaf), tests, source.bit_test, tasks);
    }
    if (!within) continue;
    const PackedTree& own = *first_trees[0][sheaf.thin_axes];
    plan_walk(own, own, tests, source.bit_test, tasks);
  }
}

const PackedTree& NeedleWalks::build(const PackedTree& from, const Sheaf& sheaf, const Sheaf& partner,
                                     TreeSource source) {
  if (trees_in_use_ == trees_.size()) trees_.emplace_back();
  BoxTree& tree = trees_[trees_in_use_++];
  tree.assign(std::span(from.ids).subspan(sheaf.first_slot, sheaf.size));
  source.partner_sides = partner.typical_sides;
  tree.update(source);
  return tree.packed();
}

}  // namespace tamis::spatial
