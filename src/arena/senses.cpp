#include <fmt/core.h>

#include "arena/agent_body.hpp"
#include "arena/area.hpp"

namespace tamis::arena {
namespace {

/// What hides things: all that is drawn and has a collider, solid or not.
QueryFilter sight_filter() { return {.filter = Godot4Filter{0, solid_layer | scenery_layer}, .sensors = true}; }

}  // namespace

double SensorDef::angle(std::uint32_t ray) const {
  if (rays < 2) return 0;
  // All round, the two ends of the fan would be one ray; it is turned so that one looks straight ahead.
  if (fov == 360) return (static_cast<double>(ray) - std::floor((rays - 1) / 2.0)) * 360 / rays;
  return fov * ray / (rays - 1) - fov / 2;
}

double Arena::sensor_range(std::size_t agent) const {
  require_index("agent", agent, state_->agents.size());
  return def().agents[agent].sensors.range.value_or(length(def().layout.size));
}

void Arena::sense(std::size_t agent, std::span<double> ranges) const {
  const double range = sensor_range(agent);
  const AgentDef& self = def().agents[agent];
  if (ranges.size() != self.sensors.rays) {
    fail(fmt::format("agent '{}' has {} sensor rays, not {}", self.id, self.sensors.rays, ranges.size()));
  }
  const Vec3 eye = center_of(*state_, agent);
  const auto ray_at = [&](std::uint32_t ray, double max_t) {
    return Ray3{eye, in_world(facing(state_->agents[agent].heading + self.sensors.angle(ray))), max_t};
  };
  double longest = 0;
  for (std::uint32_t ray = 0; ray < ranges.size(); ++ray) {
    const auto hit = meets_walls(self) ? world().cast_ray(ray_at(ray, range)) : std::nullopt;
    ranges[ray] = hit ? hit->t : range;
    longest = std::max(longest, ranges[ray]);
  }
  for (std::size_t other = 0; other < state_->agents.size() && !ranges.empty(); ++other) {
    const AgentDef& seen = def().agents[other];
    const double reach = longest + seen.radius;
    if (length_squared(on_plan(state_->agents[other].position - eye)) > reach * reach) continue;
    if (!is_blocked_by(self, seen)) continue;
    const Pose3 pose{center_of(*state_, other)};
    for (std::uint32_t ray = 0; ray < ranges.size(); ++ray) {
      const auto hit = cast_ray(state_->script->movers[other].shape(), pose, ray_at(ray, ranges[ray]));
      if (hit) ranges[ray] = hit->t;
    }
  }
}

std::vector<double> Arena::sense(std::size_t agent) const {
  require_index("agent", agent, state_->agents.size());
  std::vector<double> ranges(def().agents[agent].sensors.rays);
  sense(agent, ranges);
  return ranges;
}

bool Arena::line_of_sight(const Vec3& from, const Vec3& to) const {
  if (!in_range(from) || !in_range(to)) fail("the ends of a line of sight must be finite");
  return from == to || !world().cast_ray_any({from, to - from, 1}, sight_filter());
}

bool Arena::sees(std::size_t agent, std::size_t other) const {
  require_index("agent", std::max(agent, other), state_->agents.size());
  return line_of_sight(center_of(*state_, agent), center_of(*state_, other));
}

std::optional<CameraView> Arena::camera() const {
  const Script& script = *state_->script;
  if (!script.boom) return std::nullopt;
  const Vec3 target = center_of(*state_, script.followed);
  const CameraPlace<3> place = script.boom->place(world(), target, target + def().camera->offset, sight_filter());
  CameraView view{place.position, target};
  if (place.blocked_by) view.blocked_by = static_cast<std::uint32_t>(place.user_data);
  return view;
}

}  // namespace tamis::arena
