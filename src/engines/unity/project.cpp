#include "engines/unity/project.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/scanning.hpp"
#include "engines/unity/hierarchy.hpp"
#include "files/files.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::io::unity {
namespace {

const audit::Place& last_place(const Record& record) {
  return record.changed_at.line != 0 ? record.changed_at : record.place;
}

Motion motion_of(const Record& body) {
  if (body[Property::body_type] == 2) return Motion::static_body;
  if (body[Property::body_type] != 1 && !body.is(Property::kinematic)) return Motion::dynamic;
  return body.is(Property::full_contacts) ? Motion::full_kinematic : Motion::kinematic;
}

/// Adds the colliders, joints and listeners of one scene or prefab to a project.
class Collector {
 public:
  Collector(const std::string& file, const Hierarchy& hierarchy, const Assets& assets, const Limits& limits,
            Project& project)
      : file_(file), nodes_(hierarchy.nodes), assets_(assets), limits_(limits), project_(project) {}

  void collect() {
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      if (node.record->role != Role::game_object && node.parent != no_node && !node.removed) {
        components_[node.parent].push_back(i);
      }
    }
    for (const auto& entry : components_) add_colliders(entry.first);
    for (const auto& [object, components] : components_) {
      for (const std::uint32_t component : components) {
        if (record(component).role == Role::joint) add_joint(object, component);
        if (const Script* script = script_of(component)) add_listener(object, component, *script);
      }
    }
  }

 private:
  /// What a GameObject has from itself and those above it.
  struct Lineage {
    std::string path{};
    std::uint32_t root = no_node, inactive = no_node;
    std::array<std::uint32_t, 2> bodies{no_node, no_node};  ///< the nearest component, in 2D and in 3D
    bool removed = false, is_near_unread = false;
    Changes changes{};

    std::uint32_t body(int space) const { return bodies[space == 2 ? 0 : 1]; }
  };

  const Record& record(std::uint32_t node) const { return *nodes_[node].record; }

  std::span<const std::uint32_t> components_of(std::uint32_t object) const {
    const auto found = components_.find(object);
    return found == components_.end() ? std::span<const std::uint32_t>() : found->second;
  }

  const Script* script_of(std::uint32_t component) const {
    if (record(component).role != Role::script) return nullptr;
    return project_.scripts->find(assets_.path_of(record(component).script));
  }

  Lineage lineage_of(std::uint32_t object) const {
    poll_interrupt();
    Lineage lineage;
    std::uint64_t depth = 0;
    for (std::uint32_t at = object; at != no_node; at = nodes_[at].parent) {
      refuse_at(record(object).place, limits_.check(&Limits::nesting, ++depth));
      lineage.path.insert(0, record(at).name + (at == object ? "" : "/"));
      lineage.root = at;
      lineage.removed = lineage.removed || nodes_[at].removed;
      lineage.is_near_unread = lineage.is_near_unread || nodes_[at].is_unread;
      if (!record(at).is(Property::active)) lineage.inactive = at;
      for (const std::uint32_t component : components_of(at)) {
        std::uint32_t& body = lineage.bodies[record(component).space() == 2 ? 0 : 1];
        if (record(component).role == Role::body && body == no_node) body = component;
        if (const Script* script = script_of(component)) lineage.changes.add(script->to_itself);
      }
    }
    return lineage;
  }

  /// A prefab stands for its root, whose name is left out of the paths below it.
  std::string name_of(const Lineage& lineage) const {
    if (!has_extension(file_, ".prefab")) return fmt::format("{}:{}", file_, lineage.path);
    const std::size_t skipped = record(lineage.root).name.size() + 1;
    return fmt::format("{}:{}", file_, skipped > lineage.path.size() ? "." : lineage.path.substr(skipped));
  }

  std::uint32_t body_number(std::uint32_t body) {
    const auto [known, is_new] = body_numbers_.try_emplace(body, project_.bodies.size());
    if (is_new) project_.bodies.push_back(name_of(lineage_of(nodes_[body].parent)));
    return known->second;
  }

  /// The CompositeCollider2D that a collider is merged into, or else the collider.
  std::uint32_t shaping(std::uint32_t collider, const Lineage& lineage) const {
    if (!record(collider).is(Property::merged) || lineage.body(2) == no_node) return collider;
    for (const std::uint32_t other : components_of(nodes_[lineage.body(2)].parent)) {
      if (record(other).type == "CompositeCollider2D") return other;
    }
    return collider;
  }

