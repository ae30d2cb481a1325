#include "motion/walker.hpp"

#include "motion/fences.hpp"

namespace tamis {

template <int D>
Walker<D>::Walker(Surroundings<D>& surroundings, const Vec<D>& start)
    : position(start),
      around_(surroundings),
      up_(surroundings.def().up),
      short_leg_(surroundings.def().radius / 2),
      slack_(surroundings.def().radius * 1e-4) {}

template <int D>
void Walker<D>::escape() {
  auto overlap = around_.deepest_overlap(position);
  if (!overlap) return;
  Fences<D> fences(position, around_.skin() / 4);
  const double furthest = 64 * overlap->depth;
  Vec<D> place = position;
  for (int round = 0; round < 32; ++round) {
    if (!fences.add(overlap->normal, dot(overlap->normal, place) + overlap->depth)) return;
    place = fences.goal();
    // Pinched between two faces, the way out along them can be long, and it is not swept.
    if (length(place - position) > furthest) return;
    overlap = around_.deepest_overlap(place);
    if (!overlap) {
      position = place;
      return;
    }
  }
}

/// Moves up to the first true contact.
template <int D>
auto Walker<D>::go(const Vec<D>& travel) -> std::optional<Hit> {
  auto hit = around_.sweep(position, travel);
  // A graze can leave the thinned shape inside by a rounding error.
  for (int nudge = 0; nudge < 4 && hit && hit->depth > 0 && hit->depth < around_.skin(); ++nudge) {
    position += hit->normal * (hit->depth + around_.skin() / 2);
    hit = around_.sweep(position, travel);
  }
  if (!hit) {
    position += travel;
  } else if (hit->depth > 0) {
    stuck = true;
  } else {
    const double closing = -dot(hit->normal, travel);
    const double gap = hit->t * closing - around_.skin();
    if (gap > around_.skin() / 1024) position += travel * (gap / closing);
  }
  return hit;
}

template <int D>
Leg Walker<D>::outcome(const std::optional<Hit>& hit, Leg otherwise) {
  if (!hit) return otherwise;
  blocker = hit;
  return stuck ? Leg::stopped : Leg::blocked;
}

template <int D>
Leg Walker<D>::fly(const Vec<D>& travel) {
  return outcome(go(travel), Leg::whole);
}

template <int D>
Leg Walker<D>::fall(const Vec<D>& travel) {
  const auto hit = go(travel);
  if (!hit || stuck || !supports(*hit)) return outcome(hit, Leg::whole);
  ground = hit;
  return Leg::stopped;
}

/// The height of a walkable top just behind the contact, if there is one no higher than `highest`.
template <int D>
std::optional<double> Walker<D>::ledge_height(const Hit& hit, double highest) const {
  const double headroom = highest - dot(hit.point, up_);
  if (headroom < -slack_) return std::nullopt;
  const double spare = slack_ * (2 + around_.slope_tan());
  const Vec<D> origin = hit.point - normalized(level(hit.normal)) * slack_ + up_ * (headroom + spare);
  const auto top = cast_ray(*hit.obstacle.shape, hit.obstacle.pose, Ray<D>{origin, -up_, headroom + 2 * spare});
  if (!top || top->t == 0 || !is_walkable(top->normal)) return std::nullopt;
  return dot(top->point, up_);
}

/// The edge of a step is ground too, however steeply the round foot meets it.
template <int D>
bool Walker<D>::supports(const Hit& hit) const {
  return is_walkable(hit.normal) || ledge_height(hit, dot(hit.point, up_));
}

/// Comes down on whatever is within reach below, and else stays in the air.
template <int D>
void Walker<D>::settle(double reach) {
  const Vec<D> above = position;
  ground = go(up_ * -reach);
  following_ = ground.has_value();
  if (!ground) {
    position = above;
  } else if (stuck || !supports(*ground)) {
    ground.reset();
  }
}

template <int D>
void Walker<D>::feel_for_ground() {
  settle(slack_ + around_.def().max_drop);
}

template <int D>
double Walker<D>::follow_reach(double moved) const {
  const MoverDef<D>& def = around_.def();
  return std::min(moved, short_leg_) * around_.slope_tan() + std::max(def.step_height, def.max_drop) + slack_;
}

/// Level, convex ground that is under both ends of a leg is under all of it.
template <int D>
bool Walker<D>::is_on_flat() const {
  return ground && dot(ground->normal, up_) > 1 - 1e-14 && is_convex(*ground->obstacle.shape);
}

template <int D>
Leg Walker<D>::walk(const Vec<D>& travel) {
  const bool on_flat = is_on_flat();
  const double wanted = length(travel);
  const bool cut = following_ && !on_flat && wanted > short_leg_;
  const Vec<D> start = position;
  const Vec<D> leg = cut ? travel * (short_leg_ / wanted) : travel;
  const auto hit = go(leg);
  if (stuck) return outcome(hit, Leg::stopped);

  const bool on_endless_plain = on_flat && ground->obstacle.shape->type() == ShapeType::halfspace;
  if (following_ && !on_endless_plain) {
    const auto before = ground;
    const double moved = length(position - start);
    settle(follow_reach(moved));
    const bool dropped = dot(start - position, up_) > slack_;
    if (on_flat && moved > short_leg_ + slack_ &&
        (dropped || !is_on_flat() || ground->obstacle.collider != before->obstacle.collider)) {
      position = start;
      ground = before;
      following_ = true;
      return Leg::too_long;
    }
    if (hit && dropped) return Leg::part;  // that hit was in mid-air
  }
  if (!hit) return cut ? Leg::part : Leg::whole;
  return climb(*hit, level(start + leg - position));
}

/// Goes a short way over a slope or step. It stays where it is if `first` is neither, or has no footing behind it.
template <int D>
Leg Walker<D>::climb(const Hit& first, const Vec<D>& travel) {
  if (!first.obstacle.climbable) return outcome(first, Leg::blocked);
  const Vec<D> start = position;
  const Vec<D> end = start + travel * std::min(1.0, short_leg_ / length(travel));
  const double highest = (ground ? dot(ground->point, up_) : feet_height()) + around_.def().step_height;
  std::optional<Hit> hit = first;
  int tries = 0;
  for (; tries < 4 && hit && hit->obstacle.climbable && !stuck; ++tries) {
    const Vec<D> rest = level(end - position);
    if (is_walkable(hit->normal)) {
      hit = go(rest - up_ * (dot(hit->normal, rest) / dot(hit->normal, up_)));
    } else if (const auto top = ledge_height(*hit, highest)) {
      go(up_ * std::max(*top - feet_height(), slack_));
      hit = go(rest);
    } else {
      break;
    }
  }
  if (tries == 0) return outcome(first, Leg::blocked);

  const auto before = ground;
  const bool was_following = following_;
  settle(std::max(0.0, dot(position - start, up_)) + follow_reach(short_leg_));
  if (ground && (is_walkable(ground->normal) || dot(ground->point, up_) <= highest + slack_)) {
    return outcome(hit, Leg::part);
  }
  position = start;
  ground = before;
  following_ = was_following;
  // On a slope, what was met next is the wall, and the slope is not.
  return outcome(hit && is_walkable(first.normal) ? *hit : first, Leg::blocked);
}

template <int D>
Vec<D> Walker<D>::level_normal(const Vec<D>& normal) const {
  if (!ground || !is_walkable(ground->normal)) return level(normal);
  return level(normal) - level(ground->normal) * (dot(normal, up_) / dot(ground->normal, up_));
}

template class Walker<2>;
template class Walker<3>;

}  // namespace tamis
