#include <fcl/narrowphase/distance.h>
#include <gtest/gtest.h>

#include <memory>

#include "geometry/reference.hpp"
#include "tamis/geometry/distance.hpp"

namespace tamis::test {
namespace {

struct Twin {
  Specimen<3> ours;
  std::shared_ptr<fcl::CollisionGeometryd> theirs;
};

std::shared_ptr<fcl::Convexd> fcl_hull(const Shape3& hull) {
  auto vertices = std::make_shared<std::vector<fcl::Vector3d>>();
  for (const Vec3& p : hull.points()) vertices->emplace_back(p.x, p.y, p.z);
  auto faces = std::make_shared<std::vector<int>>();
  for (const Triangle& t : hull.triangles()) {
    faces->push_back(3);
    for (const std::uint32_t corner : t) faces->push_back(static_cast<int>(corner));
  }
  return std::make_shared<fcl::Convexd>(vertices, static_cast<int>(hull.triangles().size()), faces);
}

/// FCL's round shapes are centred and run along z.
Twin draw_twin(Random& random, ShapeType type) {
  const Vec3 half = random.point<3>(0.2, 1);
  ShapeDef<3> def{.type = type, .radius = half.x, .from = {0, 0, -half.z}, .to = {0, 0, half.z}, .half_extents = half};
  if (type == ShapeType::box || type == ShapeType::hull) def.radius = 0;
  for (int i = 0; i < 8; ++i) def.points.push_back(random.point<3>(-1, 1));
  Twin twin{Specimen<3>(def, {random.point<3>(-2, 2), random.rotation<3>()}), nullptr};
  if (type == ShapeType::sphere) twin.theirs = std::make_shared<fcl::Sphered>(half.x);
  if (type == ShapeType::capsule) twin.theirs = std::make_shared<fcl::Capsuled>(half.x, 2 * half.z);
  if (type == ShapeType::box) twin.theirs = std::make_shared<fcl::Boxd>(2 * half.x, 2 * half.y, 2 * half.z);
  if (type == ShapeType::hull) twin.theirs = fcl_hull(twin.ours.shape);
  if (type == ShapeType::cylinder) twin.theirs = std::make_shared<fcl::Cylinderd>(half.x, 2 * half.z);
  if (type == ShapeType::cone) twin.theirs = std::make_shared<fcl::Coned>(half.x, 2 * half.z);
  return twin;
}

fcl::Transform3d fcl_pose(const Pose3& pose) {
  const auto& [at, turn] = pose;
  fcl::Transform3d transform = fcl::Transform3d::Identity();
  transform.translation() = fcl::Vector3d(at.x, at.y, at.z);
  transform.linear() = fcl::Quaterniond(turn.w, turn.x, turn.y, turn.z).toRotationMatrix();
  return transform;
}

TEST(Oracle, FclAgreesOnDistances) {
  constexpr int cases = 7200;
  fcl::DistanceRequestd request;
  request.distance_tolerance = 1e-12;
  Random random = seeded(10);
  int disagreements = 0, apart = 0;
  for (int i = 0; i < cases; ++i) {
    const Twin first = draw_twin(random, static_cast<ShapeType>(i % 6));
    const Twin second = draw_twin(random, static_cast<ShapeType>(i / 6 % 6));
    const Specimen<3>&a = first.ours, &b = second.ours;
    const Separation<3> ours = distance(a.shape, a.pose, b.shape, b.pose);
    fcl::DistanceResultd result;
    const double theirs =
        fcl::distance(first.theirs.get(), fcl_pose(a.pose), second.theirs.get(), fcl_pose(b.pose), request, result);
    apart += ours.distance > 0 ? 1 : 0;
    // FCL's plain query gives no depth, only a negative number.
    if (std::abs(std::max(theirs, 0.0) - std::max(ours.distance, 0.0)) < 1e-6) continue;
    ++disagreements;
    SCOPED_TRACE((Couple<3>{a, b}.describe()));
    EXPECT_NEAR(gap_along(a, b, ours.normal), ours.distance, 1e-6);
    EXPECT_LT(greatest_gap(a, b), ours.distance + 1e-9);
    EXPECT_LT(std::max(height_above(a, ours.point_a), height_above(b, ours.point_b)), 1e-9);
  }
  EXPECT_GT(apart, cases / 2);
  EXPECT_LT(disagreements, cases / 100);
  RecordProperty("disagreements", disagreements);
}

}  // namespace
}  // namespace tamis::test
