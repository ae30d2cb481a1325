#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/scratch.hpp"
#include "pairs/plan.hpp"
#include "spatial/dynamic_tree.hpp"

namespace tamis::pairs {

/// The members that share a pair of trees.
struct Bucket {
  spatial::DynamicTree tree;
  Summary summary;
  bool has_envs = false;  ///< all of its members have an env, or none has
  bool tagged = false;
  bool changed = false;
};

/// Two buckets, or one, that may hold pairs.
struct Meeting {
  std::uint32_t a, b;
  spatial::TagTests tests;
};

/// A sieve's members, sorted into buckets with a tree each, and the table of which buckets may meet.
/// The caller keeps the boxes. Adding a member leaves the trees valid for the others; any other edit needs an `update`.
class Forest {
 public:
  explicit Forest(Sieve sieve);

  /// Adds a member, or changes one.
  void set(std::uint32_t id, const Traits& traits);
  void remove(std::uint32_t id);
  void mark_moved(std::uint32_t id);
  void mark_all_moved();
  void mark_recent_moved();
  /// Moves a member to the recent trees.
  void unsettle(std::uint32_t id);
  /// Without `may_settle`, no member joins a settled tree.
  void update(spatial::Boxes boxes, const Executor& executor, bool may_settle = true);
  /// Whether floats could not tell the boxes apart at the last update. The next must then be given the exact ones.
  bool needs_doubles() const { return doubles_ || floats_are_too_coarse(); }

  void include(std::uint32_t a, std::uint32_t b, bool listed) { sieve_.include(a, b, listed); }
  void exclude(Party a, Party b, bool listed) { sieve_.exclude(a, b, listed); }
  void forget_body(std::uint32_t body) { sieve_.forget_body(body); }

  const Sieve& sieve() const { return sieve_; }
  std::span<const Bucket> buckets() const { return buckets_; }
  std::span<const Meeting> meetings() const { return meetings_; }
  /// The members of positive groups, once more: they meet whatever the buckets say.
  const spatial::DynamicTree& circles() const { return circles_.tree; }
  spatial::Tag tag_of(std::uint32_t id) const;
  spatial::BitTest bit_test() const { return bit_test_; }
  /// Whether most members are in envs so small that a walk scans them.
  bool has_mostly_small_envs() const;
  /// Whether a meeting's tests leave only pairs that the sieve allows.
  bool meetings_are_exact() const { return profiles_are_exact_ && !sieve_.has_listed_pairs(); }

  static std::uint32_t zone_of_env(std::uint32_t env) { return env + 1; }  // `none` wraps to no zone

 private:
  Bucket& bucket_of(const Sieve::Member& member) {
    return buckets_[2 * group_of_class_[member.class_id] + (member.env != Sieve::none ? 1 : 0)];
  }
  void plant(std::uint32_t id);
  void uproot(std::uint32_t id);
  void replan();
  void list_meetings();
  void update_trees(spatial::Boxes boxes, const Executor& executor, bool may_settle);
  bool floats_are_too_coarse() const;
  spatial::Tag circle_tag_of(std::uint32_t id) const;

  Sieve sieve_;
  spatial::BitTest bit_test_;
  Plan plan_;
  std::vector<Profile> profiles_;  ///< by class
  std::vector<std::uint32_t> group_of_class_;
  std::vector<Bucket> buckets_;  ///< two for each group of the plan: without envs, then with
  Bucket circles_;
  spatial::DynamicTree::Slots slots_, circle_slots_;
  std::vector<Meeting> meetings_;
  std::size_t edits_until_replan_ = 0;
  bool meetings_changed_ = false, profiles_are_exact_ = true, doubles_ = false;
  Scratch<spatial::SortMemory> sort_memory_;
};

}  // namespace tamis::pairs
