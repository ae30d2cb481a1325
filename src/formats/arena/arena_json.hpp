#pragma once

#include "arena/checks.hpp"
#include "files/json/reader.hpp"
#include "tamis/arena/definition.hpp"
#include "tamis/io/json_writer.hpp"

namespace tamis::io {

/// Those of an arena file's top level.
inline const std::initializer_list<std::string_view> arena_keys{
    "arena", "agents", "camera", "timeline", "triggers", "counters", "region_test", "label", "steps", "dt", "seed"};

/// From the top level of an arena file, or of a RODENT experiment.
arena::ArenaDef read_arena(const Json& root);
/// Adds all of the top level but the layout to `def`, whose values stand where the file gives none.
arena::ArenaDef read_run(const Json& root, arena::ArenaDef def, int version);
arena::LayoutDef read_layout(const Json& object);
arena::DoorState read_door_state(const Json& word);
/// From the object's "rect" and "rotation_y".
arena::Rect read_rect(const Json& object);
/// Empty where the object names none.
std::string material_id_of(const Json& object);
/// Fills in the counters, the timeline and the triggers, from the top level.
void read_protocol(const Json& root, arena::ArenaDef& def);
/// A number of degrees, or nothing for "random".
std::optional<double> read_heading(const Json& value);

/// Give what a file of version 1 leaves out the values that make it run as it did.
void migrate_layout_v1(const Json& object, arena::LayoutDef& def);
void migrate_arena_v1(const Json& root, arena::ArenaDef& def);

/// Refuses a fault in what was read from `object`, at the value that has it.
void refuse_fault(const Json& object, const std::optional<arena::Fault>& fault);

/// `def`, once the arena's own checks have found no fault in it.
template <class Def>
Def checked(const Json& object, Def def) {
  refuse_fault(object, arena::find_fault(def));
  return def;
}

void write_arena(JsonWriter& json, const arena::ArenaDef& def);
void write_layout(JsonWriter& json, const arena::LayoutDef& def);
void write_protocol(JsonWriter& json, const arena::ArenaDef& def);

/// A list of objects, one a line, unless it is empty. `write(json, item)` fills in each.
template <class Item, class Write>
void write_objects(JsonWriter& json, std::string_view key, const std::vector<Item>& items, const Write& write) {
  if (items.empty()) return;
  json.key(key).begin_list();
  for (const Item& item : items) {
    json.begin_object(Layout::line);
    write(json, item);
    json.end();
  }
  json.end();
}

}  // namespace tamis::io
