#pragma once

// The laws of repulsion written out plainly, over every pair of parts. Membranes must be flat and convex at rest.

#include <utility>
#include <vector>

#include "tamis/soft/system.hpp"

namespace tamis::soft::reference {

/// An object's place in the scene, and the sorted vertices of one of its parts.
using PartName = std::pair<std::uint32_t, std::vector<std::uint32_t>>;

struct Meeting {
  PartName a, b;  ///< a < b
  double distance, energy;
};

/// Every pair of parts that may repel and is within `margin`, in ascending order.
std::vector<Meeting> meetings(const System& system, double margin);

}  // namespace tamis::soft::reference
