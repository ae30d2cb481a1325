#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "spatial/box_tree.hpp"
#include "spatial/walk.hpp"

namespace tamis::spatial {

/// Walks among long thin boxes of several directions. In any one order, their leaves cross far more often than the
/// boxes touch. So each two directions get trees of their own, sorted mostly along the axis on which both are thin.
/// It holds nothing but working memory.
class NeedleWalks {
 public:
  /// Whether building such trees will cost less than walking these.
  static bool pay_for(const PackedTree& a, const PackedTree& b);

  /// Ends the life of the tasks planned so far.
  void clear() { trees_in_use_ = 0; }
  /// Like `plan_walk`. `source` must give the boxes and tags that the two trees have.
  void plan(const PackedTree& a, const PackedTree& b, TagTests tests, const TreeSource& source,
            std::vector<WalkTask>& tasks);

 private:
  const PackedTree& build(const PackedTree& from, const Sheaf& sheaf, const Sheaf& partner, TreeSource source);

  std::deque<BoxTree> trees_;  ///< tasks point into it
  std::size_t trees_in_use_ = 0;
};

}  // namespace tamis::spatial
