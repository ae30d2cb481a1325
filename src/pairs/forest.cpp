#include "pairs/forest.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace tamis::pairs {
namespace {

/// How far ahead in a list of members their records are fetched.
constexpr std::size_t members_ahead = 32;

/// A plan serves for at least this many edits, and for half as many as it has members, so each pays a constant share.
constexpr std::size_t least_edits_between_plans = 64;

/// A slot keeps its top bit for a flag.
constexpr std::uint32_t most_members = INT32_MAX;

/// Places in a tag's zones.
constexpr std::size_t group_zone = 0, env_zone = 1;

[[noreturn]] void fail_too_many_members() { fail("there can be at most 2147483647 colliders or boxes"); }

}  // namespace

Forest::Forest(Sieve sieve) : sieve_(std::move(sieve)), bit_test_(bit_test_of(sieve_.scheme())) {
  if (sieve_.size() > most_members) fail_too_many_members();
  slots_.grow(sieve_.size());
  for (std::uint32_t class_id = 0; class_id < sieve_.classes().size(); ++class_id) {
    classes_.edit().push_back({profile_of(sieve_, sieve_.classes()[class_id], class_id)});
  }
  replan();
}

void Forest::set(std::uint32_t id, const Traits& traits) {
  refuse(sieve_.check(traits));
  if (id >= most_members) fail_too_many_members();
  if (sieve_.contains(id)) uproot(id);
  sieve_.set(id, traits);
  slots_.grow(sieve_.size());

  const std::uint32_t class_id = sieve_.members()[id].class_id;
  const Sieve::Class& joined = sieve_.classes()[class_id];
  if (joined.size == 1) {
    const Profile profile = profile_of(sieve_, joined, class_id);
    classes_.edit().resize(sieve_.classes().size());
    classes_.edit()[class_id] = {profile, plan_->group_of(profile)};
  }
  plant(id);
  if (edits_until_replan_ > 0) --edits_until_replan_;
}

void Forest::remove(std::uint32_t id) {
  if (sieve_.contains(id)) uproot(id);
  sieve_.remove(id);
  if (edits_until_replan_ > 0) --edits_until_replan_;
}

void Forest::plant(std::uint32_t id) {
  const Sieve::Member& member = sieve_.members()[id];
  if (!member.enabled) return;
  const Profile& profile = profile_of_member(member);
  Bucket& bucket = buckets_[bucket_of(member)];
  bucket.tree.insert(id, slots_);
  bucket.changed = true;
  meetings_changed_ |= bucket.summary.add(profile, member.body != Sieve::none);
  profiles_are_exact_ &= profile.exact;
  if (profile.positive_group != 0) {
    group_slots_.grow(sieve_.size());
    positive_groups_.tree.insert(id, group_slots_);
    positive_groups_.changed = true;
  }
}

void Forest::uproot(std::uint32_t id) {
  const Sieve::Member& member = sieve_.members()[id];
  if (!member.enabled) return;
  Bucket& bucket = buckets_[bucket_of(member)];
  bucket.tree.erase(id, slots_);
  bucket.changed = true;
  if (profile_of_member(member).positive_group != 0) {
    positive_groups_.tree.erase(id, group_slots_);
    positive_groups_.changed = true;
  }
}

void Forest::mark_moved(std::uint32_t id) {
  const Sieve::Member& member = sieve_.members()[id];
  if (!member.enabled) return;
  Bucket& bucket = buckets_[bucket_of(member)];
  bucket.tree.mark_moved(id, slots_);
  bucket.changed = true;
  if (!group_slots_.empty() && profile_of_member(member).positive_group != 0) {
    positive_groups_.tree.mark_moved(id, group_slots_);
    positive_groups_.changed = true;
  }
}

void Forest::mark_moved(std::span<const std::uint32_t> ids) {
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::uint32_t later = ids[std::min(i + members_ahead, ids.size() - 1)];
    hwy::Prefetch(&sieve_.members()[later]);
    if (later < slots_.size()) hwy::Prefetch(&slots_[later]);
    mark_moved(ids[i]);
  }
}

void Forest::mark_all_moved() {
  const auto mark = [](Bucket& bucket) {
    if (bucket.tree.size() == 0) return;
    bucket.tree.mark_all_moved();
    bucket.changed = true;
  };
  std::ranges::for_each(buckets_, mark);
  mark(positive_groups_);
}

void Forest::update(spatial::Boxes boxes, const Executor& executor) {
  if (edits_until_replan_ == 0) replan();
  if (meetings_changed_) list_meetings();
  update_trees(boxes, executor);
  if (boxes.has_exact() && floats_are_too_coarse() != doubles_) {
    doubles_ = !doubles_;
    mark_all_moved();
    update_trees(boxes, executor);
  }
}

void Forest::replan() {
  std::vector<ClassEntry>& classes = classes_.edit();
  std::vector<Profile> profiles(classes.size());
  std::ranges::transform(classes, profiles.begin(), &ClassEntry::profile);
  plan_ = Shared<Plan>(std::in_place, profiles, sieve_.classes(), bit_test_);
  std::size_t members = 0;
  for (std::size_t class_id = 0; class_id < classes.size(); ++class_id) {
    members += sieve_.classes()[class_id].size;
    classes[class_id].group = plan_->group_of(profiles[class_id]);
  }
  edits_until_replan_ = least_edits_between_plans + members / 2;

  buckets_.assign(std::size_t{2} * plan_->groups(), {});
  for (std::size_t i = 0; i < buckets_.size(); ++i) buckets_[i].has_envs = i % 2 == 1;
  positive_groups_ = {};
  meetings_changed_ = profiles_are_exact_ = true;
  doubles_ = false;
  // Most members are like the one before, and then change nothing but its tree.
  const auto kind_of = [](const Sieve::Member& member) {
    return std::tuple(member.class_id, member.enabled, member.body == Sieve::none, member.env == Sieve::none);
  };
  for (std::uint32_t id = 0; id < sieve_.size();) {
    const Sieve::Member& first = sieve_.members()[id];
    plant(id++);
    if (!first.enabled || profile_of_member(first).positive_group != 0) continue;
    spatial::DynamicTree& tree = buckets_[bucket_of(first)].tree;
    for (; id < sieve_.size() && kind_of(sieve_.members()[id]) == kind_of(first); ++id) tree.insert(id, slots_);
  }
}

