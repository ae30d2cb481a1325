#pragma once

// An arena as data: the same names as in an arena file. The plan's point (x, y) is the world's (x, 0, y).

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tamis/core/vec.hpp"
#include "tamis/filter/engines.hpp"

namespace tamis::arena {

/// The values of the three `godot4` layers of an arena's colliders.
inline constexpr std::uint32_t solid_layer = 1, agent_layer = 2, scenery_layer = 4;

/// All but `open` block.
enum class DoorState : std::uint8_t { open, closed, locked, transitioning };
enum class DoorAction : std::uint8_t { open, close, lock, unlock };
/// What a shutting door does about an agent in its opening.
enum class WhenOccupied : std::uint8_t { wait, push };
enum class StructureType : std::uint8_t { ramp, bridge };
enum class Crossing : std::uint8_t { enter, leave };

std::string_view name(DoorState state);
std::string_view name(DoorAction action);

struct Rect {
  Vec2 corner{};  ///< the least one
  Vec2 size{};
  double rotation_y = 0;  ///< degrees about the centre, right-handed about +Y: local +X becomes (cos, 0, -sin)
};

struct Circle {
  Vec2 center{};
  double radius = 0;
};

struct Polygon {
  std::vector<Vec2> points{};  ///< in either order
};

using Area = std::variant<Rect, Circle, Polygon>;

/// The centre line of a wall.
struct Path {
  std::vector<Vec2> points{};
  std::optional<double> thickness{};  ///< none: the layout's `wall_thickness`
};

struct Material {
  std::string id{};
  std::uint32_t color = 0xb8b8b8;  ///< 0xRRGGBB, in sRGB
  double roughness = 0.8, metallic = 0, opacity = 1;
};

struct WallDef {
  std::string id{};
  std::variant<Rect, Path> place{};
  std::optional<double> height{};  ///< none: the layout's `wall_height`
  std::string material_id{};
  bool enabled = true;  ///< a disabled wall is neither seen nor solid, and takes its doors with it
};

struct DoorDef {
  std::string id{};
  std::string wall{};
  Vec2 position{};  ///< the middle of the opening, on the wall as it finally stands
  double width = 0;
  DoorState state = DoorState::closed;
  std::uint64_t transition_steps = 0;
  WhenOccupied when_occupied = WhenOccupied::wait;
  std::string material_id{};  ///< of the closed door
};

struct StructureDef {
  std::string id{};
  StructureType type = StructureType::ramp;
  Rect rect{};
  double height = 0;
  bool collision = false;               ///< false: scenery, which only the camera meets
  std::optional<double> ramp_length{};  ///< of a bridge; none: three times `height`
  std::optional<double> thickness{};    ///< of a bridge's deck; none: a tenth of `height`
  std::string material_id{};
};

struct RegionDef {
  std::string id{};
  Area area{};
};

/// What stands in an arena: a file's "arena" object, or a snapshot that replaces it.
struct LayoutDef {
  Vec2 size{100, 100};
  std::optional<bool> use_outer_walls{};  ///< none: only where there is an outline
  std::optional<std::variant<Circle, Polygon>> outline{};
  double wall_height = 30, wall_thickness = 2;
  std::vector<Material> materials{};
  std::vector<WallDef> walls{};
  std::vector<DoorDef> doors{};
  std::vector<StructureDef> structures{};
  std::vector<RegionDef> regions{};
};

struct Still {};
/// A seeded, smooth random walk.
struct Forage {
  double speed = 0;
  std::optional<double> persistence{};  ///< about how far it goes before it loses its heading; none: 15 radii
};
struct Velocity {
  Vec2 velocity{};
};
struct Waypoints {
  std::vector<Vec2> points{};
  double speed = 0;
  bool loop = false;
};
/// A recorded path, followed as far as walls allow.
struct Track {
  struct Sample {
    double time = 0;
    Vec2 position{};
  };
  std::vector<Sample> samples{};  ///< in order of time
  double start_time = 0;          ///< the track's time at step 0
  std::string file{};             ///< where it was read from, if anywhere

  /// Straight between samples, and at rest before the first and after the last.
  Vec2 position_at(double run_time) const;
};
using Moves = std::variant<Still, Forage, Velocity, Waypoints, Track>;

/// A level fan of rays from an agent's centre.
struct SensorDef {
  std::uint32_t rays = 0;
  double fov = 180;               ///< degrees from the first ray to the last; 360 spaces them evenly all round
  std::optional<double> range{};  ///< none: the diagonal of the first layout

  /// In degrees from the heading, ascending.
  double angle(std::uint32_t ray) const;
};

/// An upright capsule.
struct AgentDef {
  std::string id{};
  Vec2 position{};
  double radius = 1;
  std::optional<double> height{};  ///< none: twice the radius
  double heading = 0;              ///< degrees, from plan +x toward plan +y
  Moves moves{};
  SensorDef sensors{};
  Godot4Filter filter{agent_layer, solid_layer | agent_layer};
  double elevation = 0;                 ///< it starts on the first ground at or below this
  std::optional<double> step_height{};  ///< none: a quarter of the radius
  double max_slope = 45;
};

struct CameraDef {
  std::string follow{};
  Vec3 offset{0, 15, 30};  ///< from the agent's centre, in the world's frame
  double radius = 0, margin = 0;
};

struct DoorCommand {
  std::string door{};
  DoorAction action = DoorAction::open;
};
struct EndRun {
  std::string reason{};
};
using Action = std::variant<DoorCommand, LayoutDef, EndRun>;

struct TimelineEntry {
  std::uint64_t step = 0;  ///< applies before this step's move
  Action action{};
};

struct TriggerDef {
  Crossing on = Crossing::enter;
  std::string region{};
  std::vector<Action> actions{};
  bool once = false;
  std::uint64_t delay_steps = 0;
  std::string agent{};  ///< empty: any
};

/// A whole arena file.
struct ArenaDef {
  LayoutDef layout{};
  std::vector<AgentDef> agents{};
  std::optional<CameraDef> camera{};
  std::vector<TimelineEntry> timeline{};
  std::vector<TriggerDef> triggers{};
  std::uint64_t steps = 1000;
  double dt = 0.1;
  std::uint64_t seed = 1;
};

}  // namespace tamis::arena
