#include "motion/slide.hpp"

#include "motion/fences.hpp"
#include "motion/walker.hpp"

namespace tamis {
namespace {

enum class Gait : std::uint8_t { fly, fall, walk };

/// Takes a walker toward a target, turning along whatever blocks it.
template <int D>
class Slide {
 public:
  Slide(Surroundings<D>& surroundings, Walker<D>& walker, Gait gait, const Vec<D>& displacement)
      : around_(surroundings),
        walker_(walker),
        gait_(gait),
        target_(walker.position + displacement),
        fences_(target_, surroundings.skin() / 4),
        gap_before_round_(length(displacement)) {}

  /// False where it ran out of legs or turns.
  bool run() {
    // Legs start short and double, so that the cost follows the distance covered and not the distance asked for.
    double stride = 8 * around_.def().radius;
    int turns = 0;
    for (int legs = 0; legs < max_legs && turns < max_turns; ++legs) {
      const Vec<D> rest = way_to(fences_.goal());
      const double left = length(rest);
      const bool last = left <= stride;
      const bool there = left <= (fences_.empty() ? 0 : around_.skin() / 1024);
      const Leg leg = there ? Leg::whole : take_leg(last ? rest : rest * (stride / left));
      if (leg == Leg::stopped) return true;
      if (leg == Leg::blocked) {
        if (!turn(rest)) return true;
        ++turns;
      } else if (leg == Leg::too_long) {
        stride = std::min(stride, left) / 2;
      } else if (leg == Leg::whole && !last) {
        stride *= 2;
      } else if (leg == Leg::whole && !start_another_round()) {
        return true;
      }
    }
    return false;
  }

 private:
  static constexpr int max_legs = 1 << 16, max_turns = 256;

  Vec<D> way_to(const Vec<D>& point) const {
    return gait_ == Gait::walk ? walker_.level(point - walker_.position) : point - walker_.position;
  }

  Leg take_leg(const Vec<D>& travel) {
    if (gait_ == Gait::walk) return walker_.walk(travel);
    return gait_ == Gait::fly ? walker_.fly(travel) : walker_.fall(travel);
  }

  /// Fences off the blocker. False where no better place is left than the present one.
  bool turn(const Vec<D>& heading) {
    const ObstacleHit<D>& hit = *walker_.blocker;
    double gap = std::max(dot(hit.normal, walker_.position - hit.point) - around_.reach(hit.normal), -around_.skin());
    Vec<D> normal = hit.normal;
    if (gait_ == Gait::walk) {
      normal = walker_.level_normal(normal);
      const double size = length(normal);
      const bool has_a_side = size > 1e-3;
      normal = has_a_side ? normal / size : -normalized(heading);
      gap = has_a_side ? gap / size : 0;
    }
    return fences_.add(normal, dot(normal, walker_.position) - gap) &&
           length(target_ - fences_.goal()) <= length(way_to(target_)) + 2 * around_.skin();
  }

  /// Fences touch round corners at one point only, so two of them close a gap that the mover may fit through.
  /// Starting afresh from the wedge halves the way to the gap each time, and gains nothing in a true corner.
  bool start_another_round() {
    if (!fences_.wedged()) return false;
    const double gap = length(way_to(target_));
    if (gap > gap_before_round_ - around_.skin() / 64) return false;
    gap_before_round_ = gap;
    fences_.clear();
    return true;
  }

  Surroundings<D>& around_;
  Walker<D>& walker_;
  Gait gait_;
  Vec<D> target_;
  Fences<D> fences_;
  double gap_before_round_;
};

template <int D>
std::optional<Found<Surface<D>>> surface_of(const std::optional<ObstacleHit<D>>& hit) {
  if (!hit) return std::nullopt;
  return Found<Surface<D>>{{hit->point, hit->normal}, hit->obstacle.collider, hit->obstacle.user_data};
}

}  // namespace

template <int D>
Move<D> move_and_slide(Surroundings<D>& surroundings, const Vec<D>& position, const Vec<D>& displacement) {
  Walker<D> walker(surroundings, position);
  bool converged = true;
  const auto slide = [&](Gait gait, const Vec<D>& part) {
    if (part != Vec<D>{} && !walker.stuck && !Slide<D>(surroundings, walker, gait, part).run()) converged = false;
  };

  walker.escape();
  const Vec<D>& up = surroundings.def().up;
  if (up == Vec<D>{}) {
    slide(Gait::fly, displacement);
  } else {
    // Rounding in a level displacement must not count as a jump.
    const double rise = dot(displacement, up);
    if (rise > surroundings.skin()) {
      slide(Gait::fly, up * rise);
    } else {
      walker.feel_for_ground();
    }
    slide(Gait::walk, walker.level(displacement));
    if (rise < 0 && !walker.ground) slide(Gait::fall, up * rise);
  }
  return {walker.position, surface_of(walker.blocker), surface_of(walker.ground), converged && !walker.stuck};
}

template Move<2> move_and_slide(Surroundings<2>&, const Vec2&, const Vec2&);
template Move<3> move_and_slide(Surroundings<3>&, const Vec3&, const Vec3&);

}  // namespace tamis
