#pragma once

// Filters, shapes, pair finding and worlds. Arenas, soft repulsion, lint and files have headers of their own.

#include "tamis/filter/engines.hpp"
#include "tamis/geometry/impact.hpp"
#include "tamis/geometry/manifold.hpp"
#include "tamis/pairs/pair_finder.hpp"
#include "tamis/world/world.hpp"
