#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>

#include "pairs/summary.hpp"

namespace tamis::pairs {

/// Sorts any number of classes into a bounded number of groups, each of which gets its own trees.
///
/// A tree of its own pays for a populous class that meets few others. The rest share one of two common groups, static
/// and not, where tags do the pruning: one walk there costs less than a walk for each two of them.
class Plan {
 public:
  /// Only the two common groups.
  Plan() = default;
  /// `profiles` and `classes` go by class id.
  Plan(std::span<const Profile> profiles, std::span<const Sieve::Class> classes, spatial::BitTest test);

  /// Also takes classes that came after the plan.
  std::uint32_t group_of(const Profile& profile) const;
  std::uint32_t groups() const { return groups_; }

  /// A profile with some of its fields left out, so that it stands for more classes.
  using Key = std::tuple<int, bool, std::uint64_t, std::uint64_t, std::uint32_t>;

 private:
  std::map<Key, std::uint32_t> group_by_key_;
  std::uint32_t groups_ = 2;
};

}  // namespace tamis::pairs
