#include "scenes/floor.hpp"
#include "scenes/pair_subject.hpp"
#include "tamis/world/contact.hpp"
#include "world/peers.hpp"

namespace tamis::bench {
namespace {

constexpr std::uint32_t collider_count = 100'000, usual_contacts = 52'000;

ShapeScene mixed_shapes() {
  return {uniform_scene(collider_count),
          {Shape3::sphere(0.5), Shape3::capsule({0, -0.5, 0}, {0, 0.5, 0}, 0.25), Shape3::box(Vec3::all(0.5))}};
}

}  // namespace

void add_workloads() {
  constexpr Plan peer_plan{.warm_up = 4, .steps = 8};
  add("world", "tamis", tamis_plan, [] { return tamis_contacts(mixed_shapes()); });
  add("world", "jolt", peer_plan, [] { return jolt_contacts(mixed_shapes()); });
  add("world", "bullet", peer_plan, [] { return bullet_contacts(mixed_shapes()); });
  add("world", "floor", tamis_plan,
      [] { return bandwidth_floor(collider_count * sizeof(Pose3), usual_contacts * sizeof(Contact<3>)); });
  add("world-mt", "tamis", tamis_plan, [] { return tamis_contacts(mixed_shapes(), 2); });
}

}  // namespace tamis::bench
