#include "soft/checks.hpp"

#include <fmt/core.h>

#include "soft/state.hpp"
#include "tamis/core/text.hpp"

namespace tamis::soft {
namespace {

Problem first_of(std::initializer_list<Problem> problems) {
  for (const Problem& problem : problems) {
    if (problem) return problem;
  }
  return {};
}

Problem check_point(std::string_view name, const Vec3& point) {
  if (in_range(point)) return {};
  return fmt::format("{} must be finite and within {:g} of the origin, but is ({}, {}, {})", name, max_coordinate,
                     point.x, point.y, point.z);
}

Problem check_points(std::string_view name, std::span<const Vec3> points) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!in_range(points[i])) return check_point(fmt::format("{} {}", name, i), points[i]);
  }
  return {};
}

Problem check_direction(std::string_view name, const Vec3& direction) {
  if (length_squared(direction) < 1e-200) return fmt::format("{} must not be zero", name);
  return check_point(name, direction);
}

template <class Value>
Problem check_type_name(std::string_view what, const std::string& name, const std::map<std::string, Value>& types) {
  if (name.empty() || types.contains(name)) return {};
  std::vector<std::string_view> known;
  known.reserve(types.size());
  for (const auto& entry : types) known.push_back(entry.first);
  return unknown_word_message(what, name, known);
}

template <class Def>
Problem check_typed(const Model& model, const Def& def) {
  if (def.type.empty() && !def.radius) return "it needs a radius, or a type that gives one";
  if (def.type.empty() && !def.stiffness) return "it needs a stiffness, or a type that gives one";
  return first_of({check_type_name("type", def.type, model.types), check_amount("radius", def.radius),
                   check_amount("stiffness", def.stiffness), check_amount("stretch", def.stretch),
                   check_point("force", def.force)});
}

Problem check_def(const Model& /*model*/, const BallDef& ball) {
  return first_of({check_point("position", ball.position), check_amount("radius", ball.radius),
                   check_amount("stiffness", ball.stiffness), check_point("force", ball.force)});
}

Problem check_def(const Model& model, const FilamentDef& filament) {
  const std::size_t points = filament.points.size();
  if (points < 2) return fmt::format("it needs at least 2 points, but has {}", points);
  if (!filament.rest_lengths.empty() && filament.rest_lengths.size() != points - 1) {
    return fmt::format("it has {} segments, but {} rest_lengths", points - 1, filament.rest_lengths.size());
  }
  for (const double rest_length : filament.rest_lengths) {
    if (Problem problem = check_amount("a rest length", rest_length)) return problem;
  }
  return first_of({check_points("the position of point", filament.points), check_typed(model, filament),
                   check_amount("bend", filament.bend)});
}

Problem check_def(const Model& model, const MembraneDef& membrane) {
  const std::size_t vertices = membrane.vertices.size();
  if (membrane.triangles.empty()) return "it has no triangles";
  for (std::size_t i = 0; i < membrane.triangles.size(); ++i) {
    const auto [a, b, c] = membrane.triangles[i];
    if (const std::uint32_t most = std::max({a, b, c}); most >= vertices) {
      return fmt::format("triangle {} has the vertex index {}, but there are {} vertices, counted from 0", i, most,
                         vertices);
    }
    if (a == b || b == c || a == c) return fmt::format("triangle {} repeats a vertex index: [{}, {}, {}]", i, a, b, c);
  }
  if (!membrane.rest_vertices.empty() && membrane.rest_vertices.size() != vertices) {
    return fmt::format("it has {} vertices, but {} rest_vertices", vertices, membrane.rest_vertices.size());
  }
  return first_of({check_points("the position of vertex", membrane.vertices),
                   check_points("the rest position of vertex", membrane.rest_vertices), check_typed(model, membrane)});
}

Problem check_shape(const PlaneWall& plane) {
  return first_of({check_point("point", plane.point), check_direction("normal", plane.normal)});
}

Problem check_shape(const BoxWall& box) {
  if (Problem problem = first_of({check_point("min", box.min), check_point("max", box.max)})) return problem;
  return all_at_most(box.min, box.max) ? Problem{} : "min must not be above max on any axis";
}

Problem check_shape(const CapsuleWall& capsule) {
  return first_of({check_point("center", capsule.center), check_point("axis", capsule.axis),
                   check_amount("radius", capsule.radius)});
}

Problem check_shape(const CylinderWall& cylinder) {
  return first_of({check_shape(CapsuleWall{cylinder.center, cylinder.axis, cylinder.radius}),
                   check_direction("axis", cylinder.axis)});
}

Problem check_def(const Model& /*model*/, const BoundaryDef& boundary) {
  return first_of({check_amount("stiffness", boundary.stiffness),
                   std::visit([](const auto& shape) { return check_shape(shape); }, boundary.shape)});
}

Problem check_site(const Model& model, const Site& site) {
  if (!model.objects.contains(site.object)) return "that object was removed, or never added";
  if (std::isnan(site.along) || site.along < 0 || site.along > 1) {
    return fmt::format("along must be from 0 to 1, but is {}", site.along);
  }
  if (!site.segment) return {};
  const ObjectEntry& entry = model.objects[site.object.index];
  if (entry.kind() != Kind::filament) return "only a filament has segments";
  if (*site.segment < entry.rows.count - 1) return {};
  return fmt::format("there is no segment {}: the last is {}", *site.segment, entry.rows.count - 2);
}

