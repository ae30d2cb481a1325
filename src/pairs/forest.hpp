#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/id_set.hpp"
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
/// The caller keeps the boxes, and calls `update` after edits. A copy shares each tree until one of the two changes it.
class Forest {
 public:
  explicit Forest(Sieve sieve);

  /// Adds a member, or changes one.
  void set(std::uint32_t id, const Traits& traits);
  void remove(std::uint32_t id);
  void mark_moved(std::uint32_t id);
  void mark_moved(std::span<const std::uint32_t> ids);
  void mark_all_moved();
  void update(spatial::Boxes boxes, const Executor& executor);
  /// Whether floats could not tell the boxes apart at the last update. The next must then be given the exact ones.
  bool needs_doubles() const { return doubles_ || floats_are_too_coarse(); }

  void include(std::uint32_t a, std::uint32_t b, bool listed) { sieve_.include(a, b, listed); }
  void exclude(Party a, Party b, bool listed) { sieve_.exclude(a, b, listed); }
  void forget_body(std::uint32_t body) { sieve_.forget_body(body); }

  const Sieve& sieve() const { return sieve_; }
  std::span<const Bucket> buckets() const { return buckets_; }
  std::span<const Meeting> meetings() const { return meetings_; }
  /// The members of positive groups meet whatever the buckets say, so they are also in one more bucket, after the last.
  Meeting meeting_in_groups() const;
  /// Of a bucket that a meeting names.
  std::array<const spatial::PackedTree*, 2> trees_of(std::uint32_t bucket) const {
    return bucket_at(bucket).tree.trees();
  }
  /// Sets `probes` to a tree for each such bucket, of those members that are in it.
  void build_probes(const IdSet& members, spatial::Boxes boxes, const Executor& executor, spatial::SortMemory& memory,
                    std::vector<spatial::BoxTree>& probes) const;
  /// How many enabled members are not static.
  std::size_t moving_members() const;
  spatial::Tag tag_of(std::uint32_t id) const;
  spatial::BitTest bit_test() const { return bit_test_; }
  /// Whether most members are in envs so small that a walk scans them.
  bool has_mostly_small_envs() const;
  /// Whether a meeting's tests leave only pairs that the sieve allows.
  bool meetings_are_exact() const { return profiles_are_exact_ && !sieve_.has_listed_pairs(); }

  static std::uint32_t zone_of_env(std::uint32_t env) { return env + 1; }  // `none` wraps to no zone

 private:
  /// What the forest knows of a class.
  struct ClassEntry {
    Profile profile;
    std::uint32_t group = 0;  ///< in the plan
  };

  const Profile& profile_of_member(const Sieve::Member& member) const { return (*classes_)[member.class_id].profile; }
  std::uint32_t bucket_of(const Sieve::Member& member) const {
    return 2 * (*classes_)[member.class_id].group + (member.env != Sieve::none ? 1 : 0);
  }
  const Bucket& bucket_at(std::size_t index) const {
    return index < buckets_.size() ? buckets_[index] : positive_groups_;
  }
  /// Calls `use(source)` with what the trees of a bucket are built from.
  template <class Use>
  void with_source(const Bucket& bucket, spatial::Boxes boxes, const Executor& executor, spatial::SortMemory& memory,
                   const Use& use) const;
  void plant(std::uint32_t id);
  void uproot(std::uint32_t id);
  void replan();
  void list_meetings();
  void update_trees(spatial::Boxes boxes, const Executor& executor);
  bool floats_are_too_coarse() const;
  spatial::Tag group_tag_of(std::uint32_t id) const;

  Sieve sieve_;
  spatial::BitTest bit_test_;
  Shared<Plan> plan_;
  Shared<std::vector<ClassEntry>> classes_{std::in_place};
  std::vector<Bucket> buckets_;  ///< two for each group of the plan: without envs, then with
  Bucket positive_groups_;
  spatial::DynamicTree::Slots slots_, group_slots_;
  std::vector<Meeting> meetings_;
  std::size_t edits_until_replan_ = 0;
  bool meetings_changed_ = false, profiles_are_exact_ = true, doubles_ = false;
  Scratch<spatial::SortMemory> sort_memory_;
};

}  // namespace tamis::pairs