  static void add_overrides(const Record& from, Collider& collider) {
    if (!from.is(Property::include) && !from.is(Property::exclude)) return;
    collider.behaviour.layering.include |= static_cast<std::uint32_t>(from[Property::include]);
    collider.behaviour.layering.exclude |= static_cast<std::uint32_t>(from[Property::exclude]);
    collider.overrides_place = last_place(from);
  }

  /// An effector's mask takes the place of the matrix.
  void add_effectors(std::uint32_t object, Collider& collider) const {
    for (const std::uint32_t component : components_of(object)) {
      const Record& effector = record(component);
      if (effector.role != Role::effector || !effector.is(Property::enabled)) continue;
      if (effector.is(Property::one_way)) collider.entry.one_sided = "is one-way by its PlatformEffector2D";
      if (!effector.is(Property::use_mask)) continue;
      const auto mask = static_cast<std::uint32_t>(effector[Property::mask]);
      collider.behaviour.layering.include |= mask;
      collider.behaviour.layering.exclude |= ~mask;
      collider.overrides_place = last_place(effector);
    }
  }

  std::string why_disabled(const Record& own, const Lineage& lineage, const Collider& collider) const {
    const std::uint32_t body = lineage.body(collider.space);
    if (lineage.inactive != no_node) {
      const Record& object = record(lineage.inactive);
      return fmt::format("is off, as the GameObject {} is inactive ({})", object.name, to_string(last_place(object)));
    }
    if (!own.is(Property::enabled))
      return fmt::format("has its {} disabled ({})", own.type, to_string(last_place(own)));
    if (body != no_node && !record(body).is(Property::simulated)) {
      return fmt::format("is on a Rigidbody2D with Simulated off ({})", to_string(last_place(record(body))));
    }
    if (!collider.is_bad_mesh) return {};
    return fmt::format("has a MeshCollider that is not convex ({}), which Unity does not support {}",
                       to_string(last_place(own)), own.is(Property::trigger) ? "as a trigger" : "on a dynamic body");
  }

  Collider make_collider(std::uint32_t component, const Lineage& lineage) {
    const std::uint32_t shaper = shaping(component, lineage);
    const Record &own = record(component), &settings = record(shaper), &object = record(nodes_[shaper].parent);
    Collider collider{.entry = {.place = own.place},
                      .file = file_,
                      .space = own.space(),
                      .behaviour = {{static_cast<std::uint32_t>(object[Property::layer])},
                                    Motion::no_body,
                                    settings.is(Property::trigger)},
                      .layer_place = last_place(object),
                      .trigger_place = last_place(settings),
                      .is_near_unread = lineage.is_near_unread,
                      .changes = lineage.changes};
    Behaviour& behaviour = collider.behaviour;
    if (const std::uint32_t body = lineage.body(collider.space); body != no_node) {
      collider.body = body_number(body);
      behaviour.motion = motion_of(record(body));
      collider.motion_place = last_place(record(body));
      add_overrides(record(body), collider);
    }
    if (own.type == "CharacterController") behaviour = {behaviour.layering, Motion::controller, false};
    add_overrides(settings, collider);
    if (settings.is(Property::by_effector)) add_effectors(nodes_[shaper].parent, collider);
    if (behaviour.layering.has_overrides()) behaviour.layering.priority = settings[Property::priority];
    collider.is_bad_mesh = own.type == "MeshCollider" && !own.is(Property::convex) && own.is(Property::enabled) &&
                           (behaviour.trigger || behaviour.is_dynamic()) && !project_.layers.is_before_unity_5;
    collider.why_disabled = why_disabled(own, lineage, collider);
    return collider;
  }

  /// Siblings may share a name.
  std::string distinct(const std::string& name) {
    std::string result = name;
    for (std::size_t& uses = name_uses_[name]; uses++ > 0;) {
      result = fmt::format("{}#{}", name, uses);
      if (name_uses_.try_emplace(result, 1).second) break;
    }
    return result;
  }

