#pragma once

#include "soft/model.hpp"

namespace tamis::soft {

/// Adds the forces of stretch, bend and bond springs, and the constant ones, and returns their energy.
double add_mechanics(const Model& model, std::span<Vec3> forces);

/// What moves an object besides its material.
struct Drive {
  Vec3 force;
  bool fixed = false;
};

Drive drive_of(const ObjectDef& def);

}  // namespace tamis::soft
