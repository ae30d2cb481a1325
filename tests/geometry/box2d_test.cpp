#include <box2d/box2d.h>
#include <gtest/gtest.h>

#include "geometry/reference.hpp"
#include "tamis/geometry/manifold.hpp"

namespace tamis::test {
namespace {

b2Vec2 to_box2d(const Vec2& v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }
Vec2 from_box2d(const b2Vec2& v) { return {v.x, v.y}; }

b2Transform to_box2d(const Pose2& pose) {
  b2Transform transform(to_box2d(pose.position), b2Rot(0));
  transform.q.c = static_cast<float>(pose.rotation.cos);
  transform.q.s = static_cast<float>(pose.rotation.sin);
  return transform;
}

Specimen<2> draw_figure(Random& random, bool is_circle) {
  ShapeDef<2> def{.type = is_circle ? ShapeType::sphere : ShapeType::hull,
                  .radius = is_circle ? random.uniform(0.3, 1) : 0};
  const std::uint32_t corners = 3 + random.below(6);
  for (std::uint32_t i = 0; i < corners; ++i) {
    def.points.push_back(Rotation2::degrees(360 * (i + random.uniform(0, 0.5)) / corners) * Vec2{1, 0});
  }
  return Specimen<2>(def, {random.point<2>(-1.2, 1.2), random.rotation<2>()});
}

/// Both of Box2D's forms of a figure. Its polygons lose their skin, which Tamis's do not have.
struct Box2dFigure {
  b2PolygonShape polygon;
  b2CircleShape circle;
  b2Transform transform;

  explicit Box2dFigure(const Specimen<2>& figure) : transform(to_box2d(figure.pose)) {
    std::vector<b2Vec2> points;
    points.reserve(figure.def.points.size());
    for (const Vec2& point : figure.def.points) points.push_back(to_box2d(point));
    polygon.Set(points.data(), static_cast<int>(points.size()));
    polygon.m_radius = 0;
    circle.m_radius = static_cast<float>(figure.def.radius);
  }
};

bool box2d_agrees(const Specimen<2>& a, const Specimen<2>& b, const Manifold<2>& ours) {
  const Box2dFigure of_a(a), of_b(b);
  b2Manifold local{};
  if (a.def.type == ShapeType::sphere) {
    b2CollideCircles(&local, &of_a.circle, of_a.transform, &of_b.circle, of_b.transform);
  } else if (b.def.type == ShapeType::sphere) {
    b2CollidePolygonAndCircle(&local, &of_a.polygon, of_a.transform, &of_b.circle, of_b.transform);
  } else {
    b2CollidePolygons(&local, &of_a.polygon, of_a.transform, &of_b.polygon, of_b.transform);
  }
  if (local.pointCount != static_cast<int>(ours.count)) return false;
  b2WorldManifold theirs{};
  theirs.Initialize(&local, of_a.transform, of_a.circle.m_radius, of_b.transform, of_b.circle.m_radius);
  for (int i = 0; i < local.pointCount; ++i) {
    const auto matches = [&](const ManifoldPoint<2>& point) {
      return std::abs(point.distance - theirs.separations[i]) < 1e-4 &&
             length((point.point_a + point.point_b) / 2 - from_box2d(theirs.points[i])) < 1e-4;
    };
    if (length(from_box2d(theirs.normal) - ours.normal) > 1e-4 || std::none_of(ours.begin(), ours.end(), matches))
      return false;
  }
  return true;
}

TEST(Oracle, Box2dAgreesOnManifolds) {
  constexpr int cases = 10000;
  Random random = seeded(11);
  int disagreements = 0, with_two_points = 0;
  for (int i = 0; i < cases; ++i) {
    const Specimen<2> a = draw_figure(random, i % 8 == 0), b = draw_figure(random, i % 4 == 0);
    const Manifold<2> ours = manifold(a.shape, a.pose, b.shape, b.pose).value_or(Manifold<2>{});
    with_two_points += ours.count == 2 ? 1 : 0;
    if (box2d_agrees(a, b, ours)) continue;
    // Box2D keeps to a's edge unless b's is clearly better.
    ++disagreements;
    SCOPED_TRACE((Couple<2>{a, b}.describe()));
    EXPECT_NEAR(ours.points[0].distance, std::min(greatest_gap(a, b), 0.0), 1e-9);
    for (const ManifoldPoint<2>& point : ours) {
      EXPECT_LT(std::max(std::abs(height_above(a, point.point_a)), std::abs(height_above(b, point.point_b))), 1e-9);
    }
  }
  EXPECT_GT(with_two_points, cases / 10);
  EXPECT_LT(disagreements, cases / 100);
  RecordProperty("disagreements", disagreements);
}

}  // namespace
}  // namespace tamis::test
