#include "arena/agent_body.hpp"
#include "arena/area.hpp"

namespace tamis::arena {
namespace {

/// Looks outward from a place, at its height, for the nearest one where an agent fits.
class FreePlaceSearch {
 public:
  /// `bounds`, where given, is an area that the place must be in.
  FreePlaceSearch(AgentBody& body, double radius, const Vec3& origin, const Area* bounds)
      : body_(body), radius_(radius), origin_(origin), bounds_(bounds) {}

  std::optional<Vec3> run(double furthest) {
    constexpr int directions = 64;
    for (double limit = 2 * radius_; !heading_ && limit < 4 * furthest; limit *= 2) {
      distance_ = limit;
      for (int i = 0; i < directions; ++i) try_heading(360.0 * i / directions);
    }
    if (!heading_) return std::nullopt;
    for (int halving = 1; halving <= 24; ++halving) {
      const double middle = *heading_, turn = std::ldexp(360.0 / directions, -halving);
      try_heading(middle - turn);
      try_heading(middle + turn);
    }
    return at(facing(*heading_), distance_);
  }

 private:
  Vec3 at(const Vec2& direction, double distance) const { return origin_ + in_world(direction * distance); }

  /// Keeps the first free place along a heading, if that is the nearest so far.
  void try_heading(double heading) {
    const Vec2 direction = facing(heading);
    const double limit = distance_ - 1e-6 * radius_;
    double blocked = 0, distance = 0;
    while (true) {
      const Vec3 place = at(direction, distance);
      const auto inside = body_.overlap(place);
      if (!inside && (!bounds_ || contains(*bounds_, on_plan(place)))) break;
      if (distance >= limit || (!inside && distance > radius_)) return;
      blocked = distance;
      // No free place is nearer than the depth of an overlap.
      const double stride = std::max({inside ? inside->depth : 0, radius_ / 8, distance / 256});
      distance = std::min(distance + stride, limit);
    }
    for (int halving = 0; halving < 32 && distance > 0; ++halving) {
      const double middle = (blocked + distance) / 2;
      (body_.overlap(at(direction, middle)) ? blocked : distance) = middle;
    }
    heading_ = heading;
    distance_ = distance;
  }

  AgentBody& body_;
  double radius_;
  Vec3 origin_;
  const Area* bounds_;
  std::optional<double> heading_;
  double distance_ = 0;
};

void relocate(ArenaState& state, std::size_t index, const Area& old_area, const Area& area) {
  Agent& agent = state.agents[index];
  const AgentDef& def = state.def().agents[index];
  const LayoutDef& layout = state.layout->def;
  const Vec2 here = on_plan(agent.position);
  // One that had left through a door of the outer wall is not fetched back.
  const bool belongs_inside = contains(old_area, here) || contains(area, here);
  const bool shut_out = belongs_inside && meets_walls(def) && is_enclosed(layout) && !contains(area, here);
  if (!shut_out && agent.position.y == 0 && !AgentBody(state, index, {}).overlap(agent.position)) return;

  AgentBody body(state, index);
  const auto inside = body.overlap(agent.position);
  std::optional<Vec3> place = shut_out ? std::nullopt : body.stand(agent.position);
  if (!place && belongs_inside) {
    const Vec3 origin = shut_out ? in_world(nearest_on_border(area, here)) : agent.position;
    Aabb2 extent;
    for (const Vec2& point : border(area)) extent = merged(extent, point);
    place = FreePlaceSearch(body, def.radius, origin, &area).run(length(extent.size()));
  }
  if (!place) place = FreePlaceSearch(body, def.radius, agent.position, nullptr).run(max_coordinate);
  agent.position = body.walk(place.value_or(agent.position), {}).position;
  if (inside || shut_out)
    state.log(EventType::relocated, def.id, inside ? body.id_of(inside->obstacle.user_data) : "outer");
}

}  // namespace

void relocate_agents(ArenaState& state, const Layout& before) {
  const Area old_area = enclosure(before.def), area = enclosure(state.layout->def);
  for (std::size_t agent = 0; agent < state.agents.size(); ++agent) relocate(state, agent, old_area, area);
}

}  // namespace tamis::arena
