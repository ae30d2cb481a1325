#include "pairs/scenes.hpp"

#include <bit>

#include "tamis/core/math.hpp"

namespace tamis::bench::scenes {
namespace {

constexpr std::uint32_t box_count = 100'000;
constexpr Vec3 unit = Vec3::all(0.5);

double log_uniform(Random& random, double lo, double hi) {
  return lo * math::exp(random.uniform(0, math::log(hi / lo)));
}

template <class MakeTag>
BoxScene unit_boxes(const Aabb3& room, const MakeTag& make_tag) {
  BoxScene scene;
  for (std::uint32_t id = 0; id < box_count; ++id) scene.add(room, unit, make_tag(id));
  return scene;
}

BoxScene unit_boxes(const Aabb3& room) {
  return unit_boxes(room, [](std::uint32_t) { return Tag{}; });
}

/// Densely packed particles that ignore each other, and 2,000 figures that meet everything.
BoxScene crowd_of(const Tag& particle, const Tag& figure) {
  BoxScene scene = unit_boxes(cube(32), [&](std::uint32_t) { return particle; });
  for (int count = 0; count < 2000; ++count) scene.add(cube(32), {0.4, 1, 0.4}, figure);
  return scene;
}

}  // namespace

BoxScene uniform() { return uniform_scene(box_count); }
BoxScene crowd() { return crowd_of({.layers = 1, .mask = 2}, {.layers = 2}); }
BoxScene teams() { return unit_boxes(cube(32), team_tag); }

BoxScene statics() {
  Random random(3);
  BoxScene scene;
  for (int count = 0; count < 1000; ++count) scene.add(cube(160), unit);
  for (std::uint32_t count = 0; count < box_count; ++count) {
    Vec3 half_extents;
    for (int axis = 0; axis < 3; ++axis) half_extents[axis] = log_uniform(random, 0.25, 4);
    scene.add(cube(160), half_extents, {.is_static = true});
  }
  return scene;
}

BoxScene mixed() {
  Random random(4);
  BoxScene scene;
  for (std::uint32_t id = 0; id < box_count; ++id) {
    scene.add(cube(160), Vec3::all(id % 1000 == 0 ? 16 : log_uniform(random, 0.1, 2)));
  }
  return scene;
}

BoxScene masks() {
  Random random(5);
  return unit_boxes(cube(32), [&](std::uint32_t id) {
    Tag tag{.layers = team_tag(id).layers, .mask = 0};
    while (std::popcount(tag.mask) < 8) tag.mask |= std::uint64_t{1} << random.below(32);
    return tag;
  });
}

BoxScene slow() { return uniform_scene(box_count, 0.005, Motion::wandering); }
BoxScene fast() { return uniform_scene(box_count, 0.5, Motion::wandering); }

BoxScene envs() {
  BoxScene scene;
  for (std::uint32_t id = 0; id < 4096 * 25; ++id) scene.add(cube(5), unit, {.env = id / 25});
  const Vec3 floor_center{2.5, -0.5, 2.5};
  scene.add({floor_center, floor_center}, {4, 0.5, 4}, {.is_static = true});
  return scene;
}

BoxScene small() { return uniform_scene(1000); }

BoxScene churn() {
  BoxScene scene = teams();
  scene.churn = 0.01;
  return scene;
}

// The sizes below give about as many pairs as `uniform` has.

BoxScene line() { return unit_boxes({{}, {135'000, 0, 0}}); }
BoxScene plane() { return unit_boxes({{}, {520, 0, 520}}); }

BoxScene clusters() {
  BoxScene scene;
  for (std::uint32_t id = 0; id < box_count; ++id) {
    const Vec3 corner = Random(6, id % 100).point<3>(-1e7, 1e7);
    scene.add({corner, corner + Vec3::all(17)}, unit);
  }
  return scene;
}

BoxScene outlier() {
  BoxScene scene = uniform();
  scene.add({Vec3::all(1e9), Vec3::all(1e9 + 81)}, unit);
  return scene;
}

BoxScene needles() {
  BoxScene scene;
  for (std::uint32_t id = 0; id < box_count; ++id) {
    Vec3 half_extents = Vec3::all(0.01);
    half_extents[static_cast<int>(id % 3)] = 10;
    scene.add(cube(81), half_extents);
  }
  return scene;
}

BoxScene teleport() { return uniform_scene(box_count, 0, Motion::teleporting); }

BoxScene filters() {
  Random random(7);
  return unit_boxes(
      cube(51), [&](std::uint32_t id) { return Tag{.layers = std::uint64_t{1} << id % 64, .mask = random.bits()}; });
}

BoxScene one_group() { return crowd_of({.group = -1}, {}); }
BoxScene one_body() { return crowd_of({.body = 0}, {}); }

}  // namespace tamis::bench::scenes
