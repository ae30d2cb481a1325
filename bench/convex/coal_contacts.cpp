#include <coal/collision.h>
#include <coal/shape/convex.h>
#include <coal/shape/geometric_shapes.h>

#include "trial.hpp"

namespace tamis::bench {
namespace {

coal::Vec3s to_coal(const Vec3& v) { return {v.x, v.y, v.z}; }

std::unique_ptr<coal::CollisionGeometry> to_coal(const Shape3& shape) {
  if (shape.type() == ShapeType::capsule) return std::make_unique<coal::Capsule>(shape.radius(), 2 * shape.to().y);
  if (shape.type() == ShapeType::box) return std::make_unique<coal::Box>(to_coal(2 * shape.half_extents()));
  auto points = std::make_shared<std::vector<coal::Vec3s>>();
  for (const Vec3& point : shape.points()) points->push_back(to_coal(point));
  auto triangles = std::make_shared<std::vector<coal::Triangle>>();
  for (const Triangle& corners : shape.triangles()) triangles->emplace_back(corners[0], corners[1], corners[2]);
  return std::make_unique<coal::Convex<coal::Triangle>>(points, static_cast<unsigned>(points->size()), triangles,
                                                        static_cast<unsigned>(triangles->size()));
}

class CoalContacts : public ContactSubject {
 public:
  explicit CoalContacts(const Trial& trial) : ContactSubject(trial), shape_(to_coal(trial.shape)) {
    shape_->computeLocalAABB();
    // Coal's capsule runs along z.
    const Rotation3 upright = Rotation3::degrees({1, 0, 0}, trial.shape.type() == ShapeType::capsule ? 90 : 0);
    for (const Trial::Case& poses : trial.cases) {
      for (const Pose3& pose : {poses.a, poses.b}) {
        const Rotation3 turn = pose.rotation * upright;
        frames_.emplace_back(coal::Quatf(turn.w, turn.x, turn.y, turn.z), to_coal(pose.position));
      }
    }
  }

  void step() override {
    const coal::ComputeCollision collide(shape_.get(), shape_.get());
    coal::CollisionRequest request(coal::CONTACT, 1);
    request.distance_upper_bound = 0;
    coal::CollisionResult result;
    for (std::size_t i = 0; i < depths_.size(); ++i) {
      result.clear();
      const bool touches = collide(frames_[2 * i], frames_[2 * i + 1], request, result) > 0;
      depths_[i] = touches ? -result.getContact(0).penetration_depth : no_contact;
    }
  }

 private:
  std::unique_ptr<coal::CollisionGeometry> shape_;
  std::vector<coal::Transform3s> frames_;
};

}  // namespace

std::unique_ptr<Subject> make_coal_contacts(const Trial& trial) { return std::make_unique<CoalContacts>(trial); }

}  // namespace tamis::bench
