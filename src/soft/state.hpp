#pragma once

#include "soft/model.hpp"
#include "soft/neighbour_list.hpp"
#include "soft/repulsion.hpp"

namespace tamis::soft {

struct SystemState {
  Model model;
  SystemOptions options;
  Random random;
  NeighbourList neighbours{};
  Repulsion repulsion{};
  std::vector<Vec3> unwanted_forces{};  ///< where the energy alone is asked for
};

/// The way into a system, for the functions that move it.
struct Dynamics {
  static const Model& model(const System& system) { return system.state_->model; }
};

}  // namespace tamis::soft
