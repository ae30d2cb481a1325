#include <embree4/rtcore.h>

#include <algorithm>
#include <cstring>

#include "rays/scene.hpp"

namespace tamis::bench {
namespace {

class EmbreeRays : public RaySubject {
 public:
  EmbreeRays(const RayScene& given, EmbreeForm form)
      : RaySubject(given), form_(form), rays_(float_rays(given)), hits_(rays_.size()) {
    RTCGeometry geometry = given.boxes.empty() ? triangles() : form == EmbreeForm::user_boxes ? user_boxes() : quads();
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_HIGH);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_, geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneBuildQuality(scene_, RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene_);
    rtcInitIntersectArguments(&arguments_);
    arguments_.feature_mask = static_cast<RTCFeatureFlags>(RTC_FEATURE_FLAG_TRIANGLE | RTC_FEATURE_FLAG_QUAD |
                                                           RTC_FEATURE_FLAG_USER_GEOMETRY_CALLBACK_IN_GEOMETRY);
  }
  ~EmbreeRays() override {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  void step() override {
    const std::size_t together = form_ == EmbreeForm::packets ? packet_size : 1;
    for (std::size_t i = 0; i < rays_.size(); i += together) together == 1 ? cast_one(i) : cast_packet(i);
  }

 private:
  static constexpr std::size_t packet_size = 16;
  static_assert(ray_count % packet_size == 0);

  struct Hit {
    float t;
    unsigned id;
    std::array<float, 3> normal;
  };
  using Corners = std::array<std::array<float, 3>, 2>;

  double t_of(std::size_t ray) const override { return hits_[ray].t < ray_length ? hits_[ray].t : infinity; }

  void cast_one(std::size_t i) {
    const auto& [from, along] = rays_[i];
    RTCRayHit cast;
    cast.ray = {from[0], from[1], from[2], 0, along[0], along[1], along[2], 0, ray_length, ~0U, 0, 0};
    cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_, &cast, &arguments_);
    hits_[i] = {cast.ray.tfar, cast.hit.primID, {cast.hit.Ng_x, cast.hit.Ng_y, cast.hit.Ng_z}};
  }

  void cast_packet(std::size_t first) {
    alignas(64) std::array<int, packet_size> valid;
    valid.fill(-1);
    RTCRayHit16 cast;
    RTCRay16& ray = cast.ray;
    for (std::size_t i = 0; i < packet_size; ++i) {
      const auto& [from, along] = rays_[first + i];
      ray.org_x[i] = from[0], ray.org_y[i] = from[1], ray.org_z[i] = from[2];
      ray.dir_x[i] = along[0], ray.dir_y[i] = along[1], ray.dir_z[i] = along[2];
      ray.tnear[i] = ray.time[i] = 0, ray.tfar[i] = ray_length;
      ray.mask[i] = ~0U, ray.flags[i] = 0;
      cast.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    rtcIntersect16(valid.data(), scene_, &cast, &arguments_);
    for (std::size_t i = 0; i < packet_size; ++i) {
      hits_[first + i] = {ray.tfar[i], cast.hit.primID[i], {cast.hit.Ng_x[i], cast.hit.Ng_y[i], cast.hit.Ng_z[i]}};
    }
  }

  template <class T>
  static void set_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const std::vector<T>& items) {
    std::memcpy(rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), items.size()), items.data(),
                items.size() * sizeof(T));
  }

  RTCGeometry triangles() {
    std::vector<std::array<float, 3>> vertices(scene().vertices.size());
    std::ranges::transform(scene().vertices, vertices.begin(), to_floats);
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    set_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices);
    set_buffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, scene().triangles);
    return geometry;
  }

  RTCGeometry quads() {
    std::vector<std::array<float, 3>> vertices;
    std::vector<std::array<unsigned, 4>> faces;
    for (const Aabb3& box : scene().boxes) {
      const auto first = static_cast<unsigned>(vertices.size());
      for (unsigned corner = 0; corner < 8; ++corner) {
        const auto side = [&](int axis) { return (corner >> axis & 1) != 0 ? box.hi[axis] : box.lo[axis]; };
        vertices.push_back(to_floats({side(0), side(1), side(2)}));
      }
      for (unsigned face = 0; face < 6; ++face) {
        const unsigned base = first + (face / 3 << face % 3), u = 1U << (face + 1) % 3, v = 1U << (face + 2) % 3;
        faces.push_back({base, base + u, base + u + v, base + v});
      }
    }
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_QUAD);
    set_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices);
    set_buffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT4, faces);
    return geometry;
  }

  static void bound_box(const RTCBoundsFunctionArguments* arguments) {
    const auto& [lo, hi] = static_cast<const Corners*>(arguments->geometryUserPtr)[arguments->primID];
    *arguments->bounds_o = {lo[0], lo[1], lo[2], 0, hi[0], hi[1], hi[2], 0};
  }

  static void intersect_box(const RTCIntersectFunctionNArguments* arguments) {
    const auto& [lo, hi] = static_cast<const Corners*>(arguments->geometryUserPtr)[arguments->primID];
    auto& [ray, hit] = *reinterpret_cast<RTCRayHit*>(arguments->rayhit);
    const std::array from{ray.org_x, ray.org_y, ray.org_z}, along{ray.dir_x, ray.dir_y, ray.dir_z};
    std::array<float, 3> enters;
    float enter = 0, leave = ray.tfar;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const float a = (lo[axis] - from[axis]) / along[axis], b = (hi[axis] - from[axis]) / along[axis];
      enters[axis] = std::min(a, b);
      enter = std::max(enter, enters[axis]);
      leave = std::min(leave, std::max(a, b));
    }
    if (enter > leave) return;
    const auto normal = [&](std::size_t axis) { return static_cast<float>(enters[axis] == enter) * -along[axis]; };
    ray.tfar = enter;
    hit.Ng_x = normal(0), hit.Ng_y = normal(1), hit.Ng_z = normal(2);
    hit.primID = arguments->primID;
    hit.geomID = arguments->geomID;
  }

  RTCGeometry user_boxes() {
    for (const Aabb3& box : scene().boxes) boxes_.push_back({to_floats(box.lo), to_floats(box.hi)});
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(boxes_.size()));
    rtcSetGeometryUserData(geometry, boxes_.data());
    rtcSetGeometryBoundsFunction(geometry, bound_box, nullptr);
    rtcSetGeometryIntersectFunction(geometry, intersect_box);
    return geometry;
  }

  EmbreeForm form_;
  std::vector<FloatRay> rays_;
  std::vector<Hit> hits_;
  std::vector<Corners> boxes_;
  // Without the second setting Embree keeps to 256-bit vectors on CPUs that have wider ones.
  RTCDevice device_ = rtcNewDevice("threads=1,frequency_level=simd512");
  RTCScene scene_ = rtcNewScene(device_);
  RTCIntersectArguments arguments_{};
};

}  // namespace

std::unique_ptr<Subject> embree_rays(const RayScene& scene, EmbreeForm form) {
  return std::make_unique<EmbreeRays>(scene, form);
}

}  // namespace tamis::bench
