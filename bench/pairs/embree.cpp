// rtcCollide over a scene of user geometry for each group.

#include <embree4/rtcore.h>

#include "pairs/peers.hpp"

namespace tamis::bench {
namespace {

class EmbreePairs : public PeerPairs {
 public:
  EmbreePairs(BoxScene boxes, const Tuning& tuning)
      : PeerPairs(std::move(boxes), tuning.split), tuning_(tuning), groups_(grouping().count) {
    for (std::uint32_t id = 0; id < scene().size(); ++id) groups_[grouping().group_of[id]].ids.push_back(id);
    for (Group& group : groups_) create(group);
  }
  ~EmbreePairs() override {
    for (const Group& group : groups_) rtcReleaseScene(group.scene);
    rtcReleaseDevice(device_);
  }

  void step() override {
    if (!scene().replaced().empty()) regroup();
    const bool rebuild = steps_++ % tuning_.period == 0;
    for (Group& group : groups_) {
      if (!group.is_static) commit(group, rebuild);
    }
    for (const auto [a, b] : grouping().meetings) {
      Meeting meeting{this, groups_[a].ids.data(), groups_[b].ids.data()};
      rtcCollide(groups_[a].scene, groups_[b].scene, collect, &meeting);
    }
  }

 private:
  struct Group {
    const EmbreePairs* owner = nullptr;
    std::vector<std::uint32_t> ids;
    bool is_static = false;
    RTCScene scene = nullptr;
    RTCGeometry geometry = nullptr;
  };
  struct Meeting {
    EmbreePairs* owner;
    const std::uint32_t *ids_a, *ids_b;
  };

  static void bound(const RTCBoundsFunctionArguments* arguments) {
    const auto& group = *static_cast<const Group*>(arguments->geometryUserPtr);
    const auto& [lo, hi] = group.owner->box(group.ids[arguments->primID]);
    *arguments->bounds_o = {lo[0], lo[1], lo[2], 0, hi[0], hi[1], hi[2], 0};
  }

  /// A scene against itself gives each pair both ways.
  static void collect(void* data, RTCCollision* collisions, unsigned count) {
    const auto& meeting = *static_cast<Meeting*>(data);
    for (const RTCCollision& hit : std::span(collisions, count)) {
      if (meeting.ids_a == meeting.ids_b && hit.primID0 >= hit.primID1) continue;
      const std::uint32_t a = meeting.ids_a[hit.primID0], b = meeting.ids_b[hit.primID1];
      if (meeting.owner->overlap(a, b)) meeting.owner->report(a, b);
    }
  }

  /// A leaf of the low-quality build holds one box, and needs no further test.
  bool overlap(std::uint32_t a, std::uint32_t b) const {
    if (tuning_.period == 1) return true;
    for (int axis = 0; axis < 3; ++axis) {
      if (box(a).lo[axis] > box(b).hi[axis] || box(b).lo[axis] > box(a).hi[axis]) return false;
    }
    return true;
  }

  void create(Group& group) {
    group.owner = this;
    group.is_static = scene().tags()[group.ids[0]].is_static;
    group.scene = rtcNewScene(device_);
    group.geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_USER);
    if (!group.is_static) rtcSetSceneFlags(group.scene, RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(group.scene, group.is_static ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_LOW);
    rtcSetGeometryBuildQuality(group.geometry, tuning_.period > 1 ? RTC_BUILD_QUALITY_REFIT : RTC_BUILD_QUALITY_LOW);
    rtcSetGeometryUserData(group.geometry, &group);
    rtcSetGeometryBoundsFunction(group.geometry, bound, nullptr);
    rtcAttachGeometry(group.scene, group.geometry);
    rtcReleaseGeometry(group.geometry);
    commit(group, true);
  }

  /// Embree builds a refitted geometry anew when its count of primitives has changed.
  void commit(const Group& group, bool rebuild) const {
    const auto commit_count = [&](std::size_t count) {
      rtcSetGeometryUserPrimitiveCount(group.geometry, static_cast<unsigned>(count));
      rtcCommitGeometry(group.geometry);
      rtcCommitScene(group.scene);
    };
    if (rebuild && tuning_.period > 1) commit_count(0);
    commit_count(group.ids.size());
  }

  void regroup() {
    for (Group& group : groups_) group.ids.clear();
    for (std::uint32_t id = 0; id < scene().size(); ++id) {
      groups_[group_of(scene().tags()[id], tuning_.split)].ids.push_back(id);
    }
  }

  Tuning tuning_;
  RTCDevice device_ = rtcNewDevice("threads=1");
  std::vector<Group> groups_;
  int steps_ = 1;
};

}  // namespace

std::unique_ptr<Subject> embree_pairs(BoxScene scene, const Tuning& tuning) {
  return std::make_unique<EmbreePairs>(std::move(scene), tuning);
}

}  // namespace tamis::bench
