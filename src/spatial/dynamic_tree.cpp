#include "spatial/dynamic_tree.hpp"

namespace tamis::spatial {

void DynamicTree::mark_all_moved() {
  settled_.mark_all_moved();
  recent_.mark_all_moved();
}

void DynamicTree::update(const TreeSource& source, Slots& slots, bool may_settle) {
  recent_cost_ += recent_.size();
  // Once everything is refitted anyway, sorting too costs about what walking a second tree would.
  if (may_settle && recent_.size() > 0 && (settled_.all_moved() || recent_cost_ * 2 > settled_.size())) {
    settled_.absorb(recent_);
    recent_cost_ = 0;
  }
  for (const std::uint32_t flag : {0U, in_recent}) {
    BoxTree& tree = tree_of(flag);
    if (!tree.update(source)) continue;
    std::uint32_t slot = flag;
    for (const std::uint32_t id : tree.packed().ids) slots[id] = slot++;
  }
}

}  // namespace tamis::spatial
