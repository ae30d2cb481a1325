#include "tamis/io/glb.hpp"

#include <array>
#include <bit>
#include <map>

#include "formats/glb/glb_builder.hpp"
#include "formats/glb/soft_drawing.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::io {
namespace {

/// Adds each material when it is first used, as validators report unused ones.
class Palette {
 public:
  Palette(GlbBuilder& glb, bool two_sided) : glb_(glb), two_sided_(two_sided) {}

  std::size_t operator()(const arena::Material& material) {
    const auto found = added_.find(&material);
    return found != added_.end() ? found->second : added_[&material] = glb_.add_material(material, two_sided_);
  }

 private:
  GlbBuilder& glb_;
  bool two_sided_;
  std::map<const arena::Material*, std::size_t> added_;
};

/// Far enough for a halfspace to lie under everything else.
template <int D>
double horizon_of(const Scene<D>& scene, const Drawings& drawings) {
  double furthest = 0;
  for (const auto& [place, drawing] : drawings) {
    for (const Vec3& vertex : drawing.vertices) furthest = std::max(furthest, max_component(abs(vertex)));
  }
  for (const SceneCollider<D>& collider : scene.colliders) {
    if (!collider.shape) continue;
    const Aabb<D> box = drawn_bounds(*collider.shape, {collider.position, normalized(collider.rotation)});
    const double reach = max_component(max(abs(box.lo), abs(box.hi)));
    furthest = std::max(furthest, std::isfinite(reach) ? reach : length(collider.position));
  }
  return furthest > 0 ? std::min(3 * furthest, max_coordinate / 4) : 1;
}

template <int D>
class SceneDrawer {
 public:
  SceneDrawer(const Scene<D>& scene, const Drawings& drawings, const Limits& limits)
      : scene_(scene), drawings_(drawings), limits_(limits) {}

  std::string run() {
    for (const SceneCollider<D>& collider : scene_.colliders) {
      poll_interrupt();
      const auto drawn = drawings_.find(static_cast<std::size_t>(&collider - scene_.colliders.data()));
      if ((!collider.shape && drawn == drawings_.end()) || !collider.enabled) continue;
      const arena::Material& paint = paints_[collider.sensor ? 2 : collider.is_static ? 1 : 0];
      GlbBuilder::Node node = collider.shape
                                  ? node_of(*collider.shape, {collider.position, collider.rotation}, palette_(paint))
                                  : GlbBuilder::Node{.mesh = add_mesh(drawn->second, palette_(paint))};
      node.name = collider.id;
      node.solid = !collider.sensor;
      glb_.add_node(node);
    }
    return glb_.finish();
  }

 private:
  GlbBuilder::Node node_of(const Shape<D>& shape, const Pose<D>& pose, std::size_t material) {
    GlbBuilder::Node node{.pose = in_space(pose)};
    if (shape.type() == ShapeType::compound) {
      for (const ChildShape<D>& child : shape.children()) {
        node.children.push_back(glb_.add_node(node_of(child.shape, child.pose, material), false));
      }
    } else if (shape.type() == ShapeType::sphere && shape.radius() > 0) {
      node.scale = shape.radius();
      node.mesh = mesh_of(unit_ball_, material);
    } else {
      node.mesh = mesh_of(shape, material);
    }
    return node;
  }

  /// Equal simple shapes share a mesh, and so do copies of one hull, mesh or heightfield.
  std::optional<std::size_t> mesh_of(const Shape<D>& shape, std::size_t material) {
    std::vector<double> numbers{static_cast<double>(material), static_cast<double>(shape.type()), shape.radius()};
    for (const Vec<D>& part : {shape.from(), shape.to(), shape.half_extents(), shape.normal()}) {
      for (int axis = 0; axis < D; ++axis) numbers.push_back(part[axis]);
    }
    const bool is_simple = shape.points().empty() && shape.type() != ShapeType::heightfield;
    const auto identity = std::bit_cast<std::uintptr_t>(is_simple ? nullptr : &shape.data());
    const auto [place, is_new] = meshes_.try_emplace({identity, std::move(numbers)});
    if (is_new) place->second = add_mesh(draw(shape, horizon_), material);
    return place->second;
  }

  std::optional<std::size_t> add_mesh(const Drawing& drawing, std::size_t material) {
    triangles_ += drawing.indices.size() / 3;
    refuse(limits_.check(&Limits::triangles, triangles_), scene_.file);
    return drawing.indices.empty() ? std::nullopt : std::optional(glb_.add_mesh(drawing, material));
  }

  const Scene<D>& scene_;
  const Drawings& drawings_;
  const Limits& limits_;
  const double horizon_ = horizon_of(scene_, drawings_);
  const Shape<D> unit_ball_ = Shape<D>::capsule({}, {}, 1);
  const std::array<arena::Material, 3> paints_{
      {{"moving", 0x0072b2}, {"static", 0x9aa3ad}, {.id = "sensor", .color = 0xe69f00, .opacity = 0.4}}};
  GlbBuilder glb_;
  Palette palette_{glb_, true};
  std::map<std::pair<std::uintptr_t, std::vector<double>>, std::optional<std::size_t>> meshes_;
  std::uint64_t triangles_ = 0;
};

}  // namespace

std::string arena_glb(const arena::Arena& arena) {
  GlbBuilder glb;
  Palette palette(glb, false);
  const arena::Layout& layout = arena.layout();
  for (std::size_t index = 0; index < layout.pieces.size(); ++index) {
    poll_interrupt();
    const arena::Piece& piece = layout.pieces[index];
    const arena::Look look = arena.look(index);
    arena::Mesh faces = mesh(piece);
    Drawing drawing{.vertices = std::move(faces.vertices), .normals = std::move(faces.normals)};
    for (const Triangle& triangle : faces.triangles) drawing.add(triangle);
    if (drawing.indices.empty()) drawing = draw(piece.shape, 0);
    glb.add_node({.name = piece.id,
                  .pose = look.pose,
                  .mesh = glb.add_mesh(drawing, palette(layout.materials[look.material])),
                  .solid = look.solid,
                  .kind = name(piece.kind),
                  .state = piece.door ? name(arena.door_state(*piece.door)) : ""});
  }
  const arena::Material agent_paint{"agent", 0xcc79a7};
  for (std::size_t agent = 0; agent < arena.agents().size(); ++agent) {
    const ColliderDef<3> body = arena.agent_collider(agent);
    glb.add_node({.name = arena.def().agents[agent].id,
                  .pose = {body.position},
                  .mesh = glb.add_mesh(draw(body.shape, 0), palette(agent_paint)),
                  .solid = true,
                  .kind = "agent"});
  }
  return glb.finish();
}

template <int D>
std::string scene_glb(const Scene<D>& scene, const Limits& limits) {
  return SceneDrawer<D>(scene, {}, limits).run();
}

std::string scene_glb_with(const Scene3& scene, const Drawings& drawings, const Limits& limits) {
  return SceneDrawer<3>(scene, drawings, limits).run();
}

template std::string scene_glb(const Scene2&, const Limits&);
template std::string scene_glb(const Scene3&, const Limits&);

}  // namespace tamis::io
