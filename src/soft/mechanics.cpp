#include "soft/mechanics.hpp"

namespace tamis::soft {
namespace {

struct Spring {
  double energy;
  Vec3 pull;  // on its start; the other end takes the opposite
};

Spring spring_along(const Vec3& span, double stiffness, double rest_length) {
  const double size = length(span), stretched = size - rest_length;
  const Vec3 direction = size > 0 ? span / size : Vec3{1, 0, 0};
  return {stiffness * stretched * stretched / 2, direction * (stiffness * stretched)};
}

/// One object's rows.
struct Body {
  const Vec3* points;
  Vec3* forces;

  double stretch(std::size_t a, std::size_t b, double stiffness, double rest_length) const {
    const Spring spring = spring_along(points[b] - points[a], stiffness, rest_length);
    forces[a] += spring.pull;
    forces[b] -= spring.pull;
    return spring.energy;
  }

  double bend(std::size_t joint, double stiffness) const {
    const Vec3 before = points[joint] - points[joint - 1], after = points[joint + 1] - points[joint];
    const double before_length = length(before), after_length = length(after);
    if (before_length == 0 || after_length == 0) return 0;
    const Vec3 in = before / before_length, out = after / after_length;
    const double cosine = dot(in, out);
    const Vec3 on_first = (in * cosine - out) * (stiffness / before_length);
    const Vec3 on_last = (in - out * cosine) * (stiffness / after_length);
    forces[joint - 1] += on_first;
    forces[joint] -= on_first + on_last;
    forces[joint + 1] += on_last;
    return stiffness * length_squared(out - in) / 2;  // 1 - cosine, without its loss of digits
  }
};

double add_object(const ObjectEntry& entry, const Body& body) {
  double energy = 0;
  const std::size_t count = entry.rows.count;
  if (const Vec3 force = drive_of(entry.def).force; force != Vec3{}) {
    for (std::size_t i = 0; i < count; ++i) {
      body.forces[i] += force;
      energy -= dot(force, body.points[i]);
    }
  }
  if (entry.stretch > 0 && entry.sheet) {
    for (const auto& [a, b, rest_length] : entry.sheet->edges())
      energy += body.stretch(a, b, entry.stretch, rest_length);
  } else if (entry.stretch > 0) {
    const std::vector<double>& rest_lengths = std::get<FilamentDef>(entry.def).rest_lengths;
    for (std::size_t i = 0; i + 1 < count; ++i) energy += body.stretch(i, i + 1, entry.stretch, rest_lengths[i]);
  }
  if (entry.bend > 0) {
    for (std::size_t joint = 1; joint + 1 < count; ++joint) energy += body.bend(joint, entry.bend);
  }
  return energy;
}

/// Shares a force out among the rows, as `Model::anchor` weighs them.
void pull_at(const Model& model, const Site& site, const Vec3& force, std::span<Vec3> forces) {
  const Rows rows = model.objects[site.object.index].rows;
  if (site.segment) {
    forces[rows.first + *site.segment] += force * (1 - site.along);
    forces[rows.first + *site.segment + 1] += force * site.along;
  } else {
    for (Vec3& row : forces.subspan(rows.first, rows.count)) row += force / static_cast<double>(rows.count);
  }
}

}  // namespace

Drive drive_of(const ObjectDef& def) {
  return std::visit(
      []<class Def>(const Def& held) {
        if constexpr (std::is_same_v<Def, BoundaryDef>) {
          return Drive{{}, true};
        } else {
          return Drive{held.force, held.fixed};
        }
      },
      def);
}

double add_mechanics(const Model& model, std::span<Vec3> forces) {
  double energy = 0;
  for (const std::uint32_t index : model.order) {
    const ObjectEntry& entry = model.objects[index];
    energy += add_object(entry, {model.positions.data() + entry.rows.first, forces.data() + entry.rows.first});
  }
  for (std::uint32_t index = 0; index < model.bonds.size(); ++index) {
    if (!model.bonds.holds(index) || model.bonds[index].link.stiffness == 0) continue;
    const auto& [def, link] = model.bonds[index];
    const Spring spring = spring_along(model.anchor(def.b) - model.anchor(def.a), link.stiffness, *link.length);
    pull_at(model, def.a, spring.pull, forces);
    pull_at(model, def.b, -spring.pull, forces);
    energy += spring.energy;
  }
  return energy;
}

}  // namespace tamis::soft
