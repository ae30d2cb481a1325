// A world's snapshot as a dict of arrays, which is what a pickle holds: its keys and meanings must never change.

#include <map>

#include "results.hpp"

namespace tamis::python {
namespace {

template <int D>
using ColliderSlot = typename WorldSnapshot<D>::template Slot<ColliderDef<D>>;
template <int D>
using BodySlot = typename WorldSnapshot<D>::template Slot<Pose<D>>;

using ListedRow = std::array<std::int64_t, 4>;  // is_body and id, twice

template <int D>
nb::dict store_colliders(const std::vector<ColliderSlot<D>>& slots, nb::dict& stored) {
  std::vector<Shape<D>> shapes;
  std::vector<Filter> filters;
  std::map<const void*, std::int64_t> shape_places;
  std::unordered_map<Filter, std::int64_t, FilterHash> filter_places;
  const auto place = [](auto& places, auto& list, const auto& key, const auto& value) {
    const auto [entry, is_new] = places.emplace(key, static_cast<std::int64_t>(list.size()));
    if (is_new) list.push_back(value);
    return entry->second;
  };
  const ColliderDef<D> nothing;
  const auto of = [&](auto field) {
    return
        [&, field](const ColliderSlot<D>& slot) { return std::invoke(field, slot.content ? *slot.content : nothing); };
  };
  using Def = ColliderDef<D>;
  Columns<ColliderSlot<D>> columns(slots);
  columns.add("generation", &ColliderSlot<D>::generation)
      .add("present", [](const ColliderSlot<D>& slot) { return slot.content.has_value(); })
      .add("shape", of([&](const Def& def) { return place(shape_places, shapes, &def.shape.data(), def.shape); }))
      .add("filter", of([&](const Def& def) { return place(filter_places, filters, def.filter, def.filter); }))
      .add("pose", of([](const Def& def) { return Pose<D>{def.position, def.rotation}; }))
      .add("static", of(&Def::is_static))
      .add("sensor", of(&Def::sensor))
      .add("enabled", of(&Def::enabled))
      .add("body", of(&Def::body))
      .add("env", of([](const Def& def) { return def.env ? std::int64_t{*def.env} : -1; }))
      .add("user_data", of(&Def::user_data));
  stored["shapes"] = shapes;
  stored["filters"] = filters;
  return columns.dict;
}

template <int D>
nb::dict store_world(const World<D>& world) {
  const WorldSnapshot<D> snapshot = without_gil([&] { return world.snapshot(); });
  nb::dict stored;
  stored["margin"] = snapshot.margin;
  stored["max_pairs"] = snapshot.max_pairs;
  stored["colliders"] = store_colliders<D>(snapshot.colliders, stored);
  stored["bodies"] = Columns<BodySlot<D>>(snapshot.bodies)
                         .add("generation", &BodySlot<D>::generation)
                         .add("present", [](const BodySlot<D>& slot) { return slot.content.has_value(); })
                         .add("pose", [](const BodySlot<D>& slot) { return slot.content.value_or(Pose<D>{}); })
                         .dict;
  std::vector<ListedRow> excludes;
  excludes.reserve(snapshot.excludes.size());
  for (const auto& [a, b] : snapshot.excludes) excludes.push_back({a.is_body, a.id, b.is_body, b.id});
  stored["excludes"] = to_array<std::int64_t>(std::move(excludes));
  stored["includes"] = snapshot.includes;
  stored["contacts"] = table_of(snapshot.contacts);
  stored["began"] = table_of(snapshot.began);
  stored["ended"] = table_of(snapshot.ended);
  return stored;
}

/// Fills a list of structs from a dict of arrays.
template <class Item>
class ColumnReader {
 public:
  ColumnReader(nb::handle table, const char* any_column, std::vector<Item>& items) : table_(table), items_(items) {
    items.resize(nb::len(nb::object(table[any_column])));
  }

  /// `set(item, value)` for each row. `Value` is the array's type, or a struct of doubles.
  template <class Value, class Set>
  ColumnReader& each(const char* name, const Set& set) {
    const auto fill = [&](std::span<const Value> values) {
      if (values.size() != items_.size()) fail(std::string("the stored column '") + name + "' has the wrong length");
      for (std::size_t i = 0; i < values.size(); ++i) set(items_[i], values[i]);
    };
    if constexpr (std::is_arithmetic_v<Value>) {
      const auto array = nb::cast<Column<Value>>(table_[name]);
      fill({array.data(), array.shape(0)});
    } else {
      fill(rows_of<Value>(nb::cast<Numbers>(table_[name])));
    }
    return *this;
  }