  /// Colliders of one GameObject that behave alike are one entry. The first has the GameObject's name.
  void add_colliders(std::uint32_t object) {
    std::optional<Lineage> lineage;
    std::vector<Collider>& all = project_.colliders;
    const auto first = static_cast<std::ptrdiff_t>(all.size());
    for (const std::uint32_t component : components_of(object)) {
      if (record(component).role != Role::collider) continue;
      if (!lineage) lineage = lineage_of(object);
      if (lineage->removed) return;
      Collider collider = make_collider(component, *lineage);
      const auto in_space = [&](const Collider& other) { return other.space == collider.space; };
      const auto is_alike = [&](const Collider& other) {
        return in_space(other) && other.behaviour == collider.behaviour && other.is_bad_mesh == collider.is_bad_mesh &&
               other.why_disabled.empty() == collider.why_disabled.empty();
      };
      if (std::any_of(all.begin() + first, all.end(), is_alike)) continue;
      const std::string name = name_of(*lineage);
      const auto sibling = std::find_if(all.begin() + first, all.end(), in_space);
      collider.entry.name = distinct(all.begin() + first == all.end() ? name : name + "#" + record(component).type);
      collider.entry.alias = fmt::format("{}:{}{}", file_, lineage->path, collider.entry.name.substr(name.size()));
      if (sibling != all.end()) {
        sibling->remark += (sibling->remark.empty() ? "also has the collider " : " and ") + collider.entry.name;
      }
      const auto index = static_cast<std::uint32_t>(all.size());
      heard_by_[object].push_back(index);
      const std::uint32_t body = lineage->body(collider.space);
      if (body != no_node && nodes_[body].parent != object) heard_by_[nodes_[body].parent].push_back(index);
      all.push_back(std::move(collider));
      refuse(limits_.check(&Limits::colliders, all.size()), file_);
    }
  }

  void add_joint(std::uint32_t object, std::uint32_t component) {
    const Record& joint = record(component);
    if (joint.is(Property::collide_connected) || !joint.is(Property::enabled)) return;
    const auto own = body_numbers_.find(lineage_of(object).body(joint.space()));
    const auto other = body_numbers_.find(nodes_[component].connected_body);
    if (own == body_numbers_.end() || other == body_numbers_.end() || own == other) return;
    project_.joints.push_back({own->second, other->second,
                               fmt::format("the {} at {} joins their bodies, and has Enable Collision off", joint.type,
                                           to_string(last_place(joint)))});
  }

  void add_listener(std::uint32_t object, std::uint32_t component, const Script& script) {
    if (script.handlers.empty()) return;
    const Lineage lineage = lineage_of(object);
    if (lineage.removed) return;
    const bool has_body = std::ranges::any_of(components_of(object),
                                              [&](std::uint32_t other) { return record(other).role == Role::body; });
    project_.listeners.push_back({&script, name_of(lineage), file_, record(component).place, heard_by_[object],
                                  has_body, lineage.is_near_unread, lineage.changes});
  }

  const std::string& file_;
  const std::vector<Node>& nodes_;
  const Assets& assets_;
  const Limits& limits_;
  Project& project_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> components_;  ///< by GameObject
  std::map<std::uint32_t, std::vector<std::uint32_t>> heard_by_;    ///< by GameObject: the project's colliders
  std::map<std::uint32_t, std::uint32_t> body_numbers_;
  std::map<std::string, std::size_t> name_uses_;
};

}  // namespace

void read_objects(const UnityFiles& files, const Limits& limits, Project& project) {
  Assets assets(files);
  project.scripts = std::make_unique<const Scripts>(assets);
  Expander expander(assets, limits);
  for (const std::string& path : files.paths) {
    if (!has_extension(path, ".prefab") && !has_extension(path, ".unity")) continue;
    if (const auto hierarchy = expander.expand(path)) Collector(path, *hierarchy, assets, limits, project).collect();
  }
  project.has_gaps = expander.has_gaps();
  project.notes = assets.notes();
}

Detection detection_of(const Behaviour& behaviour, const Physics& physics) {
  constexpr std::uint8_t dynamic = 1, kinematic = 2, fixed = 4;
  const std::uint8_t kind = behaviour.is_dynamic() ? dynamic : behaviour.is_static() ? fixed : kinematic;
  if (behaviour.trigger || behaviour.motion >= Motion::full_kinematic) return {kind};
  if (behaviour.is_static()) return {kind, fixed};  // two of them are parted by the rule `static`
  return {kind, static_cast<std::uint8_t>((physics.pairs_kinematic_with_kinematic ? kinematic : 0) |
                                          (physics.pairs_kinematic_with_static ? fixed : 0))};
}

}  // namespace tamis::io::unity
