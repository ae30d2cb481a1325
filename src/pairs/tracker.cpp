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
void Tracker<D>::set(std::uint32_t id, const Aabb<D>& box, const Traits& traits) {
  const bool is_new = !sieve().contains(id);
  forest_.set(id, traits);
  if (id >= boxes_.size()) {
    boxes_.resize(id + 1);
    reaches_.resize(id + 1);
    for (IdSet* ids : {&moved_, &loose_, &strays_}) ids->allow_ids_below(id + 1);
  }
  if (is_new) boxes_[id] = reaches_[id] = box;
  move(id, box);
  if (hold_) strays_.add(id);
}

template <int D>
void Tracker<D>::remove(std::uint32_t id) {
  forest_.remove(id);
  if (hold_) strays_.add(id);
}

template <int D>
void Tracker<D>::move_range(std::uint32_t first, std::span<const Aabb<D>> boxes, const Executor& executor) {
  // Where most move, taking all as moved is cheaper than finding out which did.
  constexpr std::size_t samples = 32;
  std::size_t moved = 0;
  for (std::size_t i = 0; boxes.size() * 2 > boxes_.size() && i < samples; ++i) {
    const std::size_t at = i * boxes.size() / samples;
    moved += boxes[at] == boxes_[first + at] ? 0 : 1;
  }
  if (moved * 2 <= samples) {
    for (std::uint32_t i = 0; i < boxes.size(); ++i) move(first + i, boxes[i]);
    return;
  }
  if (boxes.size() == boxes_.size() && std::exchange(reaches_lag_, false)) boxes_.swap(reaches_);
  catch_up_reaches();
  executor.parallel_for(boxes.size(), scan_grain, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    std::copy(boxes.data() + begin, boxes.data() + end, boxes_.data() + first + begin);
  });
  moved_.add_all();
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
    end_hold({});
  } else if (strays_.add(member.id)) {
    forest_.unsettle(member.id);
  }
}

template <int D>
void Tracker<D>::find(const Executor& executor, std::size_t max_pairs, std::vector<Pair>& pairs) {
  const bool holding = hold_ ? follow_moves(executor) : begin_hold(executor, max_pairs);
  const bool found = holding && check_held_pairs(executor, max_pairs, pairs);
  if (hold_ && (!found || hold_->age == hold_->steps || hold_->spent > hold_->budget)) end_hold(executor);
  if (!found) {
    reset_reaches(moved_, executor);
    forest_.update(as_boxes<D>(boxes_), executor);
    memory_.search.run(forest_, as_boxes<D>(boxes_), executor, max_pairs, pairs);
  }
  moved_.clear();
  last_count_ = pairs.size();
}

template <int D>
template <class Reach>
void Tracker<D>::set_reaches(const IdSet& ids, const Executor& executor, const Reach& reach_of) {
  executor.parallel_for(ids.size(), scan_grain, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (std::size_t i = begin; i < end; ++i) reaches_[ids[i]] = reach_of(ids[i]);
  });
  if (ids.has_all()) return forest_.mark_all_moved();
  for (std::size_t i = 0; i < ids.size(); ++i) forest_.mark_moved(ids[i]);
}

template <int D>
void Tracker<D>::reset_reaches(const IdSet& ids, const Executor& executor) {
  if (!ids.has_all()) return set_reaches(ids, executor, [&](std::uint32_t id) { return boxes_[id]; });
  reaches_lag_ = true;
  forest_.mark_all_moved();
}

template <int D>
Pace Tracker<D>::measure_pace() const {
  constexpr std::size_t most_samples = 33;
  std::array<Pace, most_samples> paces{};
  std::size_t count = 0;
  const std::size_t samples = std::min(most_samples, moved_.size());
  for (std::size_t i = 0; i < samples; ++i) {
    const std::uint32_t id = moved_[i * moved_.size() / samples];
    if (!sieve().contains(id) || boxes_[id] == reaches_[id]) continue;
    const Vec<D> step =
        max(abs(side_steps(boxes_[id].lo, reaches_[id].lo)), abs(side_steps(boxes_[id].hi, reaches_[id].hi)));
    paces[count++] = {dot(step, Vec<D>::all(1.0 / D)), max_component(step), -max_component(-boxes_[id].size())};
  }
  const auto median = [&](double Pace::* field) {
    std::ranges::nth_element(paces.begin(), paces.begin() + count / 2, paces.begin() + count, {}, field);
    return paces[count / 2].*field;
  };
  return {median(&Pace::mean_step), median(&Pace::largest_step), median(&Pace::side)};
}

