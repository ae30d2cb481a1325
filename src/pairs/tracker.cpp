#include "pairs/tracker.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "spatial/scan.hpp"

namespace tamis::pairs {
namespace {

/// Boxes that one thread takes at a time.
constexpr std::size_t scan_grain = 4096;

/// An infinite side that stays so counts as still.
template <int D>
Vec<D> side_steps(const Vec<D>& now, const Vec<D>& before) {
  return per_axis(now, before, [](double a, double b) { return a == b ? 0 : a - b; });
}

template <int D>
Aabb<D> stretched(const Aabb<D>& box, const Aabb<D>& before, const Forecast& forecast) {
  const Vec<D> low_step = side_steps(box.lo, before.lo);
  const Vec<D> high_step = side_steps(box.hi, before.hi);
  const double largest = max_component(max(abs(low_step), abs(high_step)));
  if (!(largest <= forecast.too_fast)) return box;
  const double steps = forecast.steps;
  return inflated(merged(box, {box.lo + steps * low_step, box.hi + steps * high_step}), forecast.slack * largest);
}

}  // namespace

template <int D>
void Tracker<D>::add(std::uint32_t id, Aabb<D> box, const Traits& traits) {
  forest_.set(id, traits);
  if (id >= boxes_.size()) {
    reaches_.resize(id + 1);
    for (IdSet* ids : {&loose_, &strays_}) ids->allow_ids_below(id + 1);
  }
  boxes_.place(id, box);
  reaches_.set(id, box);
  if (hold_) strays_.add(id);
}

template <int D>
void Tracker<D>::set_traits(std::uint32_t id, const Traits& traits) {
  forest_.set(id, traits);
  if (hold_) strays_.add(id);
}

template <int D>
void Tracker<D>::remove(std::uint32_t id) {
  forest_.remove(id);
  if (hold_) strays_.add(id);
}

template <int D>
void Tracker<D>::include(std::uint32_t a, std::uint32_t b, bool listed) {
  forest_.include(a, b, listed);
  if (hold_ && strays_.add(a)) forest_.unsettle(a);
}

template <int D>
void Tracker<D>::exclude(Party a, Party b, bool listed) {
  forest_.exclude(a, b, listed);
  if (!hold_) return;
  const Party member = a.is_body ? b : a;
  if (member.is_body) {
    end_hold();
  } else if (strays_.add(member.id)) {
    forest_.unsettle(member.id);
  }
}

template <int D>
void Tracker<D>::find(const Executor& executor, std::size_t max_pairs, std::vector<Pair>& pairs) {
  const bool holding = hold_ ? follow_moves(executor) : begin_hold(executor, max_pairs);
  const bool found = holding && check_held_pairs(executor, max_pairs, pairs);
  if (hold_ && (!found || hold_->age == hold_->steps || hold_->spent > hold_->budget)) end_hold();
  if (!found) {
    reset_reaches(boxes_.moved());
    forest_.update(boxes_.view(), executor);
    memory_.search.run(forest_, boxes_.view(), executor, max_pairs, pairs);
  }
  boxes_.forget_moves();
  last_count_ = pairs.size();
}

template <int D>
void Tracker<D>::mark_moved(const IdSet& ids) {
  if (ids.has_all()) return forest_.mark_all_moved();
  for (std::size_t i = 0; i < ids.size(); ++i) forest_.mark_moved(ids[i]);
}

template <int D>
void Tracker<D>::reset_reaches(const IdSet& ids) {
  reaches_lag_ |= ids.has_all();
  for (std::size_t i = 0; !reaches_lag_ && i < ids.size(); ++i) reaches_.copy(ids[i], boxes_.rounded());
  mark_moved(ids);
}

template <int D>
Pace Tracker<D>::measure_pace() const {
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
    const Vec<D> step = max(abs(side_steps(box.lo, before.lo)), abs(side_steps(box.hi, before.hi)));
    paces[count++] = {dot(step, Vec<D>::all(1.0 / D)), max_component(step), -max_component(-box.size())};
  }
  const auto median = [&](double Pace::* field) {
    std::ranges::nth_element(paces.begin(), paces.begin() + count / 2, paces.begin() + count, {}, field);
    return paces[count / 2].*field;
  };
  return {median(&Pace::mean_step), median(&Pace::largest_step), median(&Pace::side)};
}

