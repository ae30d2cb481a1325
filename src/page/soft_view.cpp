#include <fmt/core.h>

#include <algorithm>

#include "page/parts.hpp"
#include "page/views.hpp"

namespace tamis::io::page {
namespace {

constexpr std::size_t most_soft_frames = 240, most_soft_points = 750'000;
/// It follows the kinds of `soft::ObjectDef`.
constexpr std::uint32_t inert_kind = std::variant_size_v<soft::ObjectDef>;

/// The solid that a boundary keeps things in.
ChildShape<3> inside_of(const soft::PlaneWall& wall) { return {Shape3::halfspace(wall.normal), {wall.point}}; }
ChildShape<3> inside_of(const soft::BoxWall& wall) {
  return {Shape3::box((wall.max - wall.min) / 2), {(wall.min + wall.max) / 2}};
}
ChildShape<3> inside_of(const soft::CapsuleWall& wall) {
  return {Shape3::capsule(wall.axis / -2, wall.axis / 2, wall.radius), {wall.center}};
}
ChildShape<3> inside_of(const soft::CylinderWall& wall) {
  return {Shape3::cylinder(wall.axis / -2, wall.axis / 2, wall.radius), {wall.center}};
}

/// Evenly spaced, with the first and the last.
std::vector<const soft::Frame*> at_most(std::span<const soft::Frame> frames, std::size_t most) {
  const std::size_t count = std::min(frames.size(), most);
  std::vector<const soft::Frame*> kept(count, frames.data());
  for (std::size_t i = 1; i < count; ++i) kept[i] = &frames[i * (frames.size() - 1) / (count - 1)];
  return kept;
}

/// What does not change from frame to frame.
struct SoftObjects {
  /// Shapes that never move, each with its object.
  using Fixed = std::vector<std::pair<ChildShape<3>, std::uint32_t>>;

  SoftObjects(const soft::System& system, const soft::Frame& start, std::span<const SceneCollider<3>> inert) {
    for (const soft::Object object : system.objects()) {
      const auto number = static_cast<std::uint32_t>(radii.size());
      const soft::ObjectDef def = system.get(object);
      const soft::Rows rows = system.rows(object);
      const auto first = static_cast<std::uint32_t>(rows.first);
      const double radius = rows.count > 0 ? system.material(object).radius : 0;
      table.insert(table.end(),
                   {static_cast<std::uint32_t>(def.index()), first, static_cast<std::uint32_t>(rows.count)});
      radii.push_back(static_cast<float>(radius));

      if (const auto* membrane = std::get_if<soft::MembraneDef>(&def)) {
        for (const auto& [a, b, c] : membrane->triangles) {
          triangles.insert(triangles.end(), {first + a, first + b, first + c, number});
        }
      } else if (const auto* boundary = std::get_if<soft::BoundaryDef>(&def)) {
        add_fixed(boundaries, std::visit([](const auto& wall) { return inside_of(wall); }, boundary->shape), number);
      } else if (const auto* rigid = std::get_if<soft::RigidDef>(&def)) {
        add_fixed(colliders, {rigid->shape, {rigid->pose.position, normalized(rigid->pose.rotation)}}, number);
      }
      for (const Vec3& point : std::span(start.positions).subspan(rows.first, rows.count)) {
        const Vec3 drawn = system.periodic() ? system.periodic()->wrapped(point) : point;
        extent.add(drawn - Vec3::all(radius), drawn + Vec3::all(radius));
      }
    }
    for (const SceneCollider<3>& collider : inert) {
      const auto number = static_cast<std::uint32_t>(radii.size());
      table.insert(table.end(), {inert_kind, 0, 0});
      radii.push_back(0);
      if (collider.shape)
        add_fixed(colliders, {*collider.shape, {collider.position, normalized(collider.rotation)}}, number);
    }
    if (system.periodic()) add_periodic_box(*system.periodic());
  }

