#include "pairs/box_broad_phase.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "pairs/fat_box.hpp"
#include "spatial/scan.hpp"

namespace tamis::pairs {
namespace {

/// Boxes that one thread takes at a time.
constexpr std::size_t scan_grain = 4096;

template <int D>
[[gnu::always_inline]] inline Aabb<D> fat_box_for(const Aabb<D>& box, const Aabb<D>& before, const Forecast& forecast) {
  const BoxStep<D> step(box, before);
  const double largest = max_component(step.lengths());
  return largest <= forecast.too_fast ? step.fat_box(box, forecast.steps, forecast.slack * largest) : box;
}

}  // namespace

template <int D>
void BoxBroadPhase<D>::add(std::uint32_t id, Aabb<D> box, const Traits& traits) {
  cache_.set(id, traits);
  if (id >= boxes_.size()) fat_boxes_.resize(id + 1);
  boxes_.place(id, box);
  fat_boxes_.set(id, box);
}

template <int D>
void BoxBroadPhase<D>::exclude(Party a, Party b, bool listed) {
  cache_.exclude(a, b, listed);
  if (a.is_body && b.is_body) cache_.mark_all_stale();
}

template <int D>
void BoxBroadPhase<D>::find(const Executor& executor, std::size_t max_pairs, Buffer<Pair>& pairs) {
  const spatial::Boxes boxes = boxes_.view();
  bool is_cached = false;
  try {
    is_cached = period_ ? follow_moves(executor, max_pairs) : begin_period(executor, max_pairs);
  } catch (...) {
    if (period_) end_period();  // it has aged by a step whose pairs were not found
    throw;
  }
  if (is_cached) {
    const auto overlapping = [&](std::span<const std::uint64_t> near, std::uint64_t* kept) {
      return spatial::keep_overlapping(boxes, near, kept);
    };
    cache_.select(overlapping, executor, pairs);
  }
  if (period_ && (!is_cached || period_->age == period_->forecast.steps || period_->spent > period_->budget))
    end_period();
  if (!is_cached) {
    reset_fat_boxes(boxes_.moved());
    cache_.mark_all_stale();
    cache_.fit(boxes, executor);
    if (!cache_.search(boxes, executor, max_pairs)) fail_too_many_pairs(max_pairs);
    const std::span<const std::uint64_t> found = cache_.all(executor);
    pairs.resize(found.size());
    std::ranges::transform(found, pairs.begin(), unpack);
  }
  boxes_.forget_moves();
  last_count_ = pairs.size();
}

template <int D>
void BoxBroadPhase<D>::mark_moved(const IdSet& ids) {
  if (ids.has_range()) return cache_.mark_all_moved();
  ids.for_each([this](std::uint32_t id) { cache_.mark_moved(id); });
}

template <int D>
void BoxBroadPhase<D>::reset_fat_boxes(const IdSet& ids) {
  fat_boxes_lag_ |= ids.has_range();
  if (!fat_boxes_lag_) ids.for_each([this](std::uint32_t id) { fat_boxes_.copy(id, boxes_.rounded()); });
  mark_moved(ids);
}

template <int D>
Pace BoxBroadPhase<D>::measure_pace() const {
  constexpr std::size_t most_samples = 33;
  const IdSet& moved = boxes_.moved();
  std::array<Pace, most_samples> paces{};
  std::size_t count = 0;
  const std::size_t samples = std::min(most_samples, moved.size());
  for (std::size_t i = 0; i < samples; ++i) {
    const std::uint32_t id = moved[i * moved.size() / samples];
    const Aabb<D>& box = boxes_[id];
    const Aabb<D>& before = boxes_.before(id);
    if (!sieve().contains(id) || box == before) continue;
    const Vec<D> step = BoxStep<D>(box, before).lengths();
    paces[count++] = {dot(step, Vec<D>::all(1.0 / D)), max_component(step), shortest_side(box)};
  }
  const auto median = [&](double Pace::* field) {
    std::ranges::nth_element(paces.begin(), paces.begin() + count / 2, paces.begin() + count, {}, field);
    return paces[count / 2].*field;
  };
  return {median(&Pace::mean_step), median(&Pace::largest_step), median(&Pace::side)};
}

template <int D>
bool BoxBroadPhase<D>::begin_period(const Executor& executor, std::size_t max_pairs) {
  const Forest& forest = cache_.forest();
  if (!last_count_ || forest.needs_doubles()) return false;
  const std::optional<Forecast> forecast = lookahead_.forecast(measure_pace(), forest.has_mostly_small_envs());
  if (!forecast) return false;
  period_ = CachePeriod{*forecast};
  const IdSet& moved = boxes_.moved();
  loose_.add(moved);
  if (std::exchange(fat_boxes_lag_, false) && !moved.has_all(boxes_.size())) fat_boxes_ = boxes_.rounded();
  executor.parallel_for(moved.size(), scan_grain, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (std::size_t i = begin; i < end; ++i) {
      fat_boxes_.set(moved[i], fat_box_for(boxes_[moved[i]], boxes_.before(moved[i]), *forecast));
    }
  });
  mark_moved(moved);
  cache_.mark_all_stale();  // a plain step's pairs are those of the exact boxes, not of the rounded ones
  cache_.fit(fat_boxes_.view(), executor);
  const std::size_t worth_caching = std::min(max_pairs, 8 * (*last_count_ + moved.size()) + 64);
  if (forest.needs_doubles() || !cache_.search(fat_boxes_.view(), executor, worth_caching)) return false;
  period_->budget = moved.size() / 4 + cache_.all(executor).size() / 12 + 8;
  return true;
}

