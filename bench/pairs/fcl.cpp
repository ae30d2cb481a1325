// FCL's array-based dynamic tree in float, one for each group: refitted in each step, and rebuilt now and then.

#include <fcl/broadphase/broadphase_dynamic_AABB_tree_array.h>

#include "pairs/peers.hpp"

namespace tamis::bench {
namespace {

fcl::AABBf to_fcl(const PeerPairs::FloatBox& box) {
  return {fcl::Vector3f(box.lo.data()), fcl::Vector3f(box.hi.data())};
}

/// Takes its bounds as they are, instead of working them out from a shape and a transform.
class FclBox : public fcl::CollisionObjectf {
 public:
  using fcl::CollisionObjectf::CollisionObject;

  void set_bounds(const PeerPairs::FloatBox& box) { aabb = to_fcl(box); }
};

class FclPairs : public PeerPairs {
 public:
  FclPairs(BoxScene boxes, const Tuning& tuning)
      : PeerPairs(std::move(boxes), tuning.split),
        period_(tuning.period),
        objects_(scene().size(), FclBox(std::make_shared<fcl::Boxf>(1, 1, 1))),
        groups_(grouping().count) {
    for (std::uint32_t id = 0; id < scene().size(); ++id) {
      objects_[id].set_bounds(box(id));
      Group& group = groups_[grouping().group_of[id]];
      group.members.push_back(&objects_[id]);
      group.is_static = scene().tags()[id].is_static;
    }
    for (Group& group : groups_) {
      group.tree.tree_init_level = group.is_static ? top_down : morton;
      group.tree.registerObjects(group.members);
    }
  }

  void step() override {
    const bool rebuild = ++steps_ % period_ == 0;
    for (Group& group : groups_) {
      if (group.is_static) continue;
      if (rebuild) {
        for (fcl::CollisionObjectf* object : group.members) objects_[id_of(object)].set_bounds(box(id_of(object)));
        group.tree.clear();
        group.tree.registerObjects(group.members);
      } else {
        refit(group);
      }
    }
    for (const auto [a, b] : grouping().meetings) {
      if (a == b) {
        groups_[a].tree.collide(this, collect);
      } else {
        groups_[a].tree.collide(&groups_[b].tree, this, collect);
      }
    }
  }

 private:
  static constexpr int top_down = 0, morton = 2;

  struct Group {
    fcl::DynamicAABBTreeCollisionManager_Arrayf tree;
    std::vector<fcl::CollisionObjectf*> members;
    bool is_static = false;
  };

  /// The manager's own update() would walk a hash table of its objects. The leaves come first, in the members' order.
  void refit(Group& group) const {
    auto& tree = const_cast<fcl::detail::implementation_array::HierarchyTree<fcl::AABBf>&>(group.tree.getTree());
    auto* leaf = tree.getNodes();
    for (fcl::CollisionObjectf* object : group.members) (leaf++)->bv = to_fcl(box(id_of(object)));
    tree.refit();
  }

  static bool collect(fcl::CollisionObjectf* a, fcl::CollisionObjectf* b, void* data) {
    auto& self = *static_cast<FclPairs*>(data);
    self.report(self.id_of(a), self.id_of(b));
    return false;
  }
  std::uint32_t id_of(fcl::CollisionObjectf* object) const {
    return static_cast<std::uint32_t>(static_cast<FclBox*>(object) - objects_.data());
  }

  int period_, steps_ = 0;
  std::vector<FclBox> objects_;
  std::vector<Group> groups_;
};

}  // namespace

std::unique_ptr<Subject> fcl_pairs(BoxScene scene, const Tuning& tuning) {
  return std::make_unique<FclPairs>(std::move(scene), tuning);
}

}  // namespace tamis::bench
