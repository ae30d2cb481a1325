// The world's queries, against loops over every collider.

#include <algorithm>

#include "queries/draw.hpp"
#include "support/machines.hpp"
#include "support/random_filters.hpp"
#include "support/refusal.hpp"
#include "tamis/world/world.hpp"

namespace tamis::test {
namespace {

/// Each engine's rule for a ray, from its own source or manual.
bool plain_query_meets(const Scheme& scheme, const Filter& query, const Filter& target) {
  switch (scheme.dialect()) {
    case Dialect::godot3:
    case Dialect::godot4:
      return (query.mask() & target.layers()) != 0;
    case Dialect::mujoco:
      return true;
    case Dialect::chipmunk:
      if (query.group() != 0 && query.group() == target.group()) return false;
      break;
    default:
      break;
  }
  return plain_layers_response(scheme, query, target) != Response::ignore;
}

/// A random world that has seen edits, and one random query filter after another.
template <int D>
class QueryTrial {
 public:
  QueryTrial(std::uint32_t seed, Dialect dialect, const Executor& executor)
      : draw_{Random(seed)},
        world_(random_scheme(draw_.random, dialect), {.margin = seed % 2 * 0.5, .executor = executor}) {
    Random& random = draw_.random;
    TraitsSource source(random, dialect);
    for (Body& body : bodies_) body = world_.add_body(draw_.pose());
    for (std::uint32_t i = 0; i < 60; ++i) {
      const Traits traits = traits_.emplace_back(source.draw());
      colliders_.push_back(world_.add({i % 10 == 0 ? draw_.any_shape() : draw_.convex(), draw_.point(5),
                                       draw_.rotation(), traits.filter, traits.is_static, traits.sensor, traits.enabled,
                                       traits.body ? bodies_[*traits.body] : Body{}, traits.env, 1000 + i}));
    }
    world_.update_queries();
    world_.remove(colliders_.back());
    colliders_.pop_back();
    world_.set_pose(colliders_[3], draw_.pose(5));
    if (seed % 3 == 0) world_.include(colliders_[0], colliders_[1]);
    world_.exclude(colliders_[0], colliders_[2]);
    has_include_ = seed % 3 == 0;
    world_.update_queries();
  }

  /// Returns how many hits it saw.
  std::size_t run() {
    std::size_t hits = 0;
    for (int round = 0; round < 3; ++round) {
      draw_filter();
      hits += check_rays();
      for (int i = 0; i < 3; ++i) check_shape_queries();
    }
    return hits;
  }

 private:
  using Hit = Found<RayHit<D>>;

  void draw_filter() {
    Random& random = draw_.random;
    filter_ = {.sensors = random.chance(0.5)};
    if (random.chance(0.5)) filter_.filter = random_filter(random, world_.scheme().dialect());
    if (random.chance(0.3)) filter_.as = colliders_[0];
    if (random.chance(0.3)) filter_.env = random.below(12);
    if (random.chance(0.3)) filter_.ignore_bodies = std::span(bodies_).first(2);
    if (random.chance(0.3)) filter_.ignore_colliders = std::span(colliders_).subspan(10, 10);
    admitted_.clear();
    for (std::uint32_t i = 0; i < colliders_.size(); ++i) {
      if (admits(i)) admitted_.push_back(colliders_[i]);
    }
  }

  bool admits(std::uint32_t i) const {
    const Traits& target = traits_[i];
    if (!target.enabled || (target.sensor && !filter_.sensors)) return false;
    if (filter_.env && target.env && filter_.env != target.env) return false;
    if (!filter_.ignore_bodies.empty() && target.body && *target.body < 2) return false;
    if (!filter_.ignore_colliders.empty() && i >= 10 && i < 20) return false;
    if (filter_.filter.dialect() && !plain_query_meets(world_.scheme(), filter_.filter, target.filter)) return false;
    return !filter_.as ||
           (i != 0 && plain_verdict(world_.scheme(), traits_[0], target, has_include_ && i == 1, i == 2).response !=
                          Response::ignore);
  }

  /// Each admitted collider's answer, in order of `measure` and then of index.
  template <class Answer, class Ask>
  std::vector<Found<Answer>> ask_each(double Answer::* measure, const Ask& ask) const {
    std::vector<Found<Answer>> found;
    for (const Collider collider : admitted_) {
      const std::optional<Answer> answer = ask(world_.shape(collider), world_.pose(collider));
      if (answer) found.push_back({*answer, collider, 1000 + collider.index});
    }
    std::ranges::stable_sort(found, {}, measure);
    return found;
  }

