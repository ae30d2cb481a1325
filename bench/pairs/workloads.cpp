#include <algorithm>
#include <initializer_list>

#include "pairs/peers.hpp"
#include "pairs/scenes.hpp"
#include "scenes/floor.hpp"

namespace tamis::bench {
namespace {

using MakeScene = BoxScene (*)();

struct Peer {
  const char* name;
  std::unique_ptr<Subject> (*make)(BoxScene, const Tuning&);
  Tuning tuning;
  Plan plan;
};

/// Whole periods, so that each rebuild is paid for.
Plan plan_for(int period) { return {.warm_up = 2, .steps = std::max(period, 8)}; }

Peer embree(Split split = Split::none, int period = 1) {
  return {"embree", embree_pairs, {split, period}, plan_for(period)};
}
Peer fcl(Split split, int period) { return {"fcl", fcl_pairs, {split, period}, plan_for(period)}; }
Peer jolt(Split split, int period) { return {"jolt", jolt_pairs, {split, period}, plan_for(period)}; }
Peer bullet(float margin, float prediction, const Plan& plan) {
  return {"bullet", bullet_pairs, {.margin = margin, .prediction = prediction}, plan};
}

/// Times every implementation over `common_plan`, where there is one.
void add_workload(const std::string& name, MakeScene scene, std::initializer_list<Peer> peers = {},
                  const std::optional<Plan>& common_plan = {}) {
  add(name, "tamis", common_plan.value_or(tamis_plan), [scene] { return tamis_pairs(scene()); });
  for (const Peer& peer : peers) {
    add(name, peer.name, common_plan.value_or(peer.plan), [scene, peer] { return peer.make(scene(), peer.tuning); });
  }
}

void add_floor(const std::string& name, MakeScene make_scene, std::size_t pairs) {
  add(name, "floor", tamis_plan,
      [=] { return bandwidth_floor(make_scene().moving_boxes().size_bytes(), pairs * sizeof(Pair)); });
}

}  // namespace

void add_workloads() {
  using enum Split;
  // Bullet's enlarged boxes all start fresh, and it takes this long for their renewals to spread out.
  constexpr Plan long_plan{.warm_up = 256, .steps = 512};

  add_workload("uniform", scenes::uniform, {embree(), fcl(none, 16), jolt(none, 8), bullet(0.1F, 1, {8, 8})});
  add_workload("crowd", scenes::crowd, {embree(by_layer), fcl(by_layer, 8), jolt(by_layer, 1)});
  add_workload("teams", scenes::teams, {embree(by_layer), fcl(by_layer, 8), jolt(by_layer, 2)});
  add_workload("statics", scenes::statics, {bullet(0.1F, 3, long_plan), embree(), jolt(none, 4)}, long_plan);
  add_workload("mixed", scenes::mixed, {embree(none, 8), fcl(none, 16)});
  add_workload("masks", scenes::masks, {embree(), fcl(none, 8)});
  add_workload("slow", scenes::slow, {bullet(0.1F, 0.5F, {48, 32}), embree()});
  add_workload("fast", scenes::fast, {embree(), fcl(none, 2)});
  add_workload("envs", scenes::envs, {fcl(by_env, 32), embree(by_env)});
  add_workload("small", scenes::small, {bullet(0, 1, long_plan), fcl(none, 16), embree(none, 8), jolt(none, 4)},
               long_plan);
  add_workload("churn", scenes::churn, {embree(by_layer)});
  add("find-pairs-cpp", "tamis", {.warm_up = 1, .steps = 20}, [] { return tamis_pairs_once(scenes::uniform()); });
  add("uniform-mt", "tamis", tamis_plan, [] { return tamis_pairs(scenes::uniform(), 2); });

  add_floor("uniform", scenes::uniform, 74'000);
  add_floor("crowd", scenes::crowd, 57'000);
  add_floor("teams", scenes::teams, 72'000);

  add_workload("cliff-line", scenes::line);
  add_workload("cliff-plane", scenes::plane);
  add_workload("cliff-clusters", scenes::clusters);
  add_workload("cliff-outlier", scenes::outlier);
  add_workload("cliff-needles", scenes::needles);
  add_workload("cliff-teleport", scenes::teleport);
  add_workload("cliff-filters", scenes::filters);
  add_workload("cliff-group", scenes::one_group);
  add_workload("cliff-body", scenes::one_body);
}

}  // namespace tamis::bench
