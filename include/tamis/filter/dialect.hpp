#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tamis {

/// What one collider does on meeting another, weakest first.
enum class Response : std::uint8_t {
  ignore,
  overlap,  ///< reported, but stops nothing
  block,
};

/// Whose filter rules apply.
enum class Dialect : std::uint8_t {
  named,
  box2d2,
  box2d,
  box3d,
  dragengine,
  bullet,
  rapier,
  chipmunk,
  medyan,
  godot3,
  mujoco,
  ode,
  godot4,
};

/// When A meets B, where "A sees B" means that A's mask and B's layers share a bit.
enum class MaskRule : std::uint8_t {
  both,     ///< each sees the other
  either,   ///< at least one sees the other
  neither,  ///< neither sees the other: the mask is a block list
  one_way,  ///< A sees B
  always,   ///< the bits play no part
  table,    ///< the `named` dialect's rules decide
};

/// What two equal, non-zero groups do.
enum class GroupRule : std::uint8_t {
  none,     ///< the dialect has no groups
  by_sign,  ///< positive blocks, negative ignores
  ignore,
};

/// All that tells one dialect from another.
struct DialectInfo {
  Dialect dialect;
  std::string_view name;
  std::string_view engine;
  std::string_view layers_key, mask_key, group_key;  ///< the engine's own field names
  int bits;                                          ///< 0 for `named`, which has no limit
  std::uint64_t default_layers, default_mask;
  MaskRule pair_rule;
  MaskRule query_rule;  ///< with the query as A
  GroupRule group_rule = GroupRule::none;
  int group_bits = 0;
  bool queries_use_groups = false;
  std::uint64_t static_layers = default_layers, static_mask = default_mask;  ///< the defaults of a static collider

  constexpr std::uint64_t all_bits() const { return bits == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1; }
};

std::span<const DialectInfo> dialects();
const DialectInfo& info(Dialect dialect);

std::string_view name(Dialect dialect);
std::string_view name(Response response);

/// Takes any letter case.
std::optional<Dialect> find_dialect(std::string_view word);
/// As `find_dialect`, but an unknown name is an error that lists the known ones.
Dialect parse_dialect(std::string_view word);

/// Whether A meets B by their bits alone.
constexpr bool passes(MaskRule rule, std::uint64_t a_layers, std::uint64_t a_mask, std::uint64_t b_layers,
                      std::uint64_t b_mask) {
  const bool a_sees_b = (a_mask & b_layers) != 0;
  const bool b_sees_a = (b_mask & a_layers) != 0;
  switch (rule) {
    case MaskRule::both:
      return a_sees_b && b_sees_a;
    case MaskRule::either:
      return a_sees_b || b_sees_a;
    case MaskRule::neither:
      return !a_sees_b && !b_sees_a;
    case MaskRule::one_way:
      return a_sees_b;
    default:
      return true;
  }
}

}  // namespace tamis