  template <class T>
  static std::optional<T> first_of(const std::vector<T>& list) {
    return list.empty() ? std::nullopt : std::optional(list.front());
  }
  template <class T>
  static bool same_found(const std::optional<T>& a, const std::optional<T>& b) {
    return same_hit(a, b) && (!a || (a->collider == b->collider && a->user_data == b->user_data));
  }

  std::size_t check_rays() {
    // Enough for a tree of their own, and for two jobs.
    std::vector<Ray<D>> rays(1100);
    for (Ray<D>& ray : rays) ray = draw_.ray(6);
    std::vector<std::optional<Hit>> closest(rays.size()), few(20);
    std::array<bool, 1100> any{};
    std::vector<Hit> all;
    std::vector<std::size_t> offsets;
    world_.cast_rays(rays, closest, filter_);
    world_.cast_rays(std::span(rays).first(few.size()), few, filter_);
    world_.cast_rays_any(rays, any, filter_);
    world_.cast_rays_all(rays, all, offsets, filter_);
    const auto same = [](const Hit& a, const Hit& b) { return same_found<Hit>(a, b); };
    for (std::size_t i = 0; i < rays.size(); i += 1 + i / 20) {
      const std::vector<Hit> expected = ask_each(
          &RayHit<D>::t, [&](const Shape<D>& shape, const Pose<D>& pose) { return cast_ray(shape, pose, rays[i]); });
      EXPECT_TRUE(same_found(world_.cast_ray(rays[i], filter_), first_of(expected)));
      EXPECT_TRUE(same_found(closest[i], first_of(expected)) && (i >= few.size() || same_found(few[i], closest[i])));
      EXPECT_TRUE(any[i] == !expected.empty() && world_.cast_ray_any(rays[i], filter_) == any[i]);
      EXPECT_TRUE(std::ranges::equal(world_.cast_ray_all(rays[i], filter_), expected, same));
      EXPECT_TRUE(std::ranges::equal(std::span(all).first(offsets[i + 1]).subspan(offsets[i]), expected, same));
    }
    return all.size();
  }

  void check_shape_queries() {
    const Shape<D> shape = draw_.random.chance(0.8) ? draw_.convex() : draw_.any_shape();
    const Pose<D> pose = draw_.pose(7);
    const Vec<D> direction = draw_.point(3);
    const auto swept = ask_each(&SweepHit<D>::t, [&](const Shape<D>& target, const Pose<D>& at) {
      return sweep(shape, pose, direction, 2, target, at);
    });
    EXPECT_TRUE(same_found(world_.sweep(shape, pose, direction, 2, filter_), first_of(swept)));

    const auto within = [&](const Shape<D>& probe, const Pose<D>& from, double margin) {
      return ask_each(&Separation<D>::distance, [&](const Shape<D>& target, const Pose<D>& at) {
        return contact(probe, from, target, at, margin);
      });
    };
    const auto same = [](const Found<Separation<D>>& a, const Found<Separation<D>>& b) {
      return a.collider == b.collider && a.distance == b.distance && a.point_a == b.point_a;
    };
    const auto nearest = world_.nearest(shape, pose, 5, filter_), expected = first_of(within(shape, pose, 5));
    EXPECT_TRUE(nearest ? expected && same(*nearest, *expected) : !expected);
    EXPECT_TRUE(
        std::ranges::is_permutation(world_.overlapping(shape, pose, 0.7, filter_), within(shape, pose, 0.7), same));
    EXPECT_TRUE(
        std::ranges::is_permutation(world_.containing(pose.position, filter_), within({}, {pose.position}, 0), same));

    const Aabb<D> box = Aabb<D>::around(pose.position, abs(direction));
    std::vector<Collider> found, boxed = admitted_;
    world_.in_box(box, found, filter_);
    std::erase_if(boxed,
                  [&](Collider other) { return !overlaps(box, world_.shape(other).bounds(world_.pose(other))); });
    EXPECT_EQ(found, boxed);
  }

