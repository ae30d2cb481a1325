// btDbvtBroadphase with its pair cache, enlarged boxes and velocity prediction.

#include "pairs/peers.hpp"
#include "scenes/bullet_broad_phase.hpp"

namespace tamis::bench {
namespace {

btVector3 to_bullet(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

class BulletPairs : public PeerPairs {
 public:
  BulletPairs(BoxScene boxes, const Tuning& tuning)
      : PeerPairs(std::move(boxes), Split::none), broad_phase_(tuning.margin, tuning.prediction) {
    for (std::uint32_t id = 0; id < scene().size(); ++id) {
      const bool is_static = scene().tags()[id].is_static;
      const int group = is_static ? btBroadphaseProxy::StaticFilter : btBroadphaseProxy::DefaultFilter;
      const int mask = is_static ? btBroadphaseProxy::DefaultFilter : btBroadphaseProxy::AllFilter;
      proxies_.push_back(
          broad_phase_.createProxy(to_bullet(box(id).lo), to_bullet(box(id).hi), 0, nullptr, group, mask, nullptr));
    }
    broad_phase_.finish_loading(std::span(proxies_).first(movers()), nullptr);
  }
  /// destroyProxy would search the whole pair cache for each box.
  ~BulletPairs() override {
    for (btBroadphaseProxy* proxy : proxies_) btAlignedFree(proxy);
  }

  void step() override {
    for (std::uint32_t id = 0; id < movers(); ++id) {
      broad_phase_.setAabb(proxies_[id], to_bullet(box(id).lo), to_bullet(box(id).hi), nullptr);
    }
    broad_phase_.calculateOverlappingPairs(nullptr);
    const btBroadphasePairArray& cached = broad_phase_.getOverlappingPairCache()->getOverlappingPairArray();
    for (int index = 0; index < cached.size(); ++index) {
      const btBroadphaseProxy &a = *cached[index].m_pProxy0, &b = *cached[index].m_pProxy1;
      if (bounds_overlap(a, b)) report(id_of(a), id_of(b));
    }
  }

 private:
  BulletBroadPhase broad_phase_;
  std::vector<btBroadphaseProxy*> proxies_;
};

}  // namespace

std::unique_ptr<Subject> bullet_pairs(BoxScene scene, const Tuning& tuning) {
  return std::make_unique<BulletPairs>(std::move(scene), tuning);
}

}  // namespace tamis::bench
