#include "pairs/forest.hpp"

#include <algorithm>
#include <utility>

namespace tamis::pairs {
namespace {

/// A plan serves for at least this many edits, and for half as many as it has members, so each pays a constant share.
constexpr std::size_t least_edits_between_plans = 64;

/// A slot keeps its top bit for a flag.
constexpr std::uint32_t most_members = INT32_MAX;

/// Places in a tag's zones.
constexpr std::size_t circle_zone = 0, env_zone = 1;

[[noreturn]] void fail_too_many_members() { fail("there can be at most 2147483647 colliders or boxes"); }

}  // namespace

Forest::Forest(Sieve sieve)
    : sieve_(std::move(sieve)),
      bit_test_(bit_test_of(sieve_.scheme())),
      group_of_class_(sieve_.classes().size()),
      slots_(sieve_.size()) {
  if (sieve_.size() > most_members) fail_too_many_members();
  for (std::uint32_t class_id = 0; class_id < sieve_.classes().size(); ++class_id) {
    profiles_.push_back(profile_of(sieve_, sieve_.classes()[class_id], class_id));
  }
  replan();
}

void Forest::set(std::uint32_t id, const Traits& traits) {
  refuse(sieve_.check(traits));
  if (id >= most_members) fail_too_many_members();
  if (sieve_.contains(id)) uproot(id);
  sieve_.set(id, traits);
  slots_.resize(sieve_.size());

  const std::uint32_t class_id = sieve_.members()[id].class_id;
  const Sieve::Class& joined = sieve_.classes()[class_id];
  if (joined.size == 1) {
    profiles_.resize(sieve_.classes().size());
    group_of_class_.resize(sieve_.classes().size());
    profiles_[class_id] = profile_of(sieve_, joined, class_id);
    group_of_class_[class_id] = plan_.group_of(profiles_[class_id]);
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
  const Profile& profile = profiles_[member.class_id];
  Bucket& bucket = bucket_of(member);
  bucket.tree.insert(id, slots_);
  bucket.changed = true;
  meetings_changed_ |= bucket.summary.add(profile, member.body != Sieve::none);
  profiles_are_exact_ &= profile.exact;
  if (profile.circle != 0) {
    circle_slots_.resize(sieve_.size());
    circles_.tree.insert(id, circle_slots_);
    circles_.changed = true;
  }
}

void Forest::uproot(std::uint32_t id) {
  const Sieve::Member& member = sieve_.members()[id];
  if (!member.enabled) return;
  Bucket& bucket = bucket_of(member);
  bucket.tree.erase(id, slots_);
  bucket.changed = true;
  if (profiles_[member.class_id].circle != 0) {
    circles_.tree.erase(id, circle_slots_);
    circles_.changed = true;
  }
}

void Forest::unsettle(std::uint32_t id) {
  uproot(id);
  plant(id);
}

void Forest::mark_moved(std::uint32_t id) {
  const Sieve::Member& member = sieve_.members()[id];
  if (!member.enabled) return;
  Bucket& bucket = bucket_of(member);
  bucket.tree.mark_moved(id, slots_);
  bucket.changed = true;
  if (!circle_slots_.empty() && profiles_[member.class_id].circle != 0) {
    circles_.tree.mark_moved(id, circle_slots_);
    circles_.changed = true;
  }
}

void Forest::mark_all_moved() {
  for (Bucket& bucket : buckets_) {
    bucket.tree.mark_all_moved();
    bucket.changed = true;
  }
  circles_.tree.mark_all_moved();
  circles_.changed = true;
}

void Forest::mark_recent_moved() {
  const auto mark = [](Bucket& bucket) { bucket.changed |= bucket.tree.mark_recent_moved(); };
  std::ranges::for_each(buckets_, mark);
  mark(circles_);
}

void Forest::update(spatial::Boxes boxes, const Executor& executor, bool may_settle) {
  if (may_settle && edits_until_replan_ == 0) replan();
  if (meetings_changed_) list_meetings();
  update_trees(boxes, executor, may_settle);
  if (boxes.exact != nullptr && floats_are_too_coarse() != doubles_) {
    doubles_ = !doubles_;
    mark_all_moved();
    update_trees(boxes, executor, may_settle);
  }
}

void Forest::replan() {
  plan_ = Plan(profiles_, sieve_.classes(), bit_test_);
  std::size_t members = 0;
  for (std::size_t class_id = 0; class_id < profiles_.size(); ++class_id) {
    members += sieve_.classes()[class_id].size;
    group_of_class_[class_id] = plan_.group_of(profiles_[class_id]);
  }
  edits_until_replan_ = least_edits_between_plans + members / 2;

  buckets_.assign(std::size_t{2} * plan_.groups(), {});
  for (std::size_t i = 0; i < buckets_.size(); ++i) buckets_[i].has_envs = i % 2 == 1;
  circles_ = {};
  meetings_changed_ = profiles_are_exact_ = true;
  doubles_ = false;
  for (std::uint32_t id = 0; id < sieve_.size(); ++id) plant(id);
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

void Forest::update_trees(spatial::Boxes boxes, const Executor& executor, bool may_settle) {
  const auto tag = [this](std::uint32_t id) { return tag_of(id); };
  const auto circle_tag = [this](std::uint32_t id) { return circle_tag_of(id); };
  spatial::TreeSource source{.boxes = boxes,
                             .layout = {boxes.dimensions, doubles_},
                             .bit_test = bit_test_,
                             .tag_of = tag,
                             .executor = executor,
                             .memory = sort_memory_};
  for (Bucket& bucket : buckets_) {
    if (!std::exchange(bucket.changed, false)) continue;
    source.tagged = bucket.tagged;
    source.zoned[env_zone] = bucket.has_envs;
    bucket.tree.update(source, slots_, may_settle);
  }
  if (std::exchange(circles_.changed, false)) {
    source.tagged = source.zoned[circle_zone] = source.zoned[env_zone] = true;
    source.tag_of = circle_tag;
    circles_.tree.update(source, circle_slots_, may_settle);
  }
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
  const Profile& profile = profiles_[member.class_id];
  return {profile.offers, profile.wants, {profile.apart, member.body + 1}, {0, zone_of_env(member.env)}};
}

spatial::Tag Forest::circle_tag_of(std::uint32_t id) const {
  const Profile& profile = profiles_[sieve_.members()[id].class_id];
  spatial::Tag tag = tag_of(id);
  tag.apart[0] = profile.is_static ? 1 : 0;
  tag.zones[circle_zone] = profile.circle;
  return tag;
}

}  // namespace tamis::pairs
