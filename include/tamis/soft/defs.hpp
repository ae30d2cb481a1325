#pragma once

// Plain descriptions of all that a soft system holds. docs/soft.md gives the laws.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tamis/core/handle.hpp"
#include "tamis/core/vec.hpp"
#include "tamis/filter/scheme.hpp"

namespace tamis::soft {

/// A ball, filament, membrane or boundary.
using Object = Handle<struct ObjectTag>;
using Bond = Handle<struct BondTag>;

/// What a type of filament or membrane is made of.
struct Material {
  double radius = 0;
  double stiffness = 0;  ///< of one contact
  double stretch = 0;    ///< the spring constant of a segment or edge
  double bend = 0;       ///< a filament's joint has the energy bend * (1 - cos angle)
  Filter filter{};

  friend bool operator==(const Material&, const Material&) = default;
};

struct BallDef {
  std::string id{};  ///< optional, for messages and files; no two objects share one
  Vec3 position{};
  double radius = 0;
  double stiffness = 0;
  Filter filter{};
  Vec3 force{};        ///< constant
  bool fixed = false;  ///< `relax` and `diffuse` leave it where it is

  friend bool operator==(const BallDef&, const BallDef&) = default;
};

/// A chain of capsules. What is unset comes from the type; without a type, `radius` and `stiffness` are needed.
struct FilamentDef {
  std::string id{};
  std::vector<Vec3> points{};  ///< from the minus end to the plus end
  std::string type{};
  std::optional<double> radius{}, stiffness{}, stretch{}, bend{};
  Filter filter{};
  Vec3 force{};  ///< on each point
  bool fixed = false;
  std::vector<double> rest_lengths{};  ///< one a segment; empty: as in `points`

  friend bool operator==(const FilamentDef&, const FilamentDef&) = default;
};

/// A triangle mesh that is `radius` thick on each side. It takes a type as a filament does.
struct MembraneDef {
  std::string id{};
  std::vector<Vec3> vertices{};
  std::vector<std::array<std::uint32_t, 3>> triangles{};
  std::string type{};
  std::optional<double> radius{}, stiffness{}, stretch{};
  Filter filter{};
  Vec3 force{};  ///< on each vertex
  bool fixed = false;
  std::vector<Vec3> rest_vertices{};  ///< empty: as `vertices`

  friend bool operator==(const MembraneDef&, const MembraneDef&) = default;
};

struct PlaneWall {
  Vec3 point{};
  Vec3 normal{0, 0, 1};  ///< outward, of any length

  friend bool operator==(const PlaneWall&, const PlaneWall&) = default;
};

/// Six planes.
struct BoxWall {
  Vec3 min{}, max{};

  friend bool operator==(const BoxWall&, const BoxWall&) = default;
};

/// Its spine runs from `center - axis / 2` to `center + axis / 2`. With no axis it is a sphere.
struct CapsuleWall {
  Vec3 center{}, axis{};
  double radius = 0;

  friend bool operator==(const CapsuleWall&, const CapsuleWall&) = default;
};

/// A capsule without ends, and a plane across each end of the spine.
struct CylinderWall {
  Vec3 center{}, axis{};
  double radius = 0;

  friend bool operator==(const CylinderWall&, const CylinderWall&) = default;
};

using BoundaryShape = std::variant<PlaneWall, BoxWall, CapsuleWall, CylinderWall>;

enum class ActsOn : std::uint8_t { surface, center };

/// Keeps balls and vertices inside.
struct BoundaryDef {
  std::string id{};
  BoundaryShape shape{};
  double stiffness = 0;
  ActsOn acts_on = ActsOn::surface;
  Filter filter{};

  friend bool operator==(const BoundaryDef&, const BoundaryDef&) = default;
};

using ObjectDef = std::variant<BallDef, FilamentDef, MembraneDef, BoundaryDef>;

const std::string& id_of(const ObjectDef& def);

/// One end of a bond: a whole object, whose spring pulls at the mean of its vertices, or one segment of a filament.
struct Site {
  Object object{};
  std::optional<std::uint32_t> segment{};
  double along = 0.5;  ///< where the spring pulls: 0 at the segment's minus end, 1 at its plus end

  friend bool operator==(const Site&, const Site&) = default;
};

/// What bonds of one kind share.
struct LinkType {
  bool no_collide = false;  ///< the two ends do not repel each other
  double stiffness = 0;
  std::optional<double> length{};  ///< none: each spring rests at the length that it starts with

  friend bool operator==(const LinkType&, const LinkType&) = default;
};

/// What is unset comes from the link type, or from a default `LinkType` where there is none.
struct BondDef {
  Site a{}, b{};
  std::string type{};
  std::optional<bool> no_collide{};
  std::optional<double> stiffness{}, length{};
  std::string id{};

  friend bool operator==(const BondDef&, const BondDef&) = default;
};

/// A whole system. A bond names an object by its place in the list: `Object{2}` is `objects[2]`.
struct SceneDef {
  Scheme scheme{Dialect::medyan};
  std::map<std::string, Material> types{};
  std::map<std::string, LinkType> link_types{};
  std::vector<ObjectDef> objects{};
  std::vector<BondDef> bonds{};
};

}  // namespace tamis::soft