  Draw<D> draw_;
  World<D> world_;
  std::array<Body, 4> bodies_;
  std::vector<Traits> traits_;
  std::vector<Collider> colliders_, admitted_;
  bool has_include_ = false;
  QueryFilter filter_;
};

void run_query_trials(std::uint32_t first_seed, std::uint32_t count, const Executor& executor) {
  std::size_t hits = 0;
  for (std::uint32_t seed = first_seed; seed < first_seed + count; ++seed) {
    SCOPED_TRACE(seed);
    const Dialect dialect = dialects()[seed % dialects().size()].dialect;
    hits += QueryTrial<2>(seed, dialect, executor).run() + QueryTrial<3>(seed, dialect, executor).run();
  }
  EXPECT_GT(hits, 500 * count);
}

TEST(SceneQueries, AgreeWithBruteForceInEveryDialectOnEverySimdTarget) {
  std::uint32_t seed = 0;
  for_each_simd_target([&] { run_query_trials(seed += 13, 13, {}); });
}

TEST(SceneQueries, AgreeWithBruteForceOnThreads) { run_query_trials(100, 4, plain_threads(3)); }

TEST(SceneQueries, ABatchOnALoneMeshOnThreadsChangesNoAnswer) {
  Draw<3> draw{Random(9)};
  const Shape3 ball = bumpy_ball(draw.random, 60);
  World3 world({}, {.executor = plain_threads(2)});
  world.add({.shape = ball});
  world.update();
  std::vector<Ray3> rays(3000);
  for (Ray3& ray : rays) ray = draw.ray(2);
  std::vector<std::optional<Found<RayHit<3>>>> in_world(rays.size());
  std::vector<std::optional<RayHit<3>>> on_shape(rays.size());
  std::array<bool, 3000> any{};
  world.cast_rays(rays, in_world);
  world.cast_rays_any(rays, any);
  cast_rays(ball, {}, rays, on_shape);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const std::optional<RayHit<3>> alone = cast_ray(ball, {}, rays[i]);
    ASSERT_TRUE(same_hit(on_shape[i], alone) && same_hit<RayHit<3>>(in_world[i], alone) && any[i] == alone.has_value());
  }
  rays[0].origin.x = infinity;
  EXPECT_TRUE(refuses([&] { world.cast_rays(rays, in_world); }, {"rays[0]", "origin"}));
}

TEST(SceneQueries, NoRaySlipsBetweenTheBricksOfAWall) {
  World3 world;
  std::vector<Ray3> rays;
  for (int y = 0; y < 10; ++y) {
    for (int z = 0; z < 10; ++z) {
      world.add({.shape = Shape3::box(Vec3::all(0.05)), .position = {3, 0.1 * y + 0.05, 0.1 * z + 0.05}});
      for (const double along_y : {0.0, 0.05}) {
        for (const double slope : {0.0, 0.001}) {
          if (y > 0 && z > 0) rays.push_back({{0, 0.1 * y + along_y, 0.1 * z}, {1, slope, 0}});
        }
      }
    }
  }
  world.update();
  std::vector<std::optional<Found<RayHit<3>>>> hits(rays.size());
  world.cast_rays(rays, hits);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    EXPECT_NEAR(hits[i].value().t, 2.95, 1e-12);
    EXPECT_EQ(hits[i]->normal, Vec3(-1, 0, 0));
    EXPECT_EQ(world.cast_ray(rays[i]).value().collider, hits[i]->collider);
    EXPECT_TRUE(world.cast_ray_any(rays[i]) && world.cast_ray_all(rays[i]).size() == 1);
  }
  EXPECT_FALSE(world.cast_ray({{0, 0, 0.5}, {1, 0, 0}})) << "along the wall's foot";
}

TEST(SceneQueries, TwoCollidersHaveManifoldsAndATimeOfImpact) {
  World3 world;
  const Collider sheet = world.add({.shape = Shape3::box({5, 1e-3, 5})});
  const Collider crate = world.add({.shape = Shape3::box({1, 1, 1}), .position = {0, 1.101, 0}});
  world.update();
  EXPECT_FALSE(world.manifold(sheet, crate));
  EXPECT_EQ(world.manifold(sheet, crate, 0.2).value().count, 4U);
  std::vector<Manifold<3>> patches;
  world.manifolds(sheet, crate, patches, 0.2);
  EXPECT_EQ(patches.size(), 1U);
  const Impact<3> impact = world.time_of_impact(crate, {{0, 1.101 - 1000, 0}}, sheet, {}).value();
  EXPECT_NEAR(impact.t, 1e-4, 1e-12);
  EXPECT_EQ(impact.normal, Vec3(0, -1, 0));
}

TEST(SceneQueries, BadQueriesAreRefused) {
  World2 world;
  const Collider gone = world.add(ColliderDef<2>{});
  world.remove(gone);
  world.update();
  EXPECT_FALSE(world.cast_ray({{}, {1, 0}}));
  EXPECT_TRUE(refuses([&] { world.cast_ray({{}, {1, 0}}, {.as = gone}); }, {"collider"}));
  EXPECT_TRUE(refuses([&] { world.cast_ray({{infinity, 0}, {1, 0}}); }, {"origin"}));
  EXPECT_TRUE(refuses([&] { world.sweep({}, {}, {1, 0}, -1); }, {"max_t"}));
  EXPECT_TRUE(
      refuses([&] { world.nearest({}, {}, 1, {.filter = Filter::from_bits(Dialect::ode, 1, 1)}); }, {"filter"}));
}

}  // namespace
}  // namespace tamis::test
