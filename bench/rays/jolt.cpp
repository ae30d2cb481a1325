#include "support/jolt.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include "rays/scene.hpp"

namespace tamis::bench {
namespace {

JPH::Vec3 jolt_vector(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

JPH::Ref<JPH::Shape> jolt_boxes(const RayScene& scene) {
  JPH::StaticCompoundShapeSettings settings;
  for (const Aabb3& box : scene.boxes) {
    settings.AddShape(jolt_vector(to_floats(box.center())), JPH::Quat::sIdentity(),
                      new JPH::BoxShape(jolt_vector(to_floats(box.size() / 2)), 0));
  }
  return settings.Create().Get();
}

JPH::Ref<JPH::Shape> jolt_mesh(const RayScene& scene) {
  JPH::MeshShapeSettings settings;
  for (const Vec3& vertex : scene.vertices) {
    const auto [x, y, z] = to_floats(vertex);
    settings.mTriangleVertices.emplace_back(x, y, z);
  }
  for (const auto [a, b, c] : scene.triangles) settings.mIndexedTriangles.emplace_back(a, b, c, 0);
  settings.mBuildQuality = JPH::MeshShapeSettings::EBuildQuality::FavorRuntimePerformance;
  return settings.Create().Get();
}

/// One shape, cast at directly: no bodies, filters or collectors.
class JoltRays : public RaySubject {
 public:
  explicit JoltRays(const RayScene& given) : RaySubject(given), rays_(float_rays(given)), hits_(rays_.size()) {
    start_jolt();
    shape_ = given.boxes.empty() ? jolt_mesh(given) : jolt_boxes(given);
  }

  void step() override {
    const JPH::Vec3 center = shape_->GetCenterOfMass();
    for (std::size_t i = 0; i < rays_.size(); ++i) {
      const JPH::RayCast ray(jolt_vector(rays_[i].origin) - center,
                             jolt_vector(rays_[i].direction) * float{ray_length});
      hits_[i] = {};
      shape_->CastRay(ray, {}, hits_[i]);
    }
  }

 private:
  double t_of(std::size_t ray) const override {
    return hits_[ray].mFraction <= 1 ? hits_[ray].mFraction * ray_length : infinity;
  }

  std::vector<FloatRay> rays_;
  std::vector<JPH::RayCastResult> hits_;
  JPH::Ref<JPH::Shape> shape_;
};

}  // namespace

std::unique_ptr<Subject> jolt_rays(const RayScene& scene) { return std::make_unique<JoltRays>(scene); }

}  // namespace tamis::bench
