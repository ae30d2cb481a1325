// Rays against convex shapes.

#include "queries/draw.hpp"
#include "support/refusal.hpp"
#include "tamis/geometry/distance.hpp"

namespace tamis::test {
namespace {

constexpr double miss = -1;

template <int D>
double ray_t(const Shape<D>& shape, const Ray<D>& ray, const Pose<D>& pose = {}) {
  const auto hit = cast_ray(shape, pose, ray);
  EXPECT_EQ(hit.has_value(), cast_ray_any(shape, pose, ray));
  return hit ? hit->t : miss;
}

TEST(Ray, OneAlongTheSideOfAConeOnlyTouches) {
  Random random(21);
  for (int round = 0; round < 300; ++round) {
    const double radius = std::array{1.0, 0.01, 30.0}[static_cast<std::size_t>(round % 3)];
    const Shape3 cone = Shape3::cone({0, 0, -1}, {0, 0, 1}, radius);
    const Pose3 pose{random.point<3>(-1, 1), random.rotation<3>()};
    const Vec3 rim{radius, 0, -1}, up{-radius, 0, 2};
    const auto from = [&](const Vec3& start, const Vec3& direction) {
      return cast_ray(cone, pose, {pose * start, pose.rotation * direction});
    };
    ASSERT_FALSE(from(rim - up, up)) << round;
    ASSERT_FALSE(from(rim + up * 2, -up)) << round;
    ASSERT_FALSE(from(rim + up * 0.5, up)) << round;
    ASSERT_NEAR(from(rim - up - Vec3{1e-7 * radius, 0, 0}, up).value().t, 1, 1e-9) << round;
  }
}

TEST(Ray, CasesThatOtherLibrariesGotWrong) {
  EXPECT_EQ(ray_t(Shape2::circle(1), {{0, 0.5}, {0, 1}, 1}), 0);
  EXPECT_EQ(ray_t(Shape3::cylinder({0, -2, 0}, {0, 2, 0}, 3), {{0, 0, 0}, {0, 1, 0}}), 0);
  EXPECT_EQ(ray_t(Shape2::capsule({2, 1}, {2, 0}, 0), {{0, 0}, {0, 1}}), miss);
  const Shape3 square = Shape3::mesh({{-5, -5, 0}, {5, -5, 0}, {5, 5, 0}, {-5, 5, 0}}, {{0, 1, 2}, {0, 2, 3}});
  EXPECT_NEAR(ray_t(square, {{0, 0, 10}, {0.30458447, 0.30458447, -0.9024725}}), 11.08067004811781, 1e-13);
}

TEST(Ray, TouchingIsAHitOnlyWhenItGoesIn) {
  const std::vector<Shape3> topped_at_one = {Shape3::sphere(1),
                                             Shape3::box({1, 1, 1}),
                                             Shape3::capsule({-1, 0, 0}, {1, 0, 0}, 1),
                                             Shape3::cylinder({0, -1, 0}, {0, 1, 0}, 1),
                                             Shape3::cylinder({-1, 0, 0}, {1, 0, 0}, 1),
                                             Shape3::cone({0, -1, 0}, {0, 1, 0}, 1),
                                             Shape3::hull({{0, -1, 0}, {1, 1, 1}, {1, 1, -1}, {-1, 1, 0}}),
                                             Shape3::hull({{1, 0, 1}, {1, 0, -1}, {-1, 0, 0}}, 1)};
  Random random(1);
  for (int i = 0; i < 400; ++i) {
    SCOPED_TRACE(i);
    const Shape3& shape = topped_at_one[i % topped_at_one.size()];
    const Pose3 pose = i < 8 ? Pose3{} : Pose3{random.point<3>(-1e3, 1e3), random.rotation<3>()};
    const auto t = [&](const Vec3& from, const Vec3& along, bool solid = true) {
      return ray_t(shape, {pose * from, pose.rotation * along, infinity, solid}, pose);
    };
    EXPECT_EQ(t({0, 1, 0}, {0, -1, 0}), 0);
    EXPECT_EQ(t({0, 1, 0}, {0, 1, 0}), miss);
    EXPECT_EQ(t({0, 1, 0}, {1, 0, 0}), miss);
    EXPECT_EQ(t({-5, 1, 0}, {1, 0, 0}), miss);
    EXPECT_EQ(t({0, 1, 0}, {0, 0, 0}), miss);
    EXPECT_EQ(t({0, 0, 0}, {0, 0, 0}), 0);
    EXPECT_NEAR(t({0, 5, 0}, {0, -2, 0}), 2, 1e-11);
    EXPECT_NEAR(t({0, 0, 0}, {0, 1, 0}, false), 1, 1e-11);
    EXPECT_NEAR(t({0, 1, 0}, {0, -1, 0}, false), 2, 1e-11);
  }
}

TEST(Ray, ShapesWithoutAnInsideAreHitOnArrival) {
  EXPECT_EQ(ray_t(Shape3(), {{-2, 0, 0}, {1, 0, 0}}), 2);
  EXPECT_EQ(ray_t(Shape3(), {{-2, 1e-9, 0}, {1, 0, 0}}), miss);
  const Shape2 segment = Shape2::capsule({0, 1}, {0, 3}, 0);
  EXPECT_EQ(ray_t(segment, {{-2, 2}, {1, 0}}), 2);
  EXPECT_EQ(ray_t(segment, {{-2, 3}, {1, 0}}), 2);
  EXPECT_EQ(ray_t(segment, {{0, 0}, {0, 1}}), 1);
  EXPECT_EQ(ray_t(segment, {{0, 2}, {1, 0}}), miss);
  EXPECT_EQ(cast_ray(segment, {}, {{-2, 0}, {1, 1}}).value().normal, Vec2(-1, 0));
  for (const Shape3& flat :
       {Shape3::hull({{1, 0, 1}, {1, 0, -1}, {-1, 0, 0}}), Shape3::box({1, 0, 1}), Shape3::box({1, 1e-20, 1})}) {
    EXPECT_EQ(ray_t(flat, {{0, 3, 0}, {0, -1, 0}}), 3);
    EXPECT_EQ(cast_ray(flat, {}, {{-1, -1, 0}, {1, 1, 0}}).value().normal, Vec3(0, -1, 0));
    EXPECT_EQ(ray_t(flat, {{0, 0, 0}, {1, 0, 0}}), miss);
  }
}

TEST(Ray, MaxTIsIncluded) {
  EXPECT_EQ(ray_t(Shape3::box({1, 1, 1}), {{-3, 0, 0}, {2, 0, 0}, 1}), 1);
  EXPECT_EQ(ray_t(Shape3::box({1, 1, 1}), {{-3, 0, 0}, {2, 0, 0}, 0.999}), miss);
  EXPECT_EQ(ray_t(Shape2::halfspace({0, 1}), {{0, -1}, {0, -1}, infinity, false}), miss);
}

TEST(Ray, KeepsItsPrecisionFromFarAway) {
  for (const Shape3& shape : {Shape3::sphere(1), Shape3::capsule({0, -1, 0}, {0, 1, 0}, 1),
                              Shape3::cylinder({0, -1, 0}, {0, 1, 0}, 1), Shape3::cone({0, -1, 0}, {0, 1, 0}, 2)}) {
    EXPECT_NEAR(ray_t(shape, {{-1e10, 0, 0.6}, {1, 0, 0}}), 1e10 - 0.8, 4e-6);
  }
}

TEST(Ray, BadRaysAreRefused) {
  const double nan = std::nan("");
  EXPECT_TRUE(refuses([&] { cast_ray(Shape3(), {}, {{nan, 0, 0}, {1, 0, 0}}); }, {"origin"}));
  EXPECT_TRUE(refuses([&] { cast_ray(Shape2(), {}, {{}, {infinity, 0}}); }, {"direction"}));
  EXPECT_TRUE(refuses([&] { cast_ray(Shape2(), {}, {{}, {1, 0}, -1}); }, {"max_t"}));
  const std::vector<Ray3> rays = {{}, {{}, {1, 0, 0}, nan}};
  std::vector<std::optional<RayHit<3>>> hits(2);
  EXPECT_TRUE(refuses([&] { cast_rays(Shape3(), {}, rays, hits); }, {"rays[1]", "max_t"}));
  EXPECT_TRUE(refuses([&] { cast_rays(Shape3(), {}, rays, {}); }, {"2 rays", "0 hits"}));
}

/// The least value on [0, end] of a convex function.
template <class Function>
double convex_minimum(const Function& f, double end) {
  double lo = 0, hi = end;
  for (int step = 0; step < 45; ++step) {
    const double a = lo + 0.45 * (hi - lo), b = lo + 0.55 * (hi - lo);
    (f(a) <= f(b) ? hi : lo) = f(a) <= f(b) ? b : a;
  }
  return std::min({f(0), f(lo), f(end)});
}

template <int D>
testing::Message describe(const Shape<D>& shape, const Pose<D>& pose, const Ray<D>& ray) {
  testing::Message text;
  text << "type " << static_cast<int>(shape.type()) << ", radius " << shape.radius() << ", solid " << ray.solid;
  std::vector<Vec<D>> vectors = {to_local(pose, ray.origin), inverse(pose.rotation) * ray.direction, shape.from(),
                                 shape.to(), shape.half_extents()};
  vectors.insert(vectors.end(), shape.points().begin(), shape.points().end());
  for (const Vec<D>& v : vectors) text << " (" << v.x << " " << v.y << " " << (D == 3 ? v[2] : 0) << ")";
  return text;
}

/// The signed distance to a point, which shares no code with rays, says what a ray must find.
template <int D>
bool check_against_distance(std::uint32_t seed) {
  SCOPED_TRACE(testing::Message() << D << "D, seed " << seed);
  Draw<D> draw{Random(seed), seed % 2 == 0, std::array{1.0, 1e-6, 1e6}[seed % 3]};
  const Shape<D> shape = draw.convex(true);
  Pose<D> pose = draw.pose();
  Ray<D> ray = draw.ray(3);
  if (seed % 5 == 0) {
    const Pose<D> carried{draw.random.template point<D>(-1e6, 1e6) * draw.scale, draw.random.template rotation<D>()};
    pose = carried * pose;
    ray = {carried * ray.origin, carried.rotation * ray.direction, ray.max_t, ray.solid};
  }
  SCOPED_TRACE(describe(shape, pose, ray));
  const bool curved = shape.type() == ShapeType::cylinder || shape.type() == ShapeType::cone;
  const double error = (curved ? 1e-6 : 1e-9) * draw.scale + 1e-15 * length(ray.origin);
  const auto height = [&](const Vec<D>& point) { return distance(shape, pose, point).distance; };
  const auto height_at = [&](double t) { return height(ray.origin + ray.direction * t); };
  const auto hit = cast_ray(shape, pose, ray);
  const bool starts_inside = height_at(0) < -error;
  if (!hit) {
    const double end = std::min(ray.max_t, 30.0);
    if (ray.solid || height_at(0) > error) {
      EXPECT_GE(convex_minimum(height_at, end), -error);
    } else if (starts_inside) {
      EXPECT_LE(height_at(end), error);
    }
    return false;
  }
  EXPECT_TRUE(hit->t >= 0 && hit->t <= ray.max_t);
  EXPECT_NEAR(length(hit->normal), 1, 1e-14);
  EXPECT_LE(dot(hit->normal, ray.direction), 0);
  if (starts_inside && ray.solid) {
    EXPECT_EQ(hit->t, 0);
    return true;
  }
  EXPECT_NEAR(height(hit->point), 0, error * (1 + hit->t));
  const bool leaves = !ray.solid && height_at(0) <= error;
  if (!leaves) {
    EXPECT_GE(convex_minimum(height_at, hit->t), -error * (1 + hit->t));
  }
  const Vec<D> outward = leaves ? -hit->normal : hit->normal;
  EXPECT_NEAR(height(hit->point + outward * draw.scale), draw.scale, 10 * error * (1 + hit->t));
  return true;
}

TEST(Ray, AgreesWithThePointDistance) {
  int hits = 0;
  for (std::uint32_t seed = 0; seed < 6000; ++seed) {
    hits += static_cast<int>(check_against_distance<2>(seed)) + static_cast<int>(check_against_distance<3>(seed));
  }
  EXPECT_GT(hits, 1500);
}

}  // namespace
}  // namespace tamis::test
