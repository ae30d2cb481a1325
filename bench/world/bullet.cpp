// btCollisionWorld's discrete collision pass, with pools large enough that it never goes to the heap.

#include <btBulletCollisionCommon.h>

#include "scenes/bullet_broad_phase.hpp"
#include "world/peers.hpp"

namespace tamis::bench {
namespace {

btVector3 to_bullet(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

btTransform to_bullet(const Pose3& pose) {
  const auto [x, y, z, w] = pose.rotation;
  const btQuaternion rotation(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z),
                              static_cast<float>(w));
  return btTransform(rotation, to_bullet(pose.position));
}

std::unique_ptr<btCollisionShape> to_bullet(const Shape3& shape) {
  const auto radius = static_cast<float>(shape.radius());
  if (shape.type() == ShapeType::sphere) return std::make_unique<btSphereShape>(radius);
  if (shape.type() == ShapeType::box) return std::make_unique<btBoxShape>(to_bullet(shape.half_extents()));
  return std::make_unique<btCapsuleShape>(radius, static_cast<float>(2 * shape.to().y));
}

btDefaultCollisionConstructionInfo pools_for(std::uint32_t objects) {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = info.m_defaultMaxCollisionAlgorithmPoolSize =
      static_cast<int>(3 * objects);
  return info;
}

class BulletContacts : public PeerContacts {
 public:
  explicit BulletContacts(ShapeScene shapes)
      : PeerContacts(std::move(shapes)), objects_(scene().size()), configuration_(pools_for(scene().size())) {
    for (const Shape3& shape : scene().shapes()) shapes_.push_back(to_bullet(shape));
    dispatcher_.setNearCallback(collide_if_bounds_overlap);
    std::vector<btBroadphaseProxy*> proxies;
    for (std::uint32_t id = 0; id < scene().size(); ++id) {
      objects_[id].setCollisionShape(shapes_[id % shapes_.size()].get());
      objects_[id].setCollisionFlags(btCollisionObject::CF_DYNAMIC_OBJECT);
      objects_[id].setWorldTransform(to_bullet(scene().poses()[id]));
      world_.addCollisionObject(&objects_[id]);
      proxies.push_back(objects_[id].getBroadphaseHandle());
    }
    world_.getDispatchInfo().m_useContinuous = false;
    broad_phase_.finish_loading(proxies, &dispatcher_);
  }
  /// The world's own destructor would search the whole pair cache for each object.
  ~BulletContacts() override {
    btOverlappingPairCache& cache = *broad_phase_.getOverlappingPairCache();
    for (int index = 0; index < cache.getNumOverlappingPairs(); ++index) {
      cache.cleanOverlappingPair(cache.getOverlappingPairArray()[index], &dispatcher_);
    }
    for (btCollisionObject& object : objects_) {
      btAlignedFree(object.getBroadphaseHandle());
      object.setBroadphaseHandle(nullptr);
    }
  }

 private:
  /// Spares the narrow phase the pairs that only the enlarged boxes make.
  static void collide_if_bounds_overlap(btBroadphasePair& pair, btCollisionDispatcher& dispatcher,
                                        const btDispatcherInfo& info) {
    if (bounds_overlap(*pair.m_pProxy0, *pair.m_pProxy1))
      btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
  }

  void find_contacts() override {
    for (std::uint32_t id = 0; id < scene().size(); ++id)
      objects_[id].setWorldTransform(to_bullet(scene().poses()[id]));
    world_.performDiscreteCollisionDetection();
    for (int index = 0; index < dispatcher_.getNumManifolds(); ++index) {
      report_deepest(*dispatcher_.getManifoldByIndexInternal(index));
    }
  }

  void report_deepest(const btPersistentManifold& manifold) {
    const btManifoldPoint* deepest = nullptr;
    for (int index = 0; index < manifold.getNumContacts(); ++index) {
      const btManifoldPoint& point = manifold.getContactPoint(index);
      if (point.getDistance() <= (deepest != nullptr ? deepest->getDistance() : 0)) deepest = &point;
    }
    if (deepest == nullptr) return;
    const btBroadphaseProxy &a = *manifold.getBody0()->getBroadphaseHandle(),
                            &b = *manifold.getBody1()->getBroadphaseHandle();
    if (!bounds_overlap(a, b)) return;
    const btVector3 &normal = deepest->m_normalWorldOnB, &point = deepest->getPositionWorldOnB();
    report(id_of(a), id_of(b),
           {-deepest->getDistance(), {normal.x(), normal.y(), normal.z()}, {point.x(), point.y(), point.z()}});
  }

  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<btCollisionObject> objects_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  BulletBroadPhase broad_phase_{0.1F, 1};
  btCollisionWorld world_{&dispatcher_, &broad_phase_, &configuration_};
};

}  // namespace

std::unique_ptr<Subject> bullet_contacts(ShapeScene scene) {
  return std::make_unique<BulletContacts>(std::move(scene));
}

}  // namespace tamis::bench
