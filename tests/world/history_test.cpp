// A world that has lived through many edits must have the bits of a new one, and its copies and snapshots must go on as
// it does. Most steps edit few colliders, so that most pairs and contacts are the ones kept from before.

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <set>

#include "support/machines.hpp"
#include "tamis/core/random.hpp"
#include "tamis/filter/engines.hpp"
#include "world/results.hpp"

namespace tamis {
namespace {

template <int D>
using Edit = std::function<void(World<D>&)>;

/// One included pair keeps a step from writing its contacts in runs, so some stories have none.
enum class Includes : std::uint8_t { some, none };

/// Makes a crowded world, and edits that can be played on it and on its twins.
template <int D>
class Story {
 public:
  Story(std::uint64_t seed, int size, Includes includes = Includes::some)
      : random_(seed), includes_(includes == Includes::some), side_(D == 2 ? 0.9 * std::sqrt(size) : std::cbrt(size)) {
    std::vector<Vec<D>> corners(7);
    for (Vec<D>& corner : corners) corner = random_.point<D>(-0.6, 0.6);
    const Shape<D> box = Shape<D>::box(Vec<D>::all(0.4)), ball({.radius = 0.45});
    shapes_ = {box,
               box,
               box,
               ball,
               ball,
               Shape<D>::capsule(corners[0], corners[1], 0.25),
               Shape<D>({.type = ShapeType::hull, .points = corners})};
    rare_shape_ = Shape<D>::compound({{box, {corners[2]}}, {ball, {corners[3]}}});
  }

  ColliderDef<D> draw_def(const World<D>& world) {
    const std::vector<Body> bodies = world.bodies();
    return {.shape = random_.chance(0.02) ? rare_shape_ : pick(shapes_),
            .position = random_.point<D>(0, side_),
            .rotation = random_.chance(0.3) ? Rotation<D>() : random_.rotation<D>(),
            .filter = draw_filter(),
            .is_static = random_.chance(0.2),
            .sensor = random_.chance(0.05),
            .body = !bodies.empty() && random_.chance(0.03) ? pick(bodies) : Body(),
            .user_data = random_.bits(),
            .one_sided = random_.chance(0.01) ? std::optional(random_.direction<D>()) : std::nullopt};
  }

  Edit<D> draw_edit(const World<D>& world) {
    const std::vector<Collider> all = world.colliders();
    // The same few are picked again and again, as players are.
    const Collider one = random_.chance(0.6) ? all[random_.below(8)] : pick(all), other = pick(all);
    const bool flag = random_.chance(0.6);
    const std::vector<Touch> touches(world.contacts().begin(), world.contacts().end());
    Touch touch = pick(touches);
    if (!world.contains(touch.a) || !world.contains(touch.b)) touch = {one, other};
    switch (random_.below(16)) {
      case 0:
        return [def = draw_def(world)](World<D>& w) { w.add(def); };
      case 1:
        return [other](World<D>& w) { w.remove(other); };
      case 2:
        return [one, def = draw_def(world)](World<D>& w) { w.set(one, def); };
      case 3:
        return [one, filter = draw_filter()](World<D>& w) { w.set_filter(one, filter); };
      case 4:
        return [one, flag](World<D>& w) { w.set_enabled(one, flag); };
      case 5:
        return [touch, flag](World<D>& w) { w.exclude(touch.a, touch.b, flag); };
      case 6:
        return [touch, listed = flag && includes_](World<D>& w) { w.include(touch.a, touch.b, listed); };
      case 7:
        return [body = pick(world.bodies()), pose = nudged({}, 0.2)](World<D>& w) { w.set_pose(body, pose); };
      case 8:
        return [a = pick(world.bodies()), b = pick(world.bodies()), flag](World<D>& w) { w.exclude(a, b, flag); };
      case 9:
        return [one, to = random_.point<D>(0, side_)](World<D>& w) { w.set_position(one, to); };
      default:
        return [one, pose = nudged(world.local_pose(one), flag ? 0.002 : 0.1)](World<D>& w) { w.set_pose(one, pose); };
    }
  }

  /// Hands over every pose, of which a share are new.
  Edit<D> draw_shake(const World<D>& world, double share, double size) {
    std::vector<Pose<D>> poses;
    for (const Collider collider : world.colliders()) {
      poses.push_back(random_.chance(share) ? nudged(world.local_pose(collider), size) : world.local_pose(collider));
    }
    return [poses](World<D>& w) { w.set_poses(w.colliders(), poses); };
  }

  /// Plays one step's edits.
  void tell(int step, const World<D>& world, const std::function<void(const Edit<D>&)>& play) {
    for (std::uint32_t edits = step % 7 == 3 ? 0 : random_.below(6); edits > 0; --edits) play(draw_edit(world));
    if (step % 17 == 9) play(draw_shake(world, 0.1, 0.1));
    if (step % 23 >= 20) play(draw_shake(world, 1, step % 2 == 0 ? 0.002 : 0.05));
  }

