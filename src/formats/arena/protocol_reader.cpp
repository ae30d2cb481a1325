#include "formats/arena/arena_json.hpp"

namespace tamis::io {
namespace {

/// A flag's false and true are 0 and 1.
std::int64_t read_count(const Json& value) {
  if (value.is_boolean()) return value.boolean() ? 1 : 0;
  return value.integer(-arena::max_count, arena::max_count);
}

arena::PlaceAgent read_placement(const Json& object) {
  arena::PlaceAgent placement{.agent = object["agent"].name("")};
  const Json where = object["place"];
  if (where.is_object()) {
    placement.region = where.allow({"region"})["region"].name();
  } else if (where.is_list()) {
    placement.position = where.vec<2>();
  } else if (!where.is_text() || where.text() != "start") {
    where.fail(R"(must be "start", a position [x, y], or {"region": id})");
  }
  if (object["heading"]) {
    placement.heading = read_heading(object["heading"]);
    placement.random_heading = !placement.heading;
  }
  return placement;
}

/// One object may hold several, which apply in this order. `also` is a further key that it may have.
std::vector<arena::Action> read_actions(const Json& object, std::string_view also = {}) {
  std::vector<std::string_view> keys{"arena", "door",  "action",  "set",   "add",
                                     "mark",  "place", "heading", "agent", "end"};
  if (!also.empty()) keys.push_back(also);
  object.allow(keys);
  if (object["heading"] && !object["place"]) object["heading"].fail(R"(goes with "place")");
  if (object["agent"] && !object["place"] && !object["mark"]) object["agent"].fail(R"(goes with "place" or "mark")");

  std::vector<arena::Action> actions;
  if (object["arena"]) actions.emplace_back(read_layout(object["arena"]));
  if (object["door"] || object["action"]) {
    actions.emplace_back(arena::DoorCommand{
        object["door"].name(),
        static_cast<arena::DoorAction>(object["action"].choice({"open", "close", "lock", "unlock"}))});
  }
  for (const bool add : {false, true}) {
    for (const Json value : object[add ? "add" : "set"].members()) {
      actions.emplace_back(arena::ChangeCounter{std::string(value.key()), read_count(value), add});
    }
  }
  if (object["mark"]) actions.emplace_back(arena::Mark{object["mark"].name(), object["agent"].name("")});
  if (object["place"]) actions.emplace_back(read_placement(object));
  if (object["end"]) actions.emplace_back(arena::EndRun{std::string(object["end"].text())});
  if (actions.empty()) object.fail(R"(needs "door" and "action", "arena", "set", "add", "mark", "place" or "end")");
  return actions;
}

arena::Condition read_condition(const Json& value) {
  arena::Condition condition{.counter = std::string(value.key())};
  if (!value.is_object()) {
    condition.at_least = condition.at_most = read_count(value);
    return condition;
  }
  value.allow({"at_least", "at_most"});
  if (!value["at_least"] && !value["at_most"]) value.fail(R"(needs "at_least" or "at_most")");
  if (value["at_least"]) condition.at_least = read_count(value["at_least"]);
  if (value["at_most"]) condition.at_most = read_count(value["at_most"]);
  return condition;
}

arena::TriggerDef read_trigger(const Json& object) {
  object.allow({"on", "region", "edge", "agent", "if", "dwell_steps", "delay_steps", "once", "do"});
  const arena::Cause on = object["on"].choice({"enter", "leave", "fall", "condition"}, arena::Cause::enter);
  if (on == arena::Cause::enter || on == arena::Cause::leave) object["region"].required();
  arena::TriggerDef trigger{.on = on,
                            .region = object["region"].name(""),
                            .once = object["once"].boolean(false),
                            .delay_steps = object["delay_steps"].whole(0),
                            .agent = object["agent"].name(""),
                            .dwell_steps = object["dwell_steps"].whole(0),
                            .edge = object["edge"].name("")};
  for (const Json value : object["if"].members()) trigger.conditions.push_back(read_condition(value));
  for (const Json item : object["do"].required().items()) {
    for (arena::Action& action : read_actions(item)) trigger.actions.push_back(std::move(action));
  }
  return trigger;
}

}  // namespace

std::optional<double> read_heading(const Json& value) {
  if (!value.is_text()) return value.number(0);
  if (value.text() != "random") value.fail(R"(must be a number of degrees, or "random")");
  return std::nullopt;
}

void read_protocol(const Json& root, arena::ArenaDef& def) {
  for (const Json value : root["counters"].members())
    def.counters.push_back({std::string(value.key()), read_count(value)});
  for (const Json item : root["timeline"].items()) {
    for (arena::Action& action : read_actions(item, "step"))
      def.timeline.push_back({item["step"].whole(), std::move(action)});
  }
  for (const Json item : root["triggers"].items()) def.triggers.push_back(checked(item, read_trigger(item)));
}

}  // namespace tamis::io
