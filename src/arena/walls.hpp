#pragma once

// Every kind of wall becomes straight stretches, which are then cut around their doors in one way.

#include <optional>
#include <string>
#include <vector>

#include "tamis/arena/layout.hpp"

namespace tamis::arena {

/// Keeps the side of a line on the plan that `inward` points to.
struct Mitre {
  Vec2 point, inward;
};

struct Opening {
  double from = 0, to = 0;  ///< along the stretch, from its centre
  const DoorDef* door = nullptr;
};

struct Stretch {
  Vec2 center, along;  ///< `along` is a unit vector from the low end
  double length = 0, thickness = 0;
  double low_overhang = 0, high_overhang = 0;  ///< past its ends, to fill a joint
  std::vector<Mitre> mitres{};
  std::vector<Opening> openings{};
};

struct Wall {
  std::string id;
  std::vector<Stretch> stretches;
  double height = 0;
  std::string material_id{};
  bool enabled = true;
  PieceKind kind = PieceKind::wall;
};

/// The outer walls and posts, then the others, each with its doors' openings in order. They point into `def`.
std::vector<Wall> lay_out_walls(const LayoutDef& def);

/// The shape and pose of a box on the plan, between two heights.
Piece upright_box(const Vec2& center, const Vec2& along, const Vec2& size, double bottom, double top);
/// The shape and pose of part of a stretch; nothing where the mitres leave none of it.
std::optional<Piece> cut_out(const Stretch& stretch, double from, double to, double height);

}  // namespace tamis::arena