  template <class Value, class Owner>
  ColumnReader& read(const char* name, Value Owner::* field) {
    if constexpr (std::is_same_v<Value, Collider>) {
      return each<std::int64_t>(name,
                                [&](Item& item, std::int64_t number) { item.*field = to_handle<Collider>(number); });
    } else if constexpr (std::is_enum_v<Value>) {
      return each<std::uint8_t>(name,
                                [&](Item& item, std::uint8_t number) { item.*field = static_cast<Value>(number); });
    } else {
      return each<Value>(name, [&](Item& item, const Value& value) { item.*field = value; });
    }
  }

 private:
  nb::handle table_;
  std::vector<Item>& items_;
};

template <class Item>
void restore_touches(nb::handle table, std::vector<Item>& items) {
  ColumnReader<Item> reader(table, "a", items);
  reader.read("a", &Item::a).read("b", &Item::b).read("user_data_a", &Item::user_data_a);
  reader.read("user_data_b", &Item::user_data_b)
      .read("response_a", &Item::response_a)
      .read("response_b", &Item::response_b);
  if constexpr (!std::is_same_v<Item, Touch>) {
    reader.read("distance", &Item::distance).read("normal", &Item::normal).read("point_a", &Item::point_a);
    reader.read("point_b", &Item::point_b).read("part_a", &Item::part_a).read("part_b", &Item::part_b);
    reader.read("converged", &Item::converged);
  }
}

template <int D>
void restore_colliders(const nb::dict& stored, std::vector<ColliderSlot<D>>& slots) {
  using Def = ColliderDef<D>;
  const auto shapes = nb::cast<std::vector<Shape<D>>>(stored["shapes"]);
  const auto filters = nb::cast<std::vector<Filter>>(stored["filters"]);
  const nb::object table = stored["colliders"];
  std::vector<Def> defs;
  ColumnReader<Def>(table, "present", defs)
      .read("static", &Def::is_static)
      .read("sensor", &Def::sensor)
      .read("enabled", &Def::enabled)
      .read("user_data", &Def::user_data)
      .template each<std::int64_t>("shape", [&](Def& def, std::int64_t place) { def.shape = shapes.at(place); })
      .template each<std::int64_t>("filter", [&](Def& def, std::int64_t place) { def.filter = filters.at(place); })
      .template each<std::int64_t>("body", [](Def& def, std::int64_t body) { def.body = to_handle<Body>(body); })
      .template each<std::int64_t>("env", [](Def& def, std::int64_t env) { def.env = to_optional(env, "env"); })
      .template each<Pose<D>>("pose", [](Def& def, const Pose<D>& pose) {
        def.position = pose.position;
        def.rotation = pose.rotation;
      });
  ColumnReader<ColliderSlot<D>>(table, "present", slots)
      .read("generation", &ColliderSlot<D>::generation)
      .template each<bool>("present", [&](ColliderSlot<D>& slot, bool present) {
        if (present) slot.content = defs[&slot - slots.data()];
      });
}

template <int D>
World<D> restore_world(const Scheme& scheme, const nb::dict& stored, unsigned threads) {
  WorldSnapshot<D> snapshot{scheme, nb::cast<double>(stored["margin"]), nb::cast<std::size_t>(stored["max_pairs"])};
  restore_colliders<D>(stored, snapshot.colliders);
  const nb::object bodies = stored["bodies"];
  ColumnReader<BodySlot<D>>(bodies, "present", snapshot.bodies)
      .read("generation", &BodySlot<D>::generation)
      .template each<Pose<D>>("pose", [](BodySlot<D>& slot, const Pose<D>& pose) { slot.content = pose; })
      .template each<bool>("present", [](BodySlot<D>& slot, bool present) {
        if (!present) slot.content.reset();
      });
  const auto excludes = nb::cast<Matrix<std::int64_t>>(stored["excludes"]);
  for (const ListedRow& row : rows_of<ListedRow>(excludes)) {
    snapshot.excludes.emplace_back(Party{row[0] != 0, static_cast<std::uint32_t>(row[1])},
                                   Party{row[2] != 0, static_cast<std::uint32_t>(row[3])});
  }
  snapshot.includes = nb::cast<decltype(snapshot.includes)>(stored["includes"]);
  restore_touches(nb::object(stored["contacts"]), snapshot.contacts);
  restore_touches(nb::object(stored["began"]), snapshot.began);
  restore_touches(nb::object(stored["ended"]), snapshot.ended);
  return without_gil([&] { return World<D>::restore(snapshot, Executor(threads)); });
}

}  // namespace

template <int D>
void bind_world_storage(nb::class_<World<D>>& world) {
  world.def("store", &store_world<D>).def_static("restore", &restore_world<D>);
}

template void bind_world_storage(nb::class_<World2>&);
template void bind_world_storage(nb::class_<World3>&);

}  // namespace tamis::python
