#pragma once

// Each engine's filter, with its own field names, widths and defaults. All convert to `Filter`, none to another.

#include <cstdint>
#include <string>
#include <vector>

#include "tamis/filter/filter.hpp"
#include "tamis/filter/layer_mask.hpp"

namespace tamis {

/// The default dialect: any number of layers, whose responses a `Scheme`'s rules give. The group is as in Box2D.
struct NamedFilter {
  std::vector<std::string> layers{};
  std::int32_t group = 0;

  operator Filter() const { return Filter::from_names(layers, group); }
};

/// Drag[en]gine. The default category is empty, so a default filter collides with nothing.
struct DragengineFilter {
  LayerMask category{};
  LayerMask filter = LayerMask::all();

  constexpr bool collides(const DragengineFilter& other) const {
    return passes(MaskRule::both, category.value(), filter.value(), other.category.value(), other.filter.value());
  }
  constexpr bool can_collide() const { return !category.empty() && !filter.empty(); }
  friend constexpr bool operator==(const DragengineFilter&, const DragengineFilter&) = default;

  operator Filter() const { return Filter::from_bits(Dialect::dragengine, category.value(), filter.value()); }
};

/// Box2D 2.4.
struct Box2D2Filter {
  std::uint16_t category_bits = 1;
  std::uint16_t mask_bits = 0xffff;
  std::int16_t group_index = 0;

  operator Filter() const { return Filter::from_bits(Dialect::box2d2, category_bits, mask_bits, group_index); }
};

/// Box2D 3.1 and later.
struct Box2DFilter {
  std::uint64_t category_bits = 1;
  std::uint64_t mask_bits = UINT64_MAX;
  std::int32_t group_index = 0;

  operator Filter() const { return Filter::from_bits(Dialect::box2d, category_bits, mask_bits, group_index); }
};

/// Box3D. Unlike Box2D's, its default category has every bit.
struct Box3DFilter {
  std::uint64_t category_bits = UINT64_MAX;
  std::uint64_t mask_bits = UINT64_MAX;
  std::int32_t group_index = 0;

  operator Filter() const { return Filter::from_bits(Dialect::box3d, category_bits, mask_bits, group_index); }
};

/// Bullet, whose "group" is the category.
struct BulletFilter {
  std::int32_t collision_filter_group = 1;
  std::int32_t collision_filter_mask = -1;

  operator Filter() const {
    return Filter::from_bits(Dialect::bullet, static_cast<std::uint32_t>(collision_filter_group),
                             static_cast<std::uint32_t>(collision_filter_mask));
  }
};

/// Rapier's interaction groups, in their default mode (both sides must agree).
struct RapierFilter {
  std::uint32_t memberships = UINT32_MAX;
  std::uint32_t filter = UINT32_MAX;

  operator Filter() const { return Filter::from_bits(Dialect::rapier, memberships, filter); }
};

/// Chipmunk2D. Shapes that share a non-zero group ignore each other.
struct ChipmunkFilter {
  std::uint32_t categories = UINT32_MAX;
  std::uint32_t mask = UINT32_MAX;
  std::uint64_t group = 0;

  operator Filter() const {
    return Filter::from_bits(Dialect::chipmunk, categories, mask, static_cast<std::int64_t>(group));
  }
};

/// MEDYAN. The mask is a block list, and either side opting out frees both.
struct MedyanFilter {
  std::uint32_t collision_layers = 1;
  std::uint32_t no_collide_mask = 0;

  operator Filter() const { return Filter::from_bits(Dialect::medyan, collision_layers, no_collide_mask); }
};

/// Godot 3: one side seeing the other is enough.
struct Godot3Filter {
  std::uint32_t collision_layer = 1;
  std::uint32_t collision_mask = 1;

  operator Filter() const { return Filter::from_bits(Dialect::godot3, collision_layer, collision_mask); }
};

/// Godot 4: each side is blocked only by what its own mask sees.
struct Godot4Filter {
  std::uint32_t collision_layer = 1;
  std::uint32_t collision_mask = 1;

  operator Filter() const { return Filter::from_bits(Dialect::godot4, collision_layer, collision_mask); }
};

/// MuJoCo.
struct MujocoFilter {
  std::int32_t contype = 1;
  std::int32_t conaffinity = 1;

  operator Filter() const {
    return Filter::from_bits(Dialect::mujoco, static_cast<std::uint32_t>(contype),
                             static_cast<std::uint32_t>(conaffinity));
  }
};

/// Open Dynamics Engine, at the 32 bits that it has on every platform.
struct OdeFilter {
  std::uint32_t category_bits = UINT32_MAX;
  std::uint32_t collide_bits = UINT32_MAX;

  operator Filter() const { return Filter::from_bits(Dialect::ode, category_bits, collide_bits); }
};

}  // namespace tamis