  World<D> make_world(const WorldOptions& options, int size) {
    World<D> world(Dialect::godot4, options);
    for (int i = 0; i < 3; ++i) world.add_body();
    for (int i = 0; i < size; ++i) world.add(draw_def(world));
    world.update();
    return world;
  }

 private:
  template <class T>
  T pick(const std::vector<T>& items) {
    return items[random_.below(static_cast<std::uint32_t>(items.size()))];
  }
  Filter draw_filter() {
    return random_.chance(0.8) ? Godot4Filter{1, 1} : Godot4Filter{random_.below(4), random_.below(4)};
  }
  Pose<D> nudged(const Pose<D>& pose, double size) {
    const double angle = random_.uniform(-size, size);
    Rotation<D> turn;
    if constexpr (D == 2) turn = Rotation2::radians(angle);
    if constexpr (D == 3) turn = Rotation3::radians(random_.direction<3>(), angle);
    return {pose.position + random_.point<D>(-size, size), turn * pose.rotation};
  }

  Random random_;
  bool includes_;
  double side_;
  std::vector<Shape<D>> shapes_;
  Shape<D> rare_shape_;
};

/// A world with the same colliders and handles, and no past.
template <int D>
World<D> built_anew(const World<D>& world) {
  WorldSnapshot<D> all = world.snapshot();
  return World<D>::restore({.scheme = all.scheme,
                            .margin = all.margin,
                            .max_pairs = all.max_pairs,
                            .colliders = std::move(all.colliders),
                            .bodies = std::move(all.bodies),
                            .includes = all.includes,
                            .excludes = all.excludes,
                            .manifolds = all.manifolds});
}

template <int D>
void expect_events(const World<D>& before, const World<D>& now) {
  const auto only_in = [](const World<D>& these, const World<D>& others) {
    std::set<std::pair<Collider, Collider>> known;
    for (const Touch& touch : others.contacts()) known.emplace(touch.a, touch.b);
    std::vector<Touch> rest;
    for (const Touch& touch : these.contacts()) {
      if (!known.contains({touch.a, touch.b})) rest.push_back(touch);
    }
    return rest;
  };
  EXPECT_TRUE(test::same(now.began(), only_in(now, before)));
  EXPECT_TRUE(test::same(now.ended(), only_in(before, now)));
}

/// Returns how many points had a place before.
template <int D>
std::size_t expect_previous(const World<D>& before, const World<D>& now) {
  using Name = std::tuple<Collider, Collider, std::uint32_t, std::uint32_t>;
  const auto names_of = [](const ContactManifolds<D>& all) {
    std::vector<Name> names;
    for (const ContactManifold<D>& m : all.manifolds) {
      for (const ManifoldPoint<D>& point : all.points_of(m))
        names.emplace_back(m.a, m.b, point.feature_a, point.feature_b);
    }
    return names;
  };
  const std::vector<Name> old_names = names_of(before.manifolds()), names = names_of(now.manifolds());
  const std::set<Name> known(old_names.begin(), old_names.end());
  const auto is_convex = [&](Collider collider) {
    return now.shape(collider).type() != ShapeType::compound && before.shape(collider).type() != ShapeType::compound;
  };
  std::set<std::uint32_t> used;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::uint32_t place = now.manifolds().previous[i];
    if (place == new_point) {
      EXPECT_FALSE(known.contains(names[i]) && is_convex(std::get<0>(names[i])) && is_convex(std::get<1>(names[i])))
          << i;
    } else {
      EXPECT_TRUE(place < old_names.size() && old_names[place] == names[i] && used.insert(place).second) << i;
    }
  }
  return used.size();
}

template <int D>
void compare_with_new_worlds(std::uint64_t seed, const WorldOptions& options, int size, int steps,
                             Includes includes = Includes::some) {
  Story<D> story(seed, size, includes);
  World<D> world = story.make_world(options, size);
  const typename World<D>::Predicate odd = [](const Contact<D>& contact) { return contact.user_data_a % 2 == 1; };
  std::size_t linked = 0;
  for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
    SCOPED_TRACE(testing::Message() << D << "D, seed " << seed << ", step " << step);
    const World<D> before = world;
    story.tell(step, world, [&](const Edit<D>& edit) { edit(world); });
    const auto predicate = step % 19 / 2 == 6 ? odd : nullptr;
    world.set_predicate(predicate);
    world.update();
    World<D> fresh = built_anew(world);
    fresh.set_predicate(predicate);
    fresh.update();
    EXPECT_TRUE(test::same_geometry(world, fresh));
    expect_events(before, world);
    if (options.manifolds) linked += expect_previous(before, world);
  }
  EXPECT_GT(world.contacts().size(), size / 4);
  EXPECT_EQ(linked > static_cast<std::size_t>(size * steps / 4), options.manifolds);
}

