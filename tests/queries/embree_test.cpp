#if __has_include(<embree3/rtcore.h>)
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <cstring>

#include "queries/draw.hpp"

namespace tamis::test {
namespace {

/// Embree's watertight mode on a shape's triangles.
class EmbreeOracle {
 public:
  EmbreeOracle(const Shape3& shape, const Pose3& pose) {
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertex = static_cast<float*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, shape.points().size()));
    for (const Vec3& point : shape.points()) {
      for (int axis = 0; axis < 3; ++axis) *vertex++ = static_cast<float>((pose * point)[axis]);
    }
    const std::span<const Triangle> triangles = shape.triangles();
    std::memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, triangles.size()),
                triangles.data(), triangles.size_bytes());
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_, geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);
    rtcCommitScene(scene_);
  }
  EmbreeOracle(const EmbreeOracle&) = delete;
  EmbreeOracle& operator=(const EmbreeOracle&) = delete;
  ~EmbreeOracle() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  std::optional<RayHit<3>> cast(const Ray3& ray) const {
    const auto narrow = [](double value) { return static_cast<float>(value); };
    RTCRayHit cast{};
    cast.ray = {narrow(ray.origin.x),    narrow(ray.origin.y),
                narrow(ray.origin.z),    0,
                narrow(ray.direction.x), narrow(ray.direction.y),
                narrow(ray.direction.z), 0,
                narrow(ray.max_t),       ~0U};
    cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR == 3
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_, &context, &cast);
#else
    rtcIntersect1(scene_, &cast);
#endif
    if (cast.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    return RayHit<3>{cast.ray.tfar, {}, normalized(Vec3{cast.hit.Ng_x, cast.hit.Ng_y, cast.hit.Ng_z}), cast.hit.primID};
  }

 private:
  RTCDevice device_ = rtcNewDevice("threads=1");
  RTCScene scene_ = rtcNewScene(device_);
};

/// Settles what floats cannot: the plane of every triangle, and a test of each edge.
double slow_ray_t(const Shape3& shape, const Pose3& pose, const Ray3& ray) {
  double least = infinity;
  for (const Triangle& triangle : shape.triangles()) {
    const auto corner = [&](std::size_t i) { return pose * shape.points()[triangle[i % 3]]; };
    const Vec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0));
    if (normal == Vec3{}) continue;
    const double t = dot(normal, corner(0) - ray.origin) / dot(normal, ray.direction);
    bool inside = t > 0 && t <= ray.max_t;
    for (std::size_t i = 0; i < 3; ++i) {
      inside = inside && dot(cross(corner(i + 1) - corner(i), ray.origin + ray.direction * t - corner(i)), normal) >= 0;
    }
    if (inside) least = std::min(least, t);
  }
  return least;
}

TEST(Embree, AgreesOnMeshesAndHulls) {
  Draw<3> draw{Random(7)};
  int hits = 0, disputes = 0;
  for (int round = 0; round < 12; ++round) {
    const Shape3 ball = bumpy_ball(draw.random, 20);
    const Shape3 shape = round % 3 == 0   ? ball
                         : round % 3 == 1 ? draw.surface()
                                          : Shape3::hull({ball.points().begin() + 40, ball.points().end()});
    const Pose3 pose = draw.pose();
    const EmbreeOracle oracle(shape, pose);
    for (int i = 0; i < 2000; ++i) {
      Ray3 ray = draw.ray(2);
      ray.solid = false;
      const auto ours = cast_ray(shape, pose, ray), theirs = oracle.cast(ray);
      hits += static_cast<int>(ours.has_value());
      if (!ours && !theirs) continue;
      if (ours && theirs && std::abs(ours->t - theirs->t) < 1e-4 &&
          std::abs(dot(ours->normal, theirs->normal)) > 0.9999 &&
          (shape.type() == ShapeType::hull || ours->part == theirs->part)) {
        continue;
      }
      ++disputes;
      EXPECT_NEAR(ours ? ours->t : 1e9, std::min(slow_ray_t(shape, pose, ray), 1e9), 1e-9) << round << " " << i;
    }
  }
  EXPECT_GT(hits, 4000);
  EXPECT_LT(disputes, hits / 100);
}

}  // namespace
}  // namespace tamis::test