  void add_fixed(Fixed& list, const ChildShape<3>& placed, std::uint32_t number) {
    list.emplace_back(placed, number);
    const Aabb<3> box = drawn_bounds(placed.shape, placed.pose);
    if (in_range(box.lo) && in_range(box.hi)) extent.add(box.lo, box.hi);
  }

  /// Along the axes that repeat.
  void add_periodic_box(const PeriodicBox3& box) {
    Vec3 least = extent.center(), greatest = least;
    for (int axis = 0; axis < 3; ++axis) {
      if (!box.repeats(axis)) continue;
      least[axis] = box.min[axis];
      greatest[axis] = box.max[axis];
    }
    extent.add(least, greatest);
  }

  Words table, triangles;
  Floats radii;
  Fixed boundaries, colliders;
  Extent extent;  ///< at the start
};

void write_bonds(JsonWriter& json, const soft::System& system) {
  Words rows;
  Floats along;
  for (const soft::Bond bond : system.bonds()) {
    const soft::BondDef def = system.get(bond);
    if (system.rows(def.a.object).count == 0 || system.rows(def.b.object).count == 0) continue;
    for (const soft::Site& site : {def.a, def.b}) {
      const soft::Rows own = system.rows(site.object);
      rows.push_back(static_cast<std::uint32_t>(own.first) + site.segment.value_or(0));
      rows.push_back(static_cast<std::uint32_t>(own.count));
      along.push_back(site.segment ? static_cast<float>(site.along) : -1);
    }
  }
  json.field("bondRows", packed(rows)).field("bondAlong", packed(along));
}

}  // namespace

std::size_t soft_frame_budget(const soft::System& system) {
  return std::clamp<std::size_t>(most_soft_points / (system.row_count() + 1), 2, most_soft_frames);
}

void write_soft_view(Document& document, const soft::System& system, std::span<const soft::Frame> frames,
                     std::string_view outcome, std::span<const SceneCollider<3>> inert) {
  const soft::Frame present{0, infinity, {system.positions().begin(), system.positions().end()}};
  const auto kept = at_most(frames.empty() ? std::span(&present, 1) : frames, soft_frame_budget(system));
  for (const soft::Frame* frame : kept) {
    if (frame->positions.size() == system.row_count()) continue;
    fail(fmt::format("the frame of step {} has {} rows, but the system has {}", frame->step, frame->positions.size(),
                     system.row_count()));
  }
  const std::size_t span = kept.back()->step - kept.front()->step;
  std::string told(outcome);
  if (span >= kept.size())
    told += fmt::format(" This page holds {} frames of {} steps.", kept.size(), with_commas(span));

  const SoftObjects objects(system, *kept.front(), inert);
  const Vec3 origin = objects.extent.center();
  JsonWriter& json = document.json();
  json.key("soft").begin_object().field("rows", system.row_count()).field("outcome", told);
  json.field("objects", packed(objects.table)).field("radii", packed(objects.radii));
  json.field("triangles", packed(objects.triangles));
  objects.extent.write(json, origin);
  const auto write_fixed = [&](std::string_view key, const SoftObjects::Fixed& fixed) {
    Parts parts(objects.extent, origin);
    for (const auto& [placed, number] : fixed) parts.add(placed.shape, placed.pose, number);
    parts.write(json, key);
  };
  write_fixed("boundaries", objects.boundaries);
  write_fixed("colliders", objects.colliders);
  if (const std::optional<PeriodicBox3>& box = system.periodic()) {
    json.key("periodic").begin_object().field("min", box->min - origin).field("period", box->period()).end();
  }
  write_bonds(json, system);

  std::vector<std::size_t> steps;
  std::vector<double> energies, times;
  Floats positions;
  for (const soft::Frame* frame : kept) {
    steps.push_back(frame->step);
    energies.push_back(frame->energy);
    times.push_back(frame->time);
    for (const Vec3& point : frame->positions) append(positions, point - origin);
  }
  json.field("steps", steps)
      .field("energies", energies)
      .field("times", times)
      .field("positions", packed(positions))
      .end();
}

}  // namespace tamis::io::page
