#include "pairs/plan.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace tamis::pairs {
namespace {

/// A kind needs this share of all members, which bounds the number of groups, and this many.
constexpr std::size_t most_kinds = 128;
constexpr std::size_t least_members = 64;
/// A kind that takes part in more walks than this is cheaper in the common group.
constexpr double most_walks = 4.5;

constexpr int key_levels = 3;

/// Level 0 is the whole profile, level 1 leaves out the group, and level 2 the mask too.
Plan::Key key_at(int level, const Profile& profile) {
  return {level, profile.is_static, profile.offers, level < 2 ? profile.wants : 0, level < 1 ? profile.apart : 0};
}

std::uint32_t common_group(bool is_static) { return is_static ? 1 : 0; }

/// The classes with one key.
struct Kind {
  Plan::Key key;
  Summary summary;
  std::size_t members = 0;

  bool is_static() const { return std::get<bool>(key); }
};

/// Every class joins a kind at the finest level at which that has enough members, or none.
std::vector<Kind> populous_kinds(std::span<const Profile> profiles, std::span<const Sieve::Class> classes) {
  std::size_t total = 0;
  std::vector<std::uint32_t> left;
  for (std::uint32_t id = 0; id < classes.size(); ++id) {
    total += classes[id].size;
    if (classes[id].size > 0) left.push_back(id);
  }
  const std::size_t enough = std::max(total / most_kinds, least_members);

  // Classes with one key are adjacent in this order, at every level.
  std::ranges::sort(left, {}, [&](std::uint32_t id) { return key_at(0, profiles[id]); });
  std::vector<Kind> kinds;
  for (int level = 0; level < key_levels; ++level) {
    std::vector<std::uint32_t> too_few;
    for (auto begin = left.begin(); begin != left.end();) {
      Kind kind{key_at(level, profiles[*begin])};
      auto end = begin;
      for (; end != left.end() && key_at(level, profiles[*end]) == kind.key; ++end) {
        kind.summary.add(profiles[*end], false);
        kind.members += classes[*end].size;
      }
      if (kind.members >= enough) {
        kinds.push_back(kind);
      } else {
        too_few.insert(too_few.end(), begin, end);
      }
      begin = end;
    }
    left = std::move(too_few);
  }
  return kinds;
}

}  // namespace

Plan::Plan(std::span<const Profile> profiles, std::span<const Sieve::Class> classes, spatial::BitTest test) {
  const std::vector<Kind> kinds = populous_kinds(profiles, classes);

  // Kinds that meet the same kinds lose nothing by sharing a tree. The last place in a row says whether it is static.
  struct Alike {
    std::vector<std::size_t> kinds;
    std::size_t members = 0;
  };
  std::map<std::vector<bool>, Alike> by_row;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    std::vector<bool> row;
    row.reserve(kinds.size() + 1);
    for (const Kind& other : kinds) row.push_back(kinds[i].summary.may_meet(other.summary, test));
    row.push_back(kinds[i].is_static());
    by_row[row].kinds.push_back(i);
    by_row[row].members += kinds[i].members;
  }

  for (const auto& [row, alike] : by_row) {
    double walks = 0;  // a walk costs about as much as the smaller of its trees
    for (const auto& [other_row, other] : by_row) {
      if (!row[other.kinds.front()]) continue;
      walks += std::min(1.0, static_cast<double>(other.members) / static_cast<double>(alike.members));
    }
    const std::uint32_t group = walks > most_walks ? common_group(row.back()) : groups_++;
    for (const std::size_t kind : alike.kinds) group_by_key_[kinds[kind].key] = group;
  }
}

std::uint32_t Plan::group_of(const Profile& profile) const {
  for (int level = 0; level < key_levels; ++level) {
    const auto found = group_by_key_.find(key_at(level, profile));
    if (found != group_by_key_.end()) return found->second;
  }
  return common_group(profile.is_static);
}

}  // namespace tamis::pairs
