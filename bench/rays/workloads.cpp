#include "rays/scene.hpp"
#include "tamis/world/world.hpp"

namespace tamis::bench {
namespace {

/// Static colliders in a world. The tree that a batch builds over them is paid for in each step.
class WorldRays : public RaySubject {
 public:
  explicit WorldRays(const RayScene& given) : RaySubject(given), hits_(given.rays.size()) {
    for (const Aabb3& box : given.boxes) {
      world_.add({.shape = Shape3::box(box.size() / 2), .position = box.center(), .is_static = true});
    }
    if (given.boxes.empty()) world_.add({.shape = Shape3::mesh(given.vertices, given.triangles), .is_static = true});
    world_.update();
  }

  void step() override { world_.cast_rays(scene().rays, hits_); }

 private:
  double t_of(std::size_t ray) const override { return hits_[ray] ? hits_[ray]->t : infinity; }

  World3 world_;
  std::vector<std::optional<Found<RayHit<3>>>> hits_;
};

void add_ray_workload(const std::string& name, const RayScene& (*scene)()) {
  const Plan plan{.warm_up = 0, .steps = 1, .items = ray_count};
  add(name, "tamis", plan, [scene] { return std::make_unique<WorldRays>(scene()); });
  add(name, "embree", plan, [scene] { return embree_rays(scene(), EmbreeForm::single); });
  add(name, "embree-packets", plan, [scene] { return embree_rays(scene(), EmbreeForm::packets); });
  if (scene == scattered_boxes) {
    add(name, "embree-user", plan, [scene] { return embree_rays(scene(), EmbreeForm::user_boxes); });
  }
  add(name, "jolt", plan, [scene] { return jolt_rays(scene()); });
}

}  // namespace

void add_workloads() {
  add_ray_workload("rays-boxes", scattered_boxes);
  add_ray_workload("rays-mesh", terrain);
}

}  // namespace tamis::bench
