#include "io/soft/soft_json.hpp"

namespace tamis::io {

audit::Setup to_setup(const SoftScene& scene) {
  const soft::System system(scene.def);
  const std::vector<std::string> ids = ids_for(scene.def);
  Scene3 filters{.scheme = scene.def.scheme, .expect = scene.expect, .file = scene.file};
  filters.colliders.reserve(ids.size());
  for (const soft::Object object : system.objects()) {
    SceneCollider<3>& collider = filters.colliders.emplace_back();
    collider.id = ids[object.index];
    collider.filter = system.material(object).filter;
    if (object.index >= scene.origins.size()) continue;
    collider.line = scene.origins[object.index].line;
    collider.layers_listed = scene.origins[object.index].layers_listed;
  }
  bool frees_parts = false;
  for (const soft::Bond bond : system.bonds()) {
    if (!system.link(bond).no_collide) continue;
    const soft::BondDef& def = scene.def.bonds[bond.index];
    if (def.a.segment || def.b.segment || def.a.object == def.b.object) {
      frees_parts = true;
    } else {
      filters.exclude.emplace_back(ids[def.a.object.index], ids[def.b.object.index]);
    }
  }
  audit::Setup setup = to_setup(filters);
  if (frees_parts) {
    setup.add_note(
        "no_collide bonds on single segments, or within one object, free those parts alone and do not show here");
  }
  return setup;
}

}  // namespace tamis::io
