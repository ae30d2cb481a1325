#include "tamis/arena/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "arena/state.hpp"
#include "tamis/core/interrupt.hpp"
#include "tamis/core/math.hpp"

namespace tamis::arena {
namespace {

void require_one_or_each(std::size_t given, std::size_t copies, std::string_view what) {
  if (given != 1 && given != copies) fail(fmt::format("there are {} arenas but {} {}", copies, given, what));
}

template <class T>
const T& entry_for(std::span<const T> list, std::size_t copy) {
  return list[list.size() == 1 ? 0 : copy];
}

}  // namespace

Batch::Batch(const Arena& first, std::size_t count, std::size_t agent, Executor executor)
    : agent_(agent), ray_count_(first.sense(agent).size()), executor_(std::move(executor)) {
  for (const RegionDef& region : first.layout().def.regions) {
    region_by_id_.emplace(region.id, regions_.size());
    regions_.push_back(region.id);
  }
  arenas_.reserve(count);
  while (arenas_.size() < count) {
    poll_interrupt();
    arenas_.push_back(first);
  }
}

void Batch::reset(std::span<const std::optional<std::uint64_t>> seeds, std::span<const Start> starts) {
  require_one_or_each(seeds.size(), arenas_.size(), "seeds");
  if (!starts.empty()) require_one_or_each(starts.size(), arenas_.size(), "starts");
  const auto draws_starts = [](const Arena& arena) { return arena.state().script->has_random_starts; };
  if (starts.empty() && std::ranges::none_of(arenas_, draws_starts)) {
    for_each([&](std::size_t i) {
      if (const auto& seed = entry_for(seeds, i)) arenas_[i].reset(seed);
    });
    return;
  }
  // Any start may be refused, so no copy changes until all have been tried.
  std::vector<std::optional<Arena>> started(arenas_.size());
  std::vector<std::optional<Error>> errors(arenas_.size());
  for_each([&](std::size_t i) {
    const auto& seed = entry_for(seeds, i);
    try {
      if (seed) started[i].emplace(arenas_[i]).reset(seed, agent_, starts.empty() ? Start{} : entry_for(starts, i));
    } catch (const Error& error) {
      if (error.code() == ErrorCode::interrupted) throw;
      errors[i] = error;
    }
  });
  for (std::size_t i = 0; i < errors.size(); ++i) {
    if (errors[i]) throw errors[i]->within(fmt::format("copy {}", i));
  }
  for (std::size_t i = 0; i < started.size(); ++i) {
    if (started[i]) arenas_[i] = std::move(*started[i]);
  }
}

void Batch::step(std::span<const std::optional<Control>> controls) {
  require_one_or_each(controls.size(), arenas_.size(), "controls");
  for (std::size_t i = 0; i < controls.size(); ++i) {
    const Control control = controls[i].value_or(Control{});
    if (std::abs(control.speed) <= max_coordinate / 2 && std::isfinite(control.turn)) continue;
    fail_at(fmt::format("controls[{}]", i), "the speed and the turn must be finite");
  }
  for_each([&](std::size_t i) {
    const std::optional<Control>& control = entry_for(controls, i);
    if (!control) return;
    const double heading = arenas_[i].agents()[agent_].heading + control->turn;
    const math::SinCos along = math::sin_cos_degrees(heading);
    arenas_[i].steer(agent_, control->speed * Vec2(along.cos, along.sin), heading);
    arenas_[i].step();
  });
}

void Batch::act(std::string_view door, DoorAction action, std::span<const bool> chosen) {
  require_one_or_each(chosen.size(), arenas_.size(), "flags");
  std::vector<std::size_t> doors(arenas_.size());
  for (std::size_t i = 0; i < arenas_.size(); ++i) {
    if (entry_for(chosen, i)) doors[i] = arenas_[i].door_index(door);
  }
  for_each([&](std::size_t i) {
    if (entry_for(chosen, i)) arenas_[i].act(doors[i], action);
  });
}

void Batch::observe(std::span<double> ranges, std::span<std::uint8_t> inside) const {
  if (ranges.size() != arenas_.size() * ray_count_ || inside.size() != arenas_.size() * regions_.size()) {
    fail(fmt::format("each of {} arenas needs room for {} ranges and {} regions", arenas_.size(), ray_count_,
                     regions_.size()));
  }
  std::ranges::fill(inside, 0);
  for_each([&](std::size_t i) {
    arenas_[i].sense(agent_, ranges.subspan(i * ray_count_, ray_count_));
    for (const std::uint32_t region : arenas_[i].agents()[agent_].regions) {
      const auto known = region_by_id_.find(arenas_[i].layout().def.regions[region].id);
      if (known != region_by_id_.end()) inside[i * regions_.size() + known->second] = 1;
    }
  });
}

void Batch::observe_poses(std::span<PoseObservation> poses) const {
  if (poses.size() != arenas_.size())
    fail(fmt::format("there are {} arenas but room for {} poses", arenas_.size(), poses.size()));
  for_each([&](std::size_t i) { poses[i] = arenas_[i].observe_pose(agent_); });
}

void Batch::for_each(FunctionRef<void(std::size_t)> work) const {
  executor_.parallel_for(arenas_.size(), 64, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    poll_interrupt();
    for (std::size_t i = begin; i < end; ++i) work(i);
  });
}

}  // namespace tamis::arena
