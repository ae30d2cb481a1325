#pragma once

// Two ways to move a system by all its forces. Both leave `fixed` objects where they are.

#include <functional>

#include "tamis/soft/system.hpp"

namespace tamis::soft {

/// The positions of all rows after a step.
struct Frame {
  std::size_t step = 0;
  double energy = 0;
  std::vector<Vec3> positions{};
};

/// Called after each step with its number, from 1. Returning false ends the run there.
using KeepGoing = std::function<bool(std::size_t step)>;

struct RelaxOptions {
  /// The largest force on a row that counts as rest. None: 1e-6, or less where stiffness * radius is below 1.
  std::optional<double> tolerance{};
  std::size_t max_steps = 20'000;
  /// The farthest that a row moves in a step. None: half the least radius, so that nothing jumps through anything.
  std::optional<double> max_move{};
  /// Records up to this many frames, evenly spaced, with the first and the last.
  std::size_t max_frames = 0;
  KeepGoing keep_going{};
};

struct Relaxation {
  double energy = 0;     ///< of all terms
  double max_force = 0;  ///< on a row that is free to move
  bool converged = false;
  std::size_t steps = 0;
  std::vector<Frame> frames{};
};

/// Goes downhill to a local minimum of the energy (L-BFGS).
Relaxation relax(System& system, const RelaxOptions& options = {});

struct DiffuseOptions {
  std::size_t steps = 1;
  double dt = 0;              ///< keep it below drag / (4 * the greatest stiffness)
  double thermal_energy = 1;  ///< kT
  double drag = 1;            ///< of each row, whose diffusion constant is then thermal_energy / drag
  std::size_t max_frames = 0;
  KeepGoing keep_going{};
};

/// Takes overdamped Brownian steps (Euler-Maruyama) with noise from `system.random()`, and returns the frames.
/// Two runs of n steps end where one of 2n does.
std::vector<Frame> diffuse(System& system, const DiffuseOptions& options);

Problem check(const RelaxOptions& options);
Problem check(const DiffuseOptions& options);

}  // namespace tamis::soft
