#include "formats/soft/soft_json.hpp"

namespace tamis::io {
namespace {

soft::BoundaryShape read_boundary_shape(const Json& entry) {
  entry.allow(
      {"id", "filter", "type", "stiffness", "acts_on", "point", "normal", "min", "max", "center", "axis", "radius"});
  const std::string_view type = boundary_types[entry["type"].choice(boundary_types)];
  if (type == "plane") {
    entry.allow({"id", "filter", "type", "stiffness", "acts_on", "point", "normal"});
    return soft::PlaneWall{entry["point"].vec<3>(), entry["normal"].vec<3>()};
  }
  if (type == "box") {
    entry.allow({"id", "filter", "type", "stiffness", "acts_on", "min", "max"});
    return soft::BoxWall{entry["min"].vec<3>(), entry["max"].vec<3>()};
  }
  entry.allow({"id", "filter", "type", "stiffness", "acts_on", "center", "axis", "radius"});
  const soft::CapsuleWall capsule{entry["center"].vec<3>(), entry["axis"].vec<3>(), entry["radius"].non_negative()};
  if (type == "capsule") return capsule;
  return soft::CylinderWall{capsule.center, capsule.axis, capsule.radius};
}

soft::ByVertex read_by_vertex(const Json& entry) {
  soft::ByVertex by_vertex;
  for (const Json drag : entry["drags"].items()) by_vertex.drags.push_back(drag.positive());
  if (entry["forces"]) by_vertex.forces = entry["forces"].points<3>();
  for (const Json vertex : entry["pinned"].items())
    by_vertex.pinned.push_back(static_cast<std::uint32_t>(vertex.integer(0, UINT32_MAX)));
  return by_vertex;
}

/// What filaments and membranes have in common.
template <class Def>
Def read_typed(const Json& entry) {
  Def def{.type = entry["type"].name(""),
          .radius = entry["radius"].maybe(&Json::non_negative),
          .stiffness = entry["stiffness"].maybe(&Json::non_negative),
          .stretch = entry["stretch"].maybe(&Json::non_negative),
          .force = entry["force"].vec<3>({}),
          .fixed = entry["fixed"].boolean(false),
          .drag = entry["drag"].maybe(&Json::positive),
          .by_vertex = read_by_vertex(entry)};
  def.bend = entry["bend"].maybe(&Json::non_negative);
  return def;
}

}  // namespace

soft::BoundaryDef read_boundary(const Json& entry) {
  return {.shape = read_boundary_shape(entry),
          .stiffness = entry["stiffness"].non_negative(),
          .acts_on = entry["acts_on"].choice({"surface", "center"}, soft::ActsOn::surface)};
}

soft::BallDef read_ball(const Json& entry) {
  entry.allow({"id", "filter", "position", "radius", "stiffness", "force", "fixed", "drag"});
  return {.position = entry["position"].vec<3>(),
          .radius = entry["radius"].non_negative(),
          .stiffness = entry["stiffness"].non_negative(),
          .force = entry["force"].vec<3>({}),
          .fixed = entry["fixed"].boolean(false),
          .drag = entry["drag"].maybe(&Json::positive)};
}

soft::FilamentDef read_filament(const Json& entry) {
  entry.allow({"id", "filter", "points", "type", "radius", "stiffness", "stretch", "bend", "rigidity", "force", "fixed",
               "rest_lengths", "drag", "drags", "forces", "pinned"});
  auto filament = read_typed<soft::FilamentDef>(entry);
  filament.points = entry["points"].points<3>();
  filament.rigidity = entry["rigidity"].maybe(&Json::non_negative);
  for (const Json rest_length : entry["rest_lengths"].items())
    filament.rest_lengths.push_back(rest_length.non_negative());
  return filament;
}

soft::MembraneDef read_membrane_options(const Json& entry) {
  entry.allow({"id",    "filter",        "vertices",     "triangles", "file",           "scale",
               "type",  "radius",        "stiffness",    "stretch",   "bend",           "force",
               "fixed", "rest_vertices", "area_modulus", "rest_area", "volume_modulus", "rest_volume",
               "drag",  "drags",         "forces",       "pinned"});
  auto membrane = read_typed<soft::MembraneDef>(entry);
  membrane.area_modulus = entry["area_modulus"].non_negative(0);
  membrane.rest_area = entry["rest_area"].maybe(&Json::non_negative);
  membrane.volume_modulus = entry["volume_modulus"].non_negative(0);
  membrane.rest_volume = entry["rest_volume"].maybe(&Json::non_negative);
  if (membrane.rest_area && !entry["area_modulus"]) entry["rest_area"].fail("does nothing without an 'area_modulus'");
  if (membrane.rest_volume && !entry["volume_modulus"])
    entry["rest_volume"].fail("does nothing without a 'volume_modulus'");
  return membrane;
}

std::optional<PeriodicBox3> read_periodic(const Json& box) {
  if (!box) return {};
  box.allow({"min", "max", "axes"});
  PeriodicBox3 periodic{box["min"].vec<3>(), box["max"].vec<3>()};
  if (const Json axes = box["axes"]) {
    if (!axes.is_list()) axes.fail(R"(must be a list, such as ["x", "y"])");
    periodic.axes = {};
    for (const Json axis : axes.items()) periodic.axes.at(axis.choice({"x", "y", "z"})) = true;
  }
  box.refuse(check(periodic));
  return periodic;
}

}  // namespace tamis::io