TEST(WorldHistory, ALongLivedWorldHasTheBitsOfANewOne) {
  for (const bool manifolds : {false, true}) {
    compare_with_new_worlds<2>(1, {.margin = 0.02, .manifolds = manifolds}, 500, 70);
    compare_with_new_worlds<3>(2, {.margin = 0.02, .manifolds = manifolds}, 300, 50);
  }
  compare_with_new_worlds<2>(3, {.margin = -0.01, .manifolds = true}, 300, 30);
  compare_with_new_worlds<2>(1000, {.margin = 0.02, .manifolds = true}, 500, 70, Includes::none);
  compare_with_new_worlds<3>(1000, {.margin = 0.02, .manifolds = true}, 300, 50, Includes::none);
}

template <int D>
void compare_with_twins(std::uint64_t seed, const WorldOptions& options, const Executor& twins_threads, int size,
                        int steps, Includes includes = Includes::some) {
  Story<D> story(seed, size, includes);
  World<D> world = story.make_world(options, size);
  World<D> copied = world, restored = World<D>::restore(world.snapshot(), twins_threads);
  Random random(seed);
  std::size_t recycled = 0;
  for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
    SCOPED_TRACE(testing::Message() << D << "D, seed " << seed << ", step " << step);
    const World<D> kept = world, kept_apart = World<D>::restore(world.snapshot());
    story.tell(step, world, [&](const Edit<D>& edit) {
      for (World<D>* each : {&world, &copied, &restored}) edit(*each);
      if (random.chance(0.05)) copied = world;
      if (random.chance(0.05)) restored = World<D>::restore(world.snapshot(), twins_threads);
      if (random.chance(0.1)) copied.any_contact();
    });
    for (World<D>* each : {&world, &copied, &restored}) each->update();
    EXPECT_TRUE(test::same_results(world, copied));
    EXPECT_TRUE(test::same_results(world, restored));
    EXPECT_EQ(world.colliders(), restored.colliders());
    EXPECT_TRUE(test::same_results(kept, kept_apart));
    recycled += world.stats().manifolds_recycled;
  }
  EXPECT_EQ(recycled > 100, options.recycle_distance > 0);
}

// A world that was read after the last step patches its arrays, and one that was not makes them anew.
TEST(WorldHistory, ResultsDoNotDependOnWhichStepsWereRead) {
  for (const WorldOptions& options :
       {WorldOptions{.margin = 0.02}, WorldOptions{.margin = 0.02, .manifolds = true, .recycle_distance = 0.01}}) {
    Story<2> story(7, 600);
    World2 always = story.make_world(options, 600), seldom = always;
    Random random(7);
    for (int step = 0; step < 150 && !HasFailure(); ++step) {
      story.tell(step % 20, always, [&](const Edit<2>& edit) {
        edit(always);
        edit(seldom);
      });
      always.update();
      seldom.update();
      if (random.chance(0.6)) continue;
      EXPECT_TRUE(test::same_results(always, seldom)) << step;
    }
  }
}

TEST(WorldHistory, CopiesAndSnapshotsTakenBetweenEditsGoOnIdentically) {
  for (const double recycle_distance : {0.0, 0.03}) {
    const WorldOptions options{.margin = 0.02, .manifolds = true, .recycle_distance = recycle_distance};
    compare_with_twins<2>(4, options, {}, 400, 70);
    compare_with_twins<3>(5, options, {}, 250, 50);
  }
}

TEST(WorldHistory, RecyclingDoesNotDependOnThreads) {
  for (const Includes includes : {Includes::some, Includes::none}) {
    compare_with_twins<2>(6, {.margin = 0.02, .manifolds = true, .recycle_distance = 0.03}, test::plain_threads(3),
                          2500, 24, includes);
  }
}

