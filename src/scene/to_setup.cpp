#include <fmt/core.h>

#include "scene/names.hpp"
#include "tamis/core/interrupt.hpp"
#include "world/one_sided.hpp"

namespace tamis::io {

template <int D>
audit::Setup to_setup(const Scene<D>& scene) {
  const SceneNames names(scene);
  audit::Setup setup(scene.scheme);
  for (const SceneCollider<D>& collider : scene.colliders) {
    poll_interrupt();
    setup.add({.name = collider.id,
               .place = {scene.file, collider.line},
               .layers_listed = collider.layers_listed,
               .one_sided = collider.one_sided ? one_sided_clause(*collider.one_sided) : ""},
              {collider.filter, collider.is_static, collider.sensor, collider.enabled, names.body(collider.body),
               collider.env});
  }
  for (const std::string_view body : names.bodies()) setup.name_body(*names.body(body), std::string(body));
  for_each_exclusion(scene, names, [&](Party a, Party b) { setup.exclude(a, b); });
  for (const auto& [a, b] : scene.include) {
    const std::uint32_t first = names.collider(a);
    setup.include(first, names.collider(b));
  }
  for (const SceneExpectation& expectation : scene.expect) {
    const std::uint32_t index = names.collider(expectation.id);
    if (setup.expectations().contains(index)) fail(fmt::format("expect: '{}' is listed twice", expectation.id));
    std::vector<std::uint32_t> partners;
    partners.reserve(expectation.partners.size());
    for (const std::string& partner : expectation.partners) partners.push_back(names.collider(partner));
    setup.expect(index, std::move(partners), {scene.file, expectation.line});
  }
  return setup;
}

template audit::Setup to_setup(const Scene2&);
template audit::Setup to_setup(const Scene3&);

}  // namespace tamis::io
