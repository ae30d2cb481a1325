#include "spatial/needles.hpp"

#include <algorithm>
#include <span>

namespace tamis::spatial {

bool NeedleWalks::pay_for(const PackedTree& a, const PackedTree& b) {
  // A few boxes among many are a query each, for which the many need no new tree.
  constexpr std::size_t greatest_imbalance = 8;
  if (a.sheaves.empty() || b.sheaves.empty()) return false;
  if (std::max(a.ids.size(), b.ids.size()) > greatest_imbalance * std::min(a.ids.size(), b.ids.size())) return false;
  const auto differs = [&](const Sheaf& sheaf) { return sheaf.thin_axes != a.sheaves.front().thin_axes; };
  return std::ranges::any_of(a.sheaves, differs) || std::ranges::any_of(b.sheaves, differs);
}

void NeedleWalks::plan(const PackedTree& a, const PackedTree& b, TagTests tests, const TreeSource& source,
                       std::vector<WalkTask>& tasks) {
  const bool within = &a == &b;
  const std::span<const Sheaf> others = b.sheaves;
  const PackedTree* last_built = nullptr;
  for (std::size_t i = 0; i < a.sheaves.size(); ++i) {
    const Sheaf& sheaf = a.sheaves[i];
    // Any of a sheaf's trees serves for the pairs within it. The last sheaf's was built as a partner.
    const PackedTree* own = last_built;
    for (const Sheaf& other : others.subspan(within ? i + 1 : 0)) {
      own = &build(a, sheaf, other, source);
      last_built = &build(b, other, sheaf, source);
      plan_walk(*own, *last_built, tests, source.bit_test, tasks);
    }
    if (within) plan_walk(*own, *own, tests, source.bit_test, tasks);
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
