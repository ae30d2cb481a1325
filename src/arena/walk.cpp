#include "arena/walk.hpp"

namespace tamis::arena {

Walk::Walk(ArenaState& state, std::size_t agent, AgentBody& body, bool careful)
    : scratch_(state.scratch),
      body_(body),
      edges_(state, agent),
      stops_on_floor_(careful || state.def().agents[agent].at_edge != AtEdge::fall),
      stops_on_decks_(careful || state.def().agents[agent].at_edge == AtEdge::stop),
      has_regions_(!state.layout->def.regions.empty()) {}

void Walk::go_past_edges(Stride& stride, const Vec2& displacement, bool traced) {
  std::vector<Vec3>& corners = scratch_.trace.path;
  if (const auto end = body_.walk_in_the_open(stride.feet, displacement)) {
    if (traced) corners.assign({stride.feet, *end});
    stride.feet = *end;
    return;
  }
  const Move<3> move = body_.walk(stride.feet, displacement, traced ? &scratch_.trace : nullptr);
  stride.feet = move.position;
  if (!move.blocker) return;
  stride.blocker = &body_.id_of(move.blocker->user_data);
  stride.normal = on_plan(move.blocker->normal);
}

std::optional<Drop> Walk::cut_at_edge(Stride& stride) {
  std::vector<Vec3>& corners = scratch_.trace.path;
  const auto ends_it = [&](const Drop& drop) { return stops_at(drop) || (drop.bottomless && drop.crossed); };
  const auto lands = [&](const Drop& drop) { return !ends_it(drop) && drop.crossed; };
  for (std::size_t leg = 1; leg < corners.size(); ++leg) {
    const Vec3 from = corners[leg - 1], to = corners[leg];
    std::optional<Drop> end = edges_.first_drop(from, to, ends_it);
    if (!end) end = edges_.overhang(from, to);
    if (end && !ends_it(*end)) end.reset();
    if (!stops_on_decks_ && from.y > 0) {
      const std::optional<Drop> fall = edges_.first_drop(from, to, lands);
      if (fall && (!end || fall->t < end->t)) stride.fell_at = &edges_.id_of(*fall);
    }
    if (!end) continue;

    const Vec2 part = on_plan(to - from) * end->clear_t;
    stride.feet = from.y == 0 && to.y == 0 ? from + in_world(part) : body_.walk(from, part).position;
    // Walked anew, the shorter way may slip aside, or end where only the side of the foot is held.
    if (const std::optional<Drop> slip = edges_.overhang(from, stride.feet); slip && stops_at(*slip))
      stride.feet = from;
    corners.resize(leg);
    corners.push_back(stride.feet);
    stride.fallen = !stops_at(*end);
    stride.blocker = nullptr;
    (stride.fallen ? stride.fell_at : stride.blocker) = &edges_.id_of(*end);
    stride.normal = end->inward;
    return stride.fallen ? std::nullopt : end;
  }
  return std::nullopt;
}

Stride Walk::go(const Vec3& feet, const Vec2& displacement) {
  constexpr int max_slides = 256, max_stalls = 3;
  const bool has_edges = edges_.matter_at(feet), traced = has_edges || has_regions_;
  const std::vector<Vec3>& corners = scratch_.trace.path;
  const Vec2 target = on_plan(feet) + displacement;
  Stride stride{feet};
  Vec2 rest = displacement;
  for (int slides = 0, stalls = 0; slides < max_slides && stalls < max_stalls; ++slides) {
    go_past_edges(stride, rest, traced);
    const std::optional<Drop> stop = has_edges ? cut_at_edge(stride) : std::nullopt;
    for (std::size_t i = 1; has_regions_ && i < corners.size(); ++i) scratch_.path.push_back(on_plan(corners[i]));
    if (!stop) break;
    // It goes on along the edge. In a corner, the two edges turn it back and forth on the spot.
    stalls = length(on_plan(stride.feet - corners[0])) > body_.slack() ? 0 : stalls + 1;
    rest = target - on_plan(stride.feet);
    rest += stop->inward * (stop->lacking - std::min(0.0, dot(rest, stop->inward)));
  }
  return stride;
}

}  // namespace tamis::arena