template <int D>
void expect_recycling_within_its_bound(std::uint64_t seed) {
  constexpr double recycle_distance = 0.01;
  Story<D> story(seed, 200);
  World<D> world = story.make_world({.margin = 0.05, .manifolds = true, .recycle_distance = recycle_distance}, 200);
  World<D> before = world;
  double worst = 0;
  for (int step = 0; step < 25; ++step) {
    story.draw_shake(world, 1, 0.002)(world);
    world.update();
    expect_previous(std::exchange(before, world), world);
    const ContactManifolds<D> all = world.manifolds();
    for (const ContactManifold<D>& manifold : all.manifolds) {
      for (const ManifoldPoint<D>& point : all.points_of(manifold)) {
        EXPECT_LT(length(point.point_b - point.point_a - manifold.normal * point.distance), 1e-12);
        EXPECT_GE(point.distance, all.points[manifold.first_point].distance);
      }
    }
    World<D> exact = built_anew(world);
    exact.update();
    std::map<std::pair<Collider, Collider>, double> distances;
    for (const Contact<D>& contact : world.contacts()) distances[{contact.a, contact.b}] = contact.distance;
    for (const Contact<D>& contact : exact.contacts()) {
      ASSERT_TRUE(distances.contains({contact.a, contact.b}));
      worst = std::max(worst, std::abs(distances[{contact.a, contact.b}] - contact.distance));
    }
  }
  EXPECT_GT(worst, 1e-9);
  EXPECT_LE(worst, 2 * recycle_distance);
}

TEST(WorldHistory, RecyclingMissesNoContactAndKeepsItsBound) {
  expect_recycling_within_its_bound<2>(7);
  expect_recycling_within_its_bound<3>(8);
}

template <int D>
void expect_manifolds_of_each_pair(World<D> world) {
  world.update();
  const ContactManifolds<D> all = world.manifolds();
  auto next = all.manifolds.begin();
  std::vector<Manifold<D>> expected;
  for (const Contact<D>& contact : world.contacts()) {
    const Separation<D> alone = world.distance(contact.a, contact.b);
    EXPECT_EQ(std::pair(contact.distance, contact.normal), std::pair(alone.distance, alone.normal));
    world.manifolds(contact.a, contact.b, expected, world.options().margin);
    for (const Manifold<D>& manifold : expected) {
      ASSERT_NE(next, all.manifolds.end());
      EXPECT_EQ(test::fields(Touch(*next)), test::fields(Touch(contact)));
      EXPECT_EQ(next->normal, manifold.normal);
      EXPECT_TRUE(test::same(all.points_of(*next++), manifold));
    }
  }
  EXPECT_EQ(next, all.manifolds.end());
  EXPECT_GT(all.manifolds.size(), 200);
}

template <int D>
World<D> crowd_without_rules(std::uint64_t seed) {
  World<D> world = Story<D>(seed, 300).make_world({.margin = 0.02, .manifolds = true}, 300);
  for (const Collider collider : world.colliders()) {
    ColliderDef<D> def = world.get(collider);
    def.is_static = false;  // so that each pair's answer is its own
    def.one_sided.reset();
    world.set(collider, def);
  }
  return world;
}

TEST(WorldManifolds, AreThoseOfEachPairAlone) {
  expect_manifolds_of_each_pair(crowd_without_rules<2>(9));
  expect_manifolds_of_each_pair(crowd_without_rules<3>(10));
}

// A world lists the facets under many props at once. Large props have too many for that, and cylinders take another
// path.
TEST(WorldManifolds, OnMeshesAndHeightfieldsAreThoseOfEachPairAlone) {
  Random random(11);
  Heights heights(41, std::vector<double>(41));
  for (std::vector<double>& row : heights) std::ranges::generate(row, [&] { return random.uniform(-0.01, 0.01); });
  const Shape3 field = Shape3::heightfield(heights, {0.5, 0.5});
  const std::array grounds{field, Shape3(triangulate(field))};
  const std::array props{Shape3::sphere(0.4), Shape3::box({0.3, 0.2, 0.4}), Shape3::capsule({}, {0.5, 0, 0}, 0.2),
                         Shape3::box({2.5, 0.2, 2.5}),
                         Shape3({.type = ShapeType::cylinder, .radius = 0.3, .from = {}, .to = {0, 0.5, 0}})};
  for (const double margin : {0.02, 0.1}) {
    World3 world(Dialect::godot4, {.margin = margin, .manifolds = true});
    const auto add_grounds = [&](double z) {
      for (std::size_t i = 0; i < 2; ++i)
        world.add(
            {.shape = grounds[i], .position = {30.0 * static_cast<double>(i), 0, z}, .filter = Godot4Filter{1, 2}});
    };
    add_grounds(0);
    for (std::size_t i = 0; i < 300; ++i) {
      const Shape3& prop = props[i % 50 == 0 ? 3 + i / 50 % 2 : i % 3];
      const Rotation3 rotation = i % 50 == 0 ? Rotation3() : random.rotation<3>();
      const Vec3 at{30.0 * random.below(2) + random.uniform(0, 20), -prop.bounds({{}, rotation}).lo.y,
                    30.0 * random.below(2) + random.uniform(0, 20)};
      world.add({.shape = prop, .position = at, .rotation = rotation, .filter = Godot4Filter{2, 1}});
    }
    add_grounds(30);  // the pairs with these take turns between the two
    expect_manifolds_of_each_pair(world);
  }
}

}  // namespace
}  // namespace tamis
