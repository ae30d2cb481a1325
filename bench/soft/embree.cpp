// rtcCollide of the segments against themselves and against the balls, with the laws applied to each pair as it comes.

#include <embree4/rtcore.h>

#include <array>

#include "soft/tangle.hpp"

namespace tamis::bench {
namespace {

class EmbreeForces : public Subject {
 public:
  EmbreeForces(Tangle tangle, int period)
      : tangle_(std::move(tangle)), period_(period), forces_(tangle_.positions().size()) {
    groups_ = {Group{this, 0, tangle_.segments()},
               Group{this, tangle_.segments(), tangle_.parts() - tangle_.segments()}};
    for (Group& group : groups_) {
      group.scene = rtcNewScene(device_);
      group.geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_USER);
      rtcSetSceneFlags(group.scene, RTC_SCENE_FLAG_DYNAMIC);
      rtcSetSceneBuildQuality(group.scene, RTC_BUILD_QUALITY_LOW);
      rtcSetGeometryBuildQuality(group.geometry, period > 1 ? RTC_BUILD_QUALITY_REFIT : RTC_BUILD_QUALITY_LOW);
      rtcSetGeometryUserData(group.geometry, &group);
      rtcSetGeometryBoundsFunction(group.geometry, bound, nullptr);
      rtcAttachGeometry(group.scene, group.geometry);
      rtcReleaseGeometry(group.geometry);
    }
  }
  ~EmbreeForces() override {
    for (const Group& group : groups_) rtcReleaseScene(group.scene);
    rtcReleaseDevice(device_);
  }

  void prepare() override { tangle_.advance(); }
  void step() override {
    std::ranges::fill(forces_, Vec3{});
    energy_ = 0;
    const bool rebuild = steps_++ % period_ == 0;
    for (Group& group : groups_) {
      if (rebuild && period_ > 1) group.commit(0);  // a refitted tree is built anew only when its size changes
      group.commit(group.count);
      rtcCollide(groups_[0].scene, group.scene, meet, &group);
    }
  }
  Problem verify() override { return tangle_.verify(energy_, forces_); }

 private:
  struct Group {
    EmbreeForces* owner = nullptr;
    std::uint32_t first = 0, count = 0;
    RTCScene scene = nullptr;
    RTCGeometry geometry = nullptr;

    void commit(std::uint32_t size) const {
      rtcSetGeometryUserPrimitiveCount(geometry, size);
      rtcCommitGeometry(geometry);
      rtcCommitScene(scene);
    }
  };

  static void bound(const RTCBoundsFunctionArguments* arguments) {
    const auto& group = *static_cast<const Group*>(arguments->geometryUserPtr);
    const auto [lo, hi] = inflated(group.owner->tangle_.bounds(group.first + arguments->primID), 1e-3);  // for rounding
    const auto single = [](double value) { return static_cast<float>(value); };
    *arguments->bounds_o = {single(lo.x), single(lo.y), single(lo.z), 0, single(hi.x), single(hi.y), single(hi.z), 0};
  }

  /// A scene against itself gives each pair both ways.
  static void meet(void* data, RTCCollision* collisions, unsigned count) {
    const auto& group = *static_cast<const Group*>(data);
    EmbreeForces& self = *group.owner;
    for (const RTCCollision& hit : std::span(collisions, count)) {
      const std::uint32_t a = hit.primID0, b = group.first + hit.primID1;
      if (a < b) self.energy_ += self.tangle_.add_forces(a, b, self.forces_);
    }
  }

  Tangle tangle_;
  int period_, steps_ = 0;
  std::vector<Vec3> forces_;
  double energy_ = 0;
  RTCDevice device_ = rtcNewDevice("threads=1");
  std::array<Group, 2> groups_;
};

}  // namespace

std::unique_ptr<Subject> embree_forces(Tangle tangle, int period) {
  return std::make_unique<EmbreeForces>(std::move(tangle), period);
}

}  // namespace tamis::bench