std::string bond_label(const Model& model, const BondDef& def) {
  const auto end = [&](const Site& site) {
    return model.objects.contains(site.object) ? model.label(site.object.index) : "nothing";
  };
  return fmt::format("bond {}between {} and {}", def.id.empty() ? "" : "'" + def.id + "' ", end(def.a), end(def.b));
}

Problem check_filament(const Model& model, Object object) {
  if (!model.objects.contains(object)) return fmt::format("object {} was removed, or never added", object.index);
  if (model.objects[object.index].kind() == Kind::filament) return {};
  return model.label(object.index) + ": only a filament grows and shrinks";
}

}  // namespace

Problem check_amount(std::string_view name, std::optional<double> value) {
  if (!value || (*value >= 0 && *value <= max_coordinate)) return {};
  if (*value < 0) return fmt::format("{} must not be negative, but is {}", name, *value);
  return fmt::format("{} must be a number of at most {:g}, but is {}", name, max_coordinate, *value);
}

Problem check_object(const Model& model, const ObjectDef& def, std::optional<std::uint32_t> index) {
  Problem problem = std::visit(
      [&](const auto& held) { return first_of({check_def(model, held), model.scheme.check(held.filter)}); }, def);
  const auto namesake = model.index_of_id.find(id_of(def));
  if (namesake != model.index_of_id.end() && namesake->second != index) problem = "another object has the same id";
  if (!problem) return {};
  return label_of(def, index.value_or(model.order.size())) + ": " + *problem;
}

Problem check_spring(const Model& model, const BondDef& def, double stiffness) {
  const auto is_boundary = [&](const Site& site) { return model.objects[site.object.index].kind() == Kind::boundary; };
  if (stiffness == 0 || !(is_boundary(def.a) || is_boundary(def.b))) return {};
  return bond_label(model, def) + ": a spring cannot pull on a boundary, so the stiffness must be 0";
}

Problem System::check(const Scheme& scheme) {
  if (scheme.info().pair_rule != MaskRule::one_way) return {};
  return fmt::format(
      "the dialect {} is one-way, but soft repulsion is symmetric: each pair's forces are equal and opposite. "
      "Use a dialect that decides for both sides, such as medyan or godot3",
      scheme.info().name);
}

Problem System::check(const SystemOptions& options) { return check_amount("skin", options.skin); }

Problem System::check(const Material& material) const {
  return first_of({check_amount("radius", material.radius), check_amount("stiffness", material.stiffness),
                   check_amount("stretch", material.stretch), check_amount("bend", material.bend),
                   scheme().check(material.filter)});
}

Problem System::check(const LinkType& link_type) {
  return first_of({check_amount("stiffness", link_type.stiffness), check_amount("length", link_type.length)});
}

Problem System::check(const ObjectDef& def) const { return check_object(state_->model, def, {}); }

Problem System::check(const BondDef& def) const {
  const Model& model = state_->model;
  const Problem problem = first_of({check_site(model, def.a), check_site(model, def.b),
                                    check_type_name("link type", def.type, model.link_types),
                                    check_amount("stiffness", def.stiffness), check_amount("length", def.length)});
  if (problem) return bond_label(model, def) + ": " + *problem;
  return check_spring(model, def, model.link_of(def).stiffness);
}

Problem System::check(std::span<const Vec3> positions) const {
  if (positions.size() != row_count()) {
    return fmt::format("the system has {} rows, but the positions have {}", row_count(), positions.size());
  }
  const auto bad = std::ranges::find_if_not(positions, in_range<3>);
  if (bad == positions.end()) return {};
  const Model& model = state_->model;
  const auto row = static_cast<std::size_t>(bad - positions.begin());
  const auto ends_by_row = [&](std::uint32_t index) {
    return model.objects[index].rows.first + model.objects[index].rows.count <= row;
  };
  const std::uint32_t owner = *std::ranges::partition_point(model.order, ends_by_row);
  return check_point(fmt::format("{}: the position in row {}", model.label(owner), row), *bad);
}

Problem System::check(std::span<const Growth> growths) const {
  for (const Growth& growth : growths) {
    if (Problem problem = check_filament(state_->model, growth.filament)) return problem;
    if (const Problem problem = first_of(
            {check_point("the new point's position", growth.point), check_amount("rest_length", growth.rest_length)})) {
      return state_->model.label(growth.filament.index) + ": " + *problem;
    }
  }
  return {};
}

Problem System::check(std::span<const Tip> tips) const {
  std::map<std::uint32_t, std::size_t> cuts;
  for (const Tip& tip : tips) {
    if (Problem problem = check_filament(state_->model, tip.filament)) return problem;
    if (rows(tip.filament).count - ++cuts[tip.filament.index] < 2) {
      return state_->model.label(tip.filament.index) + ": its last segment cannot go; remove the filament instead";
    }
  }
  return {};
}

}  // namespace tamis::soft
