#include <fmt/core.h>
#include <gtest/gtest.h>

#include "geometry/reference.hpp"
#include "tamis/geometry/distance.hpp"
#include "tamis/geometry/impact.hpp"
#include "tamis/geometry/sweep.hpp"

namespace tamis::test {
namespace {

/// The least value of a convex function, by trisection.
template <class Function>
double least_of(const Function& function, double lo, double hi) {
  for (int i = 0; i < 14; ++i) {
    const double left = (2 * lo + hi) / 3, right = (lo + 2 * hi) / 3;
    const bool falls = function(left) > function(right);
    (falls ? lo : hi) = falls ? left : right;
  }
  return std::min(function(lo), function(hi));
}

/// Between shapes without an inside, rounding decides on which side of each other touching ones are.
template <int D>
bool has_inside(const Couple<D>& couple) {
  const auto is_solid = [&](const Shape<D>& shape) {
    return shape.type() != ShapeType::halfspace && distance(shape, {}, shape, {}).distance < -0.01 * couple.size;
  };
  return is_solid(couple.a.shape) || is_solid(couple.b.shape);
}

template <int D>
std::string sweeps_to_distance_zero(const Couple<D>& couple, Random& random) {
  const Specimen<D>& target = couple.b;
  Vec<D> way;
  way[static_cast<int>(random.below(D))] = 1;
  const Vec<D> direction = (random.chance(0.5) ? target.pose.rotation * way : random.direction<D>()) * couple.size;
  const Specimen<D> mover = couple.a.moved(direction * -static_cast<double>(random.below(5)));
  const double max_t = random.chance(0.5) ? 8 : 0.5 * random.below(8);
  const auto distance_at = [&](double t) {
    return distance(mover.shape, mover.moved(direction * t).pose, target.shape, target.pose).distance;
  };
  const double tolerance = couple.tolerance();
  const double skin = 8 * tolerance;  // far from the origin, this is what a sweep may pass over

  const std::optional<SweepHit<D>> hit = sweep(mover.shape, mover.pose, direction, max_t, target.shape, target.pose);
  if (!hit) {
    const double least = least_of(distance_at, 0, max_t);
    return least < -skin ? fmt::format("missed, but gets {} deep", -least) : "";
  }
  if (!hit->converged || hit->t < 0 || hit->t > max_t) return fmt::format("t is {}", hit->t);
  const double at_hit = distance_at(hit->t);
  if (hit->depth > 0) return hit->t == 0 && std::abs(hit->depth + at_hit) <= tolerance ? "" : "wrong depth";
  if (std::abs(at_hit) > (hit->t == 0 ? skin : tolerance)) return fmt::format("stopped at {}, t {}", at_hit, hit->t);
  if (dot(hit->normal, direction) >= 0) return "the normal does not face the motion";
  if (hit->t > 0.01 && distance_at(hit->t - 0.01) <= 0) return "it touched before";
  const Specimen<D> stopped = mover.moved(direction * hit->t);
  const double off = std::max({std::abs(gap_along(target, stopped, hit->normal)), height_above(target, hit->point),
                               height_above(stopped, hit->point)});
  if (off > 2 * skin) return fmt::format("the point or normal is off by {}, t {}", off, hit->t);
  const auto back = sweep(stopped.shape, stopped.pose, hit->normal, infinity, target.shape, target.pose);
  return hit->t > 0 && back && has_inside(couple) ? fmt::format("cannot leave: depth {}, t {}", back->depth, back->t)
                                                  : "";
}

TEST(MotionProperty, ASweepStopsAtDistanceZero) {
  for_couples<2>(1500, sweeps_to_distance_zero);
  for_couples<3>(1500, sweeps_to_distance_zero);
}

template <int D>
std::string slides_along_what_it_touches(const Couple<D>& couple, Random& random) {
  const auto& [a, b, size] = couple;
  if (a.is_curved() || b.is_curved()) return "";  // their normals are good to 1e-6, which is enough to dig in
  const Separation<D> found = distance(a.shape, a.pose, b.shape, b.pose);
  const Specimen<D> touching = a.moved(found.normal * found.distance);
  const Vec<D> any = random.direction<D>();
  const Vec<D> along = any - found.normal * dot(any, found.normal);
  const auto hit = sweep(touching.shape, touching.pose, along, 3 * size, b.shape, b.pose);
  return hit && has_inside(couple) ? fmt::format("stuck at t {}, depth {}", hit->t, hit->depth) : "";
}

TEST(MotionProperty, SlidingIsNoHit) {
  for_couples<2>(2000, slides_along_what_it_touches);
  for_couples<3>(2000, slides_along_what_it_touches);
}

template <int D>
std::string finds_the_first_impact(const Couple<D>& couple, Random& random) {
  const auto& [a, b, size] = couple;
  const auto draw_turn = [&] {
    const double most = random.chance(0.3) ? 0 : 4;
    if constexpr (D == 2) {
      return random.uniform(-most, most);
    } else {
      return random.point<3>(-most, most);
    }
  };
  const Vec<D> path = random.direction<D>() * (6 * size);
  const Movement<D> of_a{a.moved(path * -0.5).pose, path, draw_turn()};
  const Movement<D> of_b{b.pose, random.point<D>(-size, size), draw_turn()};
  const auto distance_at = [&](double t) { return distance(a.shape, of_a.at(t), b.shape, of_b.at(t)).distance; };
  const double skin = 8 * couple.tolerance();

  const std::optional<Impact<D>> impact = time_of_impact(a.shape, of_a, b.shape, of_b);
  if (impact && !impact->converged) return "not converged";
  if (impact && impact->depth > 0) return std::abs(impact->depth + distance_at(0)) <= skin ? "" : "wrong depth";
  const double end = impact ? impact->t : 1;
  for (int i = 0; i <= 40; ++i) {
    if (distance_at(end * i / 40) < -skin) return fmt::format("overlaps at {}, before {}", end * i / 40, end);
  }
  if (!impact) return "";
  if (distance_at(end) > skin) return fmt::format("{} apart at {}", distance_at(end), end);
  const double off = std::max(height_above(Specimen<D>(a.def, of_a.at(end)), impact->point),
                              height_above(Specimen<D>(b.def, of_b.at(end)), impact->point));
  return off > 4 * skin ? fmt::format("the point is off by {}", off) : "";
}

TEST(MotionProperty, NothingOverlapsBeforeTheImpact) {
  for_couples<2>(500, finds_the_first_impact);
  for_couples<3>(500, finds_the_first_impact);
}

}  // namespace
}  // namespace tamis::test