template <int D>
bool Tracker<D>::begin_hold(const Executor& executor, std::size_t max_pairs) {
  if (!last_count_ || forest_.needs_doubles()) return false;
  const std::optional<Forecast> forecast = lookahead_.forecast(measure_pace(), forest_.has_mostly_small_envs());
  if (!forecast) return false;
  hold_ = Hold{forecast->steps};
  const IdSet& moved = boxes_.moved();
  loose_.add(moved);
  if (std::exchange(reaches_lag_, false) && !moved.has_all()) reaches_ = boxes_.rounded();
  executor.parallel_for(moved.size(), scan_grain, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (std::size_t i = begin; i < end; ++i) {
      reaches_.set(moved[i], stretched(boxes_[moved[i]], boxes_.before(moved[i]), *forecast));
    }
  });
  mark_moved(moved);
  forest_.update(reaches_.view(), executor);
  if (forest_.needs_doubles()) return false;
  const std::size_t worth_holding = std::min(max_pairs, 8 * (*last_count_ + moved.size()) + 64);
  const auto near = memory_.search.try_run(forest_, reaches_.view(), Scope::settled, executor, worth_holding);
  if (!near) return false;
  held_.hold(*near);
  hold_->budget = moved.size() / 3 + near->size() / 8 + 8;
  return true;
}

template <int D>
std::size_t Tracker<D>::list_escapes(const Executor& executor) {
  const IdSet& moved = boxes_.moved();
  std::vector<std::vector<std::uint32_t>>& escaped = memory_.escaped;
  escaped.resize(executor.threads());
  for (std::vector<std::uint32_t>& ids : escaped) ids.clear();
  executor.parallel_for(moved.size(), scan_grain, [&](std::size_t begin, std::size_t end, unsigned worker) {
    if (moved.has_all()) {
      return spatial::find_escapes(boxes_.view(), reaches_.view(), moved[begin], moved[end], escaped[worker]);
    }
    for (std::size_t i = begin; i < end; ++i) {
      if (!reaches_.contains(moved[i], boxes_.rounded())) escaped[worker].push_back(moved[i]);
    }
  });
  std::size_t count = 0;
  for (const std::vector<std::uint32_t>& ids : escaped) count += ids.size();
  return count;
}

template <int D>
bool Tracker<D>::follow_moves(const Executor& executor) {
  loose_.add(boxes_.moved());
  hold_->escapes = list_escapes(executor);
  if (std::max(hold_->escapes, strays_.size()) > hold_->budget) return false;
  for (const std::vector<std::uint32_t>& ids : memory_.escaped) {
    for (const std::uint32_t id : ids) {
      reaches_.copy(id, boxes_.rounded());
      if (!strays_.add(id)) continue;
      forest_.unsettle(id);
      ++hold_->surprises;
    }
  }
  if (hold_->escapes > 0) forest_.mark_recent_moved();
  forest_.update(reaches_.view(), executor, false);
  ++hold_->age;
  hold_->spent += strays_.size();
  return !forest_.needs_doubles();
}

template <int D>
bool Tracker<D>::check_held_pairs(const Executor& executor, std::size_t max_pairs, std::vector<Pair>& pairs) {
  const spatial::Boxes boxes = boxes_.view();
  const auto fresh = memory_.search.try_run(forest_, reaches_.view(), Scope::recent, executor, max_pairs);
  if (!fresh) return false;
  held_.check(boxes, strays_, fresh->first(spatial::keep_overlapping(boxes, *fresh, fresh->data())), executor, pairs);
  return pairs.size() <= max_pairs;
}

template <int D>
void Tracker<D>::end_hold() {
  const bool early = hold_->age * 4 < hold_->steps * 3;
  const bool surprised = hold_->escapes > hold_->budget || hold_->surprises * 2 > strays_.size();
  const bool calm = hold_->spent * 2 < hold_->budget;
  lookahead_.note_end(hold_->age,
                      early ? (surprised ? Ending::surprised : Ending::edited) : (calm ? Ending::calm : Ending::due));
  reset_reaches(loose_);
  loose_.clear();
  strays_.clear();
  hold_.reset();
}

template class Tracker<2>;
template class Tracker<3>;

}  // namespace tamis::pairs