template <int D>
std::size_t BoxBroadPhase<D>::list_escapes(const Executor& executor) {
  const IdSet& moved = boxes_.moved();
  escaped_.resize(executor.threads());
  for (std::vector<std::uint32_t>& ids : escaped_) ids.clear();
  executor.parallel_for(moved.size(), scan_grain, [&](std::size_t begin, std::size_t end, unsigned worker) {
    if (moved.has_all(end)) {
      return spatial::find_escapes(boxes_.view(), fat_boxes_.view(), moved[begin], moved[end - 1] + 1,
                                   escaped_[worker]);
    }
    for (std::size_t i = begin; i < end; ++i) {
      if (!fat_boxes_.contains(moved[i], boxes_.rounded())) escaped_[worker].push_back(moved[i]);
    }
  });
  std::size_t count = 0;
  for (const std::vector<std::uint32_t>& ids : escaped_) count += ids.size();
  return count;
}

template <int D>
bool BoxBroadPhase<D>::follow_moves(const Executor& executor, std::size_t max_pairs) {
  loose_.add(boxes_.moved());
  period_->escapes = list_escapes(executor);
  if (std::max(period_->escapes, cache_.search_size()) > period_->budget) return false;
  Forecast rest = period_->forecast;
  rest.steps -= ++period_->age;
  for (const std::vector<std::uint32_t>& ids : escaped_) {
    for (const std::uint32_t id : ids) {
      fat_boxes_.set(id, fat_box_for(boxes_[id], boxes_.before(id), rest));
      cache_.mark_moved(id);
    }
  }
  period_->surprises += period_->escapes;
  period_->spent += cache_.search_size();
  cache_.fit(fat_boxes_.view(), executor);
  return !cache_.forest().needs_doubles() && cache_.search(fat_boxes_.view(), executor, max_pairs);
}

template <int D>
void BoxBroadPhase<D>::end_period() {
  const bool early = period_->age * 4 < period_->forecast.steps * 3;
  const bool surprised = period_->escapes > period_->budget || period_->surprises * 2 > period_->spent;
  const bool calm = period_->spent * 2 < period_->budget;
  lookahead_.note_end(period_->age,
                      early ? (surprised ? Ending::surprised : Ending::edited) : (calm ? Ending::calm : Ending::due));
  reset_fat_boxes(loose_);
  loose_.clear();
  period_.reset();
}

template class BoxBroadPhase<2>;
template class BoxBroadPhase<3>;

}  // namespace tamis::pairs
