#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <LinearMath/btAabbUtil2.h>

#include <cstdint>
#include <span>

namespace tamis::bench {

/// Bullet's pair cache holds pairs of enlarged boxes; this tests the true ones.
inline bool bounds_overlap(const btBroadphaseProxy& a, const btBroadphaseProxy& b) {
  return TestAabbAgainstAabb2(a.m_aabbMin, a.m_aabbMax, b.m_aabbMin, b.m_aabbMax);
}

/// Bullet numbers proxies from 1, in the order of their creation.
inline std::uint32_t id_of(const btBroadphaseProxy& proxy) { return static_cast<std::uint32_t>(proxy.m_uniqueId - 1); }

/// Bullet's dynamic tree, set up for loading many boxes at once.
class BulletBroadPhase : public btDbvtBroadphase {
 public:
  BulletBroadPhase(float margin, float prediction) {
    gDbvtMargin = margin;
    setVelocityPrediction(prediction);
    m_deferedcollide = true;
  }

  /// Call once all boxes are in: builds the trees top-down, and finds the first pairs.
  void finish_loading(std::span<btBroadphaseProxy* const> movers, btDispatcher* dispatcher) {
    optimize();
    // Boxes that rest for this long go to the tree of fixed ones.
    for (int stage = 0; stage <= STAGECOUNT; ++stage) {
      calculateOverlappingPairs(dispatcher);
      m_deferedcollide = false;
      for (btBroadphaseProxy* proxy : movers) setAabb(proxy, proxy->m_aabbMin, proxy->m_aabbMax, dispatcher);
    }
    m_sets[FIXED_SET].optimizeTopDown();
    m_fixedleft = 0;
  }
};

}  // namespace tamis::bench
