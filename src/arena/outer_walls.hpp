#pragma once

#include <vector>

#include "arena/walls.hpp"

namespace tamis::arena {

/// Four walls and four posts, or the one wall "outer" around an outline. None where the arena is not enclosed.
std::vector<Wall> outer_walls(const LayoutDef& def);

bool is_on_outline(const DoorDef& door, const LayoutDef& def);
/// The door's position, unless it stands in a round wall, which is flattened to take it.
Vec2 middle_of_opening(const DoorDef& door, const LayoutDef& def);

/// Lengthens two stretches until their faces meet, `offset` outside the line that they follow.
void fill_joint(Stretch& before, Stretch& after, double offset);

[[noreturn]] void fail_for_overlap(const DoorDef& door, const DoorDef& other);

}  // namespace tamis::arena
