#include "arena/edges.hpp"

#include "arena/agent_body.hpp"
#include "tamis/core/math.hpp"

namespace tamis::arena {
namespace {

/// What is past an edge by no more than this many margins is still on it.
constexpr double edge_leeway = 4;

}  // namespace

Edges::Edges(const ArenaState& state, std::size_t agent)
    : state_(state),
      index_(*state.solids().index),
      body_(state.script->movers[agent].def()),
      margin_(skin_in_radii * body_.radius) {
  const AgentDef& def = state.def().agents[agent];
  bound_the_floor_ = def.at_edge ? *def.at_edge != AtEdge::ignore : index_.has_shaped_floor;
  climbs_ = def.at_edge != AtEdge::ignore && meets_walls(def);
}

double Edges::ground_below(const Vec2& point, double top) const {
  const Solids& solids = state_.solids();
  const QueryFilter but_the_floor{.ignore_colliders = std::span(solids.colliders).first(1)};
  if (const auto hit = solids.world.cast_ray({in_world(point, top), {0, -1, 0}, top}, but_the_floor))
    return top - hit->t;
  return !bound_the_floor_ || is_on_floor(point) ? 0 : -infinity;
}

std::optional<Drop> Edges::drop_at(const Edge& edge, const Vec3& from, const Vec3& to) const {
  if (!(edge.piece == 0 ? bound_the_floor_ : climbs_)) return std::nullopt;
  const Vec2 side = on_plan(edge.to - edge.from), way = on_plan(to - from), offset = on_plan(from - edge.from);
  const double span = length(side);
  const Vec2 along = side / span, inward = perpendicular(along);
  const double gap = dot(inward, offset), closing = -dot(inward, way), leeway = edge_leeway * margin_;
  if (span == 0 || closing <= 0 || gap < -leeway || gap - closing >= margin_ / 2) return std::nullopt;
  const double t = std::clamp(gap / closing, 0.0, 1.0), place = dot(along, offset + way * t);
  if (place < -margin_ / 4 || place > span + margin_ / 4) return std::nullopt;

  const double slack = slack_in_radii * body_.radius, feet = std::max(from.y, to.y);
  Drop drop{.t = t,
            .clear_t = std::max(0.0, (gap - margin_) / closing),
            .inward = inward,
            .lacking = std::max(0.0, margin_ - gap),
            .beyond = on_plan(edge.from) + along * place - inward * slack,
            .piece = edge.piece,
            .crossed = gap - closing < -leeway};
  if (!climbs_ || (!index_.has_structures && feet == 0)) return drop;
  const double height = edge.from.y + (edge.to.y - edge.from.y) * (place / span);
  const double step = body_.step_height + 10 * slack;
  if (height > feet + step) return std::nullopt;  // it passes under
  const double ground = ground_below(drop.beyond, std::max(height, feet) + step);
  drop.bottomless = ground == -infinity;
  return ground < height - step ? std::optional(drop) : std::nullopt;
}

std::optional<Drop> Edges::first_drop(const Vec3& from, const Vec3& to, FunctionRef<bool(const Drop&)> counts) const {
  const Vec2 way = on_plan(to - from);
  if (way == Vec2{}) return std::nullopt;
  std::optional<Drop> first;
  std::uint32_t first_edge = 0;
  const Aabb2 start = Aabb2::around(on_plan(from), Vec2::all(2 * edge_leeway * margin_));
  index_.edges.cast({start, way, 1}, [&](std::uint32_t edge) {
    const std::optional<Drop> drop = drop_at(state_.layout->edges[edge], from, to);
    if (drop && counts(*drop) && (!first || std::pair(drop->t, edge) < std::pair(first->t, first_edge))) {
      first = drop;
      first_edge = edge;
    }
    return first ? first->t : 1.0;
  });
  return first;
}

bool Edges::is_overhanging(const Vec3& feet) const {
  if (feet.y == 0) return false;
  // On a slope, a round foot is above the ground under its centre.
  const double lift = body_.radius * (1 / math::sin_cos_degrees(body_.max_slope).cos - 1 + 10 * slack_in_radii);
  return feet.y - ground_below(on_plan(feet), feet.y + body_.radius) > body_.step_height + lift;
}

std::optional<Drop> Edges::overhang(const Vec3& from, const Vec3& to) const {
  if (!climbs_ || (from.y == 0 && to.y == 0)) return std::nullopt;
  // One that already hangs over lower ground is on its way down.
  const bool bottomless = !have_ground(to);
  if (!bottomless && (!is_overhanging(to) || is_overhanging(from))) return std::nullopt;
  return Drop{.inward = normalized(on_plan(from - to)), .beyond = on_plan(to), .bottomless = bottomless};
}

const std::string& Edges::id_of(const Drop& drop) const {
  const RegionDef* hole = drop.bottomless ? hole_at(*state_.layout, drop.beyond) : nullptr;
  return hole ? hole->id : state_.layout->pieces[drop.piece].id;
}

bool Edges::have_ground(const Vec3& feet) const {
  if (!bound_the_floor_) return true;
  return feet.y == 0 ? is_on_floor(on_plan(feet)) : ground_below(on_plan(feet), feet.y + body_.radius) > -infinity;
}

bool Edges::is_on_floor(const Vec2& point) const {
  const double leeway = edge_leeway * margin_;
  const Aabb2 eastward{point, {std::max(point.x, state_.layout->bounds.hi.x), point.y}};
  bool inside = false, on_rim = false;
  index_.edges.within(inflated(eastward, leeway), 0, [&](std::uint32_t index) {
    const Edge& edge = state_.layout->edges[index];
    if (edge.piece != 0) return 0.0;
    const Vec2 from = on_plan(edge.from), to = on_plan(edge.to);
    on_rim = on_rim || length(nearest_on_segment(from, to, point) - point) <= leeway;
    const bool rising = from.y <= point.y;
    if (rising != (to.y <= point.y) && rising == (cross(to - from, point - from) > 0)) inside = !inside;
    return 0.0;
  });
  return inside || on_rim;
}

Vec2 Edges::nearest_on_rim(const Vec2& point) const {
  Vec2 best = on_plan(state_.layout->edges[0].from);
  for (const Edge& edge : state_.layout->edges) {
    if (edge.piece != 0) break;
    const Vec2 nearest = nearest_on_segment(on_plan(edge.from), on_plan(edge.to), point);
    if (length_squared(nearest - point) < length_squared(best - point)) best = nearest;
  }
  return best;
}

const RegionDef* hole_at(const Layout& layout, const Vec2& point) {
  const auto found =
      std::ranges::find_if(layout.def.holes, [&](const RegionDef& hole) { return contains(hole.area, point); });
  return found == layout.def.holes.end() ? nullptr : &*found;
}

}  // namespace tamis::arena
