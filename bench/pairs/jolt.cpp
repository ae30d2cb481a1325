#include "scenes/jolt_broad_phase.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>

#include "pairs/peers.hpp"

namespace tamis::bench {
namespace {

class JoltPairs : public PeerPairs {
 public:
  JoltPairs(BoxScene boxes, const Tuning& tuning)
      : PeerPairs(std::move(boxes), tuning.split),
        broad_phase_(grouping(), tuning.period, [this](std::uint32_t id) { return settings(id); }) {}

  void step() override {
    for (std::uint32_t id = 0; id < movers(); ++id) {
      const auto& [lo, hi] = box(id);
      broad_phase_.move(id, 0.5F * JPH::Vec3(lo[0] + hi[0], lo[1] + hi[1], lo[2] + hi[2]), JPH::Quat::sIdentity());
    }
    broad_phase_.find([this](std::uint32_t a, std::uint32_t b) { report(a, b); });
  }

 private:
  /// Runs of equal boxes share their shape.
  JPH::BodyCreationSettings settings(std::uint32_t id) {
    const Aabb3& bounds = scene().boxes()[id];
    const JPH::Vec3 half_extents = to_jolt(0.5 * bounds.size());
    if (shape_ == nullptr || shape_->GetHalfExtent() != half_extents) shape_ = new JPH::BoxShape(half_extents, 0);
    const auto motion = scene().tags()[id].is_static ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic;
    return {shape_, to_jolt(bounds.center()), JPH::Quat::sIdentity(), motion, 0};
  }

  JPH::Ref<JPH::BoxShape> shape_;
  JoltBroadPhase broad_phase_;
};

}  // namespace

std::unique_ptr<Subject> jolt_pairs(BoxScene scene, const Tuning& tuning) {
  return std::make_unique<JoltPairs>(std::move(scene), tuning);
}

}  // namespace tamis::bench