template <int D>
bool Tracker<D>::begin_hold(const Executor& executor, std::size_t max_pairs) {
  if (!last_count_) return false;
  catch_up_reaches();
  const std::optional<Forecast> forecast = lookahead_.forecast(measure_pace());
  if (!forecast) return false;
  hold_ = Hold{forecast->steps};
  loose_.add(moved_);
  set_reaches(moved_, executor, [&](std::uint32_t id) { return stretched(boxes_[id], reaches_[id], *forecast); });
  forest_.update(as_boxes<D>(reaches_), executor);
  const std::size_t worth_holding = std::min(max_pairs, 8 * (*last_count_ + moved_.size()) + 64);
  const auto near = memory_.search.try_run(forest_, as_boxes<D>(reaches_), Scope::settled, executor, worth_holding);
  if (!near) return false;
  held_.hold(*near);
  hold_->budget = moved_.size() / 3 + near->size() / 8 + 8;
  return true;
}

template <int D>
bool Tracker<D>::follow_moves(const Executor& executor) {
  loose_.add(moved_);
  std::vector<std::vector<std::uint32_t>>& escaped = memory_.escaped;
  escaped.resize(executor.threads());
  for (std::vector<std::uint32_t>& ids : escaped) ids.clear();
  executor.parallel_for(moved_.size(), scan_grain, [&](std::size_t begin, std::size_t end, unsigned worker) {
    if (moved_.has_all()) {
      return spatial::find_escapes(as_boxes<D>(boxes_), as_boxes<D>(reaches_), moved_[begin], moved_[end],
                                   escaped[worker]);
    }
    for (std::size_t i = begin; i < end; ++i) {
      if (!contains(reaches_[moved_[i]], boxes_[moved_[i]])) escaped[worker].push_back(moved_[i]);
    }
  });

  hold_->escapes = 0;
  for (const std::vector<std::uint32_t>& ids : escaped) hold_->escapes += ids.size();
  if (std::max(hold_->escapes, strays_.size()) > hold_->budget) return false;
  for (const std::vector<std::uint32_t>& ids : escaped) {
    for (const std::uint32_t id : ids) {
      reaches_[id] = boxes_[id];
      if (strays_.add(id)) {
        forest_.unsettle(id);
        ++hold_->surprises;
      } else {
        forest_.mark_moved(id);
      }
    }
  }
  forest_.update(as_boxes<D>(reaches_), executor, false);
  ++hold_->age;
  hold_->spent += strays_.size();
  return true;
}

template <int D>
bool Tracker<D>::check_held_pairs(const Executor& executor, std::size_t max_pairs, std::vector<Pair>& pairs) {
  const spatial::Boxes boxes = as_boxes<D>(boxes_);
  const auto fresh = memory_.search.try_run(forest_, as_boxes<D>(reaches_), Scope::recent, executor, max_pairs);
  if (!fresh) return false;
  held_.check(boxes, strays_, fresh->first(spatial::keep_overlapping(boxes, *fresh, fresh->data())), executor, pairs);
  return pairs.size() <= max_pairs;
}

template <int D>
void Tracker<D>::end_hold(const Executor& executor) {
  const bool early = hold_->age * 4 < hold_->steps * 3;
  const bool surprised = hold_->escapes > hold_->budget || hold_->surprises * 2 > strays_.size();
  const bool calm = hold_->spent * 2 < hold_->budget;
  lookahead_.note_end(hold_->age,
                      early ? (surprised ? Ending::surprised : Ending::edited) : (calm ? Ending::calm : Ending::due));
  // The reaches become the boxes again, from which the next hold measures a step.
  reset_reaches(loose_, executor);
  loose_.clear();
  strays_.clear();
  hold_.reset();
}

template class Tracker<2>;
template class Tracker<3>;

}  // namespace tamis::pairs