void Forest::list_meetings() {
  meetings_.clear();
  const auto need_tags = [](Bucket& bucket) {
    bucket.changed |= !bucket.tagged;
    bucket.tagged = true;
  };
  for (std::uint32_t a = 0; a < buckets_.size(); ++a) {
    if (buckets_[a].has_envs) need_tags(buckets_[a]);  // queries held to an env read them too
    for (std::uint32_t b = a; b < buckets_.size(); ++b) {
      if (!buckets_[a].summary.may_meet(buckets_[b].summary, bit_test_)) continue;
      spatial::TagTests tests = buckets_[a].summary.tests_against(buckets_[b].summary, bit_test_);
      tests.zones[env_zone] = buckets_[a].has_envs && buckets_[b].has_envs;
      meetings_.push_back({a, b, tests});
      if (!tests.any()) continue;
      need_tags(buckets_[a]);
      need_tags(buckets_[b]);
    }
  }
  meetings_changed_ = false;
}

Meeting Forest::meeting_in_groups() const {
  const auto last = static_cast<std::uint32_t>(buckets_.size());
  return {last, last, {.apart = true, .zones = {true, true}}};
}

template <class Use>
void Forest::with_source(const Bucket& bucket, spatial::Boxes boxes, const Executor& executor,
                         spatial::SortMemory& memory, const Use& use) const {
  const bool of_groups = &bucket == &positive_groups_;
  const auto tag = [this, of_groups](std::uint32_t id) { return of_groups ? group_tag_of(id) : tag_of(id); };
  spatial::TreeSource source{.boxes = boxes,
                             .layout = {boxes.dimensions, doubles_},
                             .tagged = of_groups || bucket.tagged,
                             .bit_test = bit_test_,
                             .tag_of = tag,
                             .executor = executor,
                             .memory = memory};
  source.zoned[group_zone] = of_groups;
  source.zoned[env_zone] = of_groups || bucket.has_envs;
  use(source);
}

void Forest::update_trees(spatial::Boxes boxes, const Executor& executor) {
  const auto update = [&](Bucket& bucket, spatial::DynamicTree::Slots& slots) {
    if (!std::exchange(bucket.changed, false)) return;
    with_source(bucket, boxes, executor, sort_memory_,
                [&](const spatial::TreeSource& source) { bucket.tree.update(source, slots); });
  };
  for (Bucket& bucket : buckets_) update(bucket, slots_);
  update(positive_groups_, group_slots_);
}

void Forest::build_probes(const IdSet& members, spatial::Boxes boxes, const Executor& executor,
                          spatial::SortMemory& memory, std::vector<spatial::BoxTree>& probes) const {
  probes.resize(buckets_.size() + 1);
  for (spatial::BoxTree& probe : probes) probe.clear();
  for (std::size_t i = 0; i < members.size(); ++i) {
    hwy::Prefetch(&sieve_.members()[members[std::min(i + members_ahead, members.size() - 1)]]);
    const Sieve::Member& member = sieve_.members()[members[i]];
    if (!member.enabled) continue;
    probes[bucket_of(member)].append(members[i]);
    if (profile_of_member(member).positive_group != 0) probes.back().append(members[i]);
  }
  for (std::size_t i = 0; i < probes.size(); ++i) {
    with_source(bucket_at(i), boxes, executor, memory,
                [&](const spatial::TreeSource& source) { probes[i].update(source); });
  }
}

std::size_t Forest::moving_members() const {
  std::size_t count = 0;
  for (const Bucket& bucket : buckets_) count += bucket.summary.all_static() ? 0 : bucket.tree.size();
  return count;
}

bool Forest::floats_are_too_coarse() const {
  std::size_t cramped = 0;
  for (const Bucket& bucket : buckets_) cramped += bucket.tree.cramped_leaves();
  // At worst the cramped leaves all pair up, which may cost about as much as the rest of the walk.
  // Going back to floats takes far fewer, so that the trees do not change to and fro.
  return cramped * cramped * (doubles_ ? 16 : 1) > slots_.size() / spatial::fan_out + 16;
}

bool Forest::has_mostly_small_envs() const {
  std::size_t scanned = 0;
  for (const Bucket& bucket : buckets_) scanned += bucket.tree.trees()[0]->rest_of_zone.size();
  return scanned * 2 > slots_.size();
}

spatial::Tag Forest::tag_of(std::uint32_t id) const {
  const Sieve::Member& member = sieve_.members()[id];
  const Profile& profile = profile_of_member(member);
  return {profile.offers, profile.wants, {profile.apart, member.body + 1}, {0, zone_of_env(member.env)}};
}

spatial::Tag Forest::group_tag_of(std::uint32_t id) const {
  const Profile& profile = profile_of_member(sieve_.members()[id]);
  spatial::Tag tag = tag_of(id);
  tag.apart[0] = profile.is_static ? 1 : 0;
  tag.zones[group_zone] = profile.positive_group;
  return tag;
}

}  // namespace tamis::pairs
