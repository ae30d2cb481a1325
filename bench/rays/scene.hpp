#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "support/harness.hpp"
#include "tamis/geometry/ray.hpp"

namespace tamis::bench {

inline constexpr std::size_t ray_count = 1'000'000;
inline constexpr double ray_length = 100;

/// Boxes or a mesh, and the rays to cast at them.
struct RayScene {
  std::vector<Aabb3> boxes;
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  std::vector<Ray3> rays;  ///< with unit directions
  /// A sample of the rays, with the t that plain code finds. Those whose answer floats could change are left out.
  std::vector<std::pair<std::size_t, double>> checked;
};

/// Each is made on first use.
const RayScene& scattered_boxes();
const RayScene& terrain();

class RaySubject : public Subject {
 public:
  explicit RaySubject(const RayScene& scene) : scene_(scene) {}
  Problem verify() override;

 protected:
  const RayScene& scene() const { return scene_; }
  /// Infinite for a miss.
  virtual double t_of(std::size_t ray) const = 0;

 private:
  const RayScene& scene_;
};

/// The peers' input, converted beforehand.
struct FloatRay {
  std::array<float, 3> origin, direction;
};
std::array<float, 3> to_floats(const Vec3& v);
std::vector<FloatRay> float_rays(const RayScene& scene);

enum class EmbreeForm : std::uint8_t { single, packets, user_boxes };
std::unique_ptr<Subject> embree_rays(const RayScene& scene, EmbreeForm form);
std::unique_ptr<Subject> jolt_rays(const RayScene& scene);

}  // namespace tamis::bench
