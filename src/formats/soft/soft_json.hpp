#pragma once

#include <array>
#include <set>

#include "files/json/reader.hpp"
#include "tamis/io/json_writer.hpp"
#include "tamis/io/soft_file.hpp"

namespace tamis::io {

/// The keys of the object lists, and what one entry of each is called, in the order of `soft::ObjectDef`. Its last
/// kind stands in "colliders".
inline constexpr std::array<std::string_view, 4> soft_lists{"balls", "filaments", "membranes", "boundaries"};
inline constexpr std::array<std::string_view, 5> soft_kinds{"ball", "filament", "membrane", "boundary", "collider"};
/// In the order of `soft::BoundaryShape`.
inline constexpr std::array<std::string_view, 4> boundary_types{"plane", "box", "capsule", "cylinder"};

// Each reads an entry of its list, but for the id, the filter and a membrane's mesh.
soft::BallDef read_ball(const Json& entry);
soft::FilamentDef read_filament(const Json& entry);
soft::MembraneDef read_membrane_options(const Json& entry);
soft::BoundaryDef read_boundary(const Json& entry);
/// Writes what those read, and the mesh.
void write_soft_object(JsonWriter& json, const soft::ObjectDef& def, bool is_periodic);

std::optional<PeriodicBox3> read_periodic(const Json& box);
void write_periodic(JsonWriter& json, const std::optional<PeriodicBox3>& box);

/// Whether it would repel, were it not listed as inert.
inline bool could_repel(const SceneCollider<3>& collider) {
  return collider.shape && collider.enabled && !collider.sensor;
}
/// A rigid object with all that the file said of it.
SceneCollider<3> collider_of(const SoftScene& scene, const soft::RigidDef& def, const std::string& id);
/// The pairs of a soft and a rigid object, by their places in `def.objects`, that `rigid.exclude` keeps apart.
std::set<std::pair<std::uint32_t, std::uint32_t>> excluded_from_colliders(const SoftScene& scene);

/// Whether a file's top level has a key that only a soft scene has.
bool is_soft_scene(const Json& root);
SoftScene read_soft_scene(const Json& root);
/// The rigid colliders' mesh files are named relative to `folder`.
void write_soft_scene(JsonWriter& json, const SoftScene& scene, const std::string& folder = {});

/// Each object as a collider, of which only the rigid ones have a shape, and then the colliders that exert no force.
Scene3 filter_scene(const SoftScene& scene, const soft::System& system);
/// The same with shapes, but for the boundaries that no shape describes. A periodic scene is an error.
Scene3 shaped_scene(const SoftScene& scene);
/// The bytes of a .glb file with one node an object.
std::string soft_glb(const SoftScene& scene, const Limits& limits);

/// `write_vtp` with a position for each row.
void write_vtp_frame(const soft::System& system, std::span<const Vec3> positions, double time, const std::string& path);

/// Lint's findings on the cores that run through each other. Entry i of the setup is object i.
void report_pierced(soft::System system, const audit::Setup& setup, std::vector<audit::Finding>& findings);

/// Each object's id, or an unused one such as "ball-3" where it has none.
std::vector<std::string> ids_for(const soft::SceneDef& def);

}  // namespace tamis::io
