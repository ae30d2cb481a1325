#include "world/contacts/pair_rules.hpp"

#include <algorithm>
#include <bit>

#include "world/contacts/seams.hpp"
#include "world/one_sided.hpp"
#include "world/state.hpp"

namespace tamis {
namespace {

template <int D>
bool blocks(const WorldState<D>& world, std::uint32_t tile, std::uint32_t mover) {
  return cached_response(world, tile, mover) == Response::block;
}

/// `keeps(normal, distance)` decides on the contact, so that manifolds change nothing about who touches, and then on
/// each of several manifolds.
template <int D, class Keeps>
void keep_where(Finding<D>& finding, const Keeps& keeps) {
  if (!finding.contact) return;
  if (!keeps(finding.contact->normal, finding.contact->distance)) {
    finding.contact.reset();
    return finding.manifolds.clear();
  }
  if (finding.manifolds.size() < 2) return;
  const auto goes = [&](const Manifold<D>& manifold) { return !keeps(manifold.normal, manifold.points[0].distance); };
  if (!std::ranges::all_of(finding.manifolds, goes)) std::erase_if(finding.manifolds, goes);
}

template <int D>
void keep_deep_points(Finding<D>& finding, double margin) {
  keep_where(finding, [&](const Vec<D>& /*normal*/, double distance) { return distance <= margin; });
  for (Manifold<D>& manifold : finding.manifolds) {
    const auto first = manifold.points.begin();
    const auto is_shallow = [&](const ManifoldPoint<D>& point) { return point.distance > margin; };
    manifold.count = static_cast<std::uint32_t>(std::remove_if(first + 1, first + manifold.count, is_shallow) - first);
  }
}

}  // namespace

template <int D>
Response cached_response(const WorldState<D>& world, std::uint32_t a, std::uint32_t b) {
  const Sieve& sieve = world.sieve();
  if (!sieve.include_entries().empty()) return sieve.decide(a, b).response;
  // The pair has passed all other rules, so its classes decide, which spares two cache misses.
  return sieve.decide(sieve.classes()[world.placed[a].class_id], sieve.classes()[world.placed[b].class_id]).response;
}

template <int D>
void PairRules<D>::prepare(const WorldState<D>& world, std::span<const std::uint64_t> pairs) {
  world_ = &world;
  statics_near_.clear();
  near_many_.clear();
  if (world.static_count > 1) {
    for (const std::uint64_t pair : pairs) {
      const bool a_is_static = world.is_static(high_half(pair));
      if (a_is_static == world.is_static(low_half(pair))) continue;
      statics_near_.push_back(a_is_static ? std::rotl(pair, 32) : pair);
      prefetch(world.placed[low_half(statics_near_.back())]);
    }
    sort_in_place(statics_near_);
    keep_blockers_of_many();
  }
  any_may_apply_ = world.options.margin < 0 || world.has_one_sided() || !near_many_.empty();
}

template <int D>
void PairRules<D>::keep_blockers_of_many() {
  const auto lets_through = [this](std::uint64_t pair) { return !blocks(*world_, low_half(pair), high_half(pair)); };
  auto kept = statics_near_.begin();
  for (auto first = kept, end = kept; first != statics_near_.end(); first = end) {
    const std::uint32_t mover = high_half(*first);
    end = std::find_if(first, statics_near_.end(), [&](std::uint64_t pair) { return high_half(pair) != mover; });
    if (end - first < 2) continue;
    const auto blockers_end = std::remove_if(first, end, lets_through);
    if (blockers_end - first < 2) continue;
    near_many_.add(mover);
    if (first_near_.size() <= mover) first_near_.resize(world_->placed.size());
    first_near_[mover] = static_cast<std::uint32_t>(kept - statics_near_.begin());
    for (; first != blockers_end; ++first) *kept++ = *first;
  }
  statics_near_.erase(kept, statics_near_.end());
}

template <int D>
bool PairRules<D>::may_have_seam(std::uint32_t a, std::uint32_t b) const {
  const auto is_listed = [this](std::uint32_t tile, std::uint32_t mover) {
    if (!near_many_.contains(mover)) return false;
    const std::span<const std::uint64_t> near = statics_near(mover);
    return std::ranges::find(near, pack(mover, tile)) != near.end();
  };
  return is_listed(a, b) || is_listed(b, a);
}

template <int D>
std::span<const std::uint64_t> PairRules<D>::statics_near(std::uint32_t mover) const {
  const auto first = statics_near_.begin() + first_near_[mover];
  return {first,
          std::find_if(first, statics_near_.end(), [&](std::uint64_t pair) { return high_half(pair) != mover; })};
}

template <int D>
bool PairRules<D>::concerns(std::uint32_t a, std::uint32_t b) const {
  return may_have_seam(a, b) || may_drop_points(a, b);
}

template <int D>
bool PairRules<D>::may_drop_points(std::uint32_t a, std::uint32_t b) const {
  return world_->options.margin < 0 || world_->one_sided(a) || world_->one_sided(b);
}

template <int D>
bool PairRules<D>::may_change(std::uint32_t a, std::uint32_t b, const Manifold<D>& manifold) const {
  return may_drop_points(a, b) ||
         !is_clear_of_seams(*world_, a, b, statics_near(world_->is_static(a) ? b : a), manifold);
}

template <int D>
void PairRules<D>::apply(std::uint32_t a, std::uint32_t b, Finding<D>& finding) const {
  const WorldState<D>& world = *world_;
  if (may_have_seam(a, b)) mend_seams(world, a, b, statics_near(world.is_static(a) ? b : a), finding);
  if (world.options.margin < 0) keep_deep_points(finding, world.options.margin);
  if (const std::optional<Vec<D>> side = world.one_sided(a)) {
    keep_where(finding, [&](const Vec<D>& normal, double distance) {
      return one_sided_blocks(world.placed[a], *side, world.placed[b], normal, distance);
    });
  }
  if (const std::optional<Vec<D>> side = world.one_sided(b)) {
    keep_where(finding, [&](const Vec<D>& normal, double distance) {
      return one_sided_blocks(world.placed[b], *side, world.placed[a], -normal, distance);
    });
  }
}

template Response cached_response(const WorldState<2>&, std::uint32_t, std::uint32_t);
template Response cached_response(const WorldState<3>&, std::uint32_t, std::uint32_t);
template class PairRules<2>;
template class PairRules<3>;

}  // namespace tamis
