// L-BFGS with a weak Wolfe line search (Nocedal and Wright, "Numerical Optimization", chapters 3 and 7).

#include <deque>

#include "soft/checks.hpp"
#include "soft/run.hpp"
#include "soft/state.hpp"

namespace tamis::soft {
namespace {

using Field = std::vector<Vec3>;

double inner(const Field& a, const Field& b) {
  Vec3 sums;
  for (std::size_t row = 0; row < a.size(); ++row)
    sums += Vec3{a[row].x * b[row].x, a[row].y * b[row].y, a[row].z * b[row].z};
  return sums.x + sums.y + sums.z;
}

/// out = a + b * scale
void combine(const Field& a, const Field& b, double scale, Field& out) {
  out.resize(a.size());
  for (std::size_t row = 0; row < a.size(); ++row) out[row] = a[row] + b[row] * scale;
}

double longest(const Field& field) {
  double squared = 0;
  for (const Vec3& row : field) squared = std::max(squared, length_squared(row));
  return std::sqrt(squared);
}

/// The sizes that the defaults follow, since a system has no built-in unit.
struct Scales {
  double least_radius = infinity, least_force = 1, greatest_stiffness = 0;

  explicit Scales(const Model& model) {
    for (const std::uint32_t index : model.order) {
      const ObjectEntry& entry = model.objects[index];
      if (entry.radius > 0) least_radius = std::min(least_radius, entry.radius);
      if (entry.radius * entry.stiffness > 0) least_force = std::min(least_force, entry.radius * entry.stiffness);
      greatest_stiffness = std::max({greatest_stiffness, entry.stiffness, entry.stretch});
    }
    if (least_radius == infinity) least_radius = 1;
    if (greatest_stiffness == 0) greatest_stiffness = 1;
  }
};

struct Sample {
  Field positions, forces;
  double energy = 0;
};

/// An estimate of the inverse Hessian, from the last few steps.
class Curvature {
 public:
  explicit Curvature(double compliance) : compliance_(compliance) {}

  void learn(const Sample& before, const Sample& after) {
    combine(after.positions, before.positions, -1, spare_.move);
    combine(before.forces, after.forces, -1, spare_.relief);
    spare_.product = inner(spare_.move, spare_.relief);
    const double squared = inner(spare_.relief, spare_.relief);
    if (!(spare_.product > 1e-8 * std::sqrt(squared) * std::sqrt(inner(spare_.move, spare_.move))) || squared == 0)
      return;
    compliance_ = spare_.product / squared;
    steps_.push_back(std::exchange(spare_, {}));
    if (steps_.size() <= memory) return;
    spare_ = std::move(steps_.front());
    steps_.pop_front();
  }

  /// Says whether there was anything to forget.
  bool forget() { return !std::exchange(steps_, {}).empty(); }

  void aim(const Field& forces, Field& direction) const {
    direction = forces;
    std::array<double, memory> shares{};
    for (std::size_t i = steps_.size(); i-- > 0;) {
      shares[i] = inner(steps_[i].move, direction) / steps_[i].product;
      combine(direction, steps_[i].relief, -shares[i], direction);
    }
    for (Vec3& row : direction) row *= compliance_;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      combine(direction, steps_[i].move, shares[i] - inner(steps_[i].relief, direction) / steps_[i].product, direction);
    }
  }

 private:
  static constexpr std::size_t memory = 6;

  struct Step {
    Field move, relief;  // the change in the positions, and in the gradient
    double product = 0;
  };

  std::deque<Step> steps_;
  Step spare_;
  double compliance_;
};

/// Says whether it found a lower point, which is then in `next`.
bool search_line(Run& run, const Sample& from, const Field& direction, double max_move, Sample& next) {
  const double descent = inner(from.forces, direction);
  if (!(descent > 0)) return false;
  const double farthest = max_move / longest(direction);
  double low = 0, high = infinity, t = std::min(1.0, farthest);
  for (int attempt = 0; attempt < 50; ++attempt) {
    combine(from.positions, direction, t, next.positions);
    if (low == 0 && high < infinity && next.positions == from.positions) return false;
    next.energy = run.evaluate(next.positions, next.forces);
    const double rise = next.energy - from.energy, descent_there = inner(next.forces, direction);
    // Near the minimum the energy's change is lost in rounding, and only the slope tells (Hager and Zhang, 2005).
    const bool is_level = std::abs(rise) <= 1e-11 * std::abs(from.energy);
    const bool is_lower = is_level ? descent_there >= -0.8 * descent : rise <= -1e-4 * t * descent;
    if (is_lower && (descent_there <= 0.9 * descent || t == farthest || attempt >= 20)) return true;
    (is_lower ? low : high) = t;
    t = high < infinity ? (low + high) / 2 : std::min(4 * t, farthest);
  }
  return false;
}

Relaxation descend(System& system, Run& run, const RelaxOptions& options) {
  const Scales scales(Dynamics::model(system));
  const double tolerance = options.tolerance.value_or(1e-6 * scales.least_force);
  const double max_move = options.max_move.value_or(scales.least_radius / 2);
  Sample now{Dynamics::model(system).positions, Field(system.row_count())};
  now.energy = run.evaluate(now.positions, now.forces);
  run.record(0, now.energy);

  Sample next = now;
  Field direction;
  Curvature curvature(0.5 / scales.greatest_stiffness);
  std::size_t steps = 0;
  while (steps < options.max_steps && longest(now.forces) > tolerance) {
    curvature.aim(now.forces, direction);
    if (!search_line(run, now, direction, max_move, next)) {
      system.set_positions(now.positions);
      if (!curvature.forget()) break;
      continue;
    }
    curvature.learn(now, next);
    std::swap(now, next);
    run.record(++steps, now.energy);
    if (options.keep_going && !options.keep_going(steps)) break;
  }
  const double max_force = longest(now.forces);
  return {now.energy, max_force, max_force <= tolerance, steps, run.finish(steps, now.energy)};
}

}  // namespace

Problem check(const RelaxOptions& options) {
  if (options.max_move == 0.0) return "max_move must be above 0";
  if (Problem problem = check_amount("max_move", options.max_move)) return problem;
  return check_amount("tolerance", options.tolerance);
}

Relaxation relax(System& system, const RelaxOptions& options) {
  refuse(check(options));
  Run run(system, options.max_frames);
  try {
    return descend(system, run, options);
  } catch (const Error&) {
    run.undo();
    throw;
  }
}

}  // namespace tamis::soft
