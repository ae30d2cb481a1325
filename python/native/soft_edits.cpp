#include "filters.hpp"
#include "periodic.hpp"
#include "soft_fields.hpp"
#include "tamis/soft/system.hpp"

namespace tamis::python {
namespace {

using SoftHandles = Column<std::int64_t>;

/// An empty `drags` gives the balls none.
std::vector<soft::Object> add_balls(soft::System& system, const Numbers& rows, const Column<double>& radii,
                                    const Column<double>& stiffnesses, const TraitsBatch& batch, const Numbers& forces,
                                    const Column<bool>& pins, const Column<double>& drags, const std::string& id) {
  const auto positions = rows_of<Vec3>(rows);
  const Spread radius(radii, positions.size());
  const Spread stiffness(stiffnesses, positions.size());
  const Spread force(rows_of<Vec3>(forces), positions.size());
  const Spread fixed(pins, positions.size());
  batch.require_size(positions.size());
  const auto ball = [&](std::size_t i) {
    soft::BallDef def{id, positions[i], radius[i], stiffness[i], batch.at(i).filter, force[i], fixed[i]};
    if (drags.size() > 0) def.drag = Spread(drags, positions.size())[i];
    return def;
  };
  for (std::size_t i = 0; i < positions.size(); ++i) {
    poll_interrupt(i);
    if (const Problem problem = system.check(ball(i))) refuse(problem, "ball " + std::to_string(i) + " of the batch");
  }
  std::vector<soft::Object> added;
  added.reserve(positions.size());
  try {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      poll_interrupt(i);
      added.push_back(system.add(ball(i)));
    }
  } catch (const Error&) {
    system.remove(added);  // the caller gets none of their handles
    throw;
  }
  return added;
}

/// Takes the calls that keep the neighbour list, where they will do.
void set_soft_fields(soft::System& system, std::int64_t number, const nb::dict& given) {
  const auto object = to_handle<soft::Object>(number);
  soft::ObjectDef def = system.get(object);
  read_soft_fields(def, given);
  const auto has_only = [&](std::initializer_list<const char*> keys) {
    const auto count = std::ranges::count_if(keys, [&](const char* key) { return given.contains(key); });
    return static_cast<std::size_t>(count) == given.size();
  };
  std::visit(
      [&](const auto& held) {
        if constexpr (requires { held.by_vertex; }) {
          if (has_only({"drags", "forces", "pinned"})) return system.set_by_vertex(object, held.by_vertex);
        }
        if constexpr (requires { held.rest_lengths; }) {
          if (has_only({"rest_lengths"}) && !held.rest_lengths.empty())
            return system.set_rest_lengths(object, held.rest_lengths);
        }
        system.set(object, def);
      },
      def);
}

Array<std::int64_t> row_sources(const soft::RowMoves& moves) { return to_array<std::int64_t>(moves.sources()); }

soft::End end_of(bool plus) { return plus ? soft::End::plus : soft::End::minus; }

std::vector<soft::Growth> growths_of(const SoftHandles& filaments, const Numbers& rows, bool plus) {
  const Spread points(rows_of<Vec3>(rows), filaments.shape(0));
  std::vector<soft::Growth> growths;
  for (const soft::Object filament : to_handles<soft::Object>(filaments))
    growths.push_back({filament, end_of(plus), points[growths.size()]});
  return growths;
}

void bind_filament_edits(nb::class_<soft::System>& system) {
  using soft::System;
  system
      .def("grow",
           [](System& self, const SoftHandles& filaments, const Numbers& points, bool plus,
              const Column<double>& rests) {
             std::vector<soft::Growth> growths = growths_of(filaments, points, plus);
             for (std::size_t i = 0; i < growths.size() && rests.size() > 0; ++i)
               growths[i].rest_length = Spread(rests, growths.size())[i];
             return row_sources(self.grow(growths));
           })
      .def("safe_growth",
           [](System& self, const SoftHandles& filaments, const Numbers& points, bool plus) {
             return to_array<double>(self.safe_growth(growths_of(filaments, points, plus)));
           })
      .def("lengthen",
           [](System& self, const SoftHandles& filaments, const Column<double>& amounts, double segment_length,
              bool plus) {
             const Spread by(amounts, filaments.shape(0));
             std::vector<soft::Lengthening> changes;
             for (const soft::Object filament : to_handles<soft::Object>(filaments))
               changes.push_back({filament, end_of(plus), by[changes.size()], segment_length});
             return row_sources(self.lengthen(changes));
           })
      .def("sever",
           [](System& self, std::int64_t filament, std::uint32_t segment, double along, const std::string& id) {
             const soft::Severed cut = self.sever({to_handle<soft::Object>(filament), segment, along, id});
             return std::pair(to_number(cut.plus_piece), row_sources(cut.moves));
           })
      .def("shrink", [](System& self, const SoftHandles& filaments, bool plus) {
        std::vector<soft::Tip> tips;
        for (const soft::Object filament : to_handles<soft::Object>(filaments))
          tips.push_back({filament, end_of(plus)});
        return row_sources(self.shrink(tips));
      });
}

/// An object, a segment or None, and the place along that.
soft::Site site_of(nb::handle given) {
  return {to_handle<soft::Object>(nb::cast<std::int64_t>(given[0])), nb::cast<std::optional<std::uint32_t>>(given[1]),
          nb::cast<double>(given[2])};
}

nb::object site_value(const soft::Site& site) {
  if (!site.segment) return nb::cast(to_number(site.object));
  return nb::make_tuple(to_number(site.object), *site.segment, site.along);
}

void bind_bond_edits(nb::class_<soft::System>& system) {
  using soft::System;
  using Amount = std::optional<double>;
  system
      .def("set_link_type",
           [](System& self, const std::string& name, const nb::dict& given) {
             self.set_link_type(name, {nb::cast<bool>(given["no_collide"]), nb::cast<double>(given["stiffness"]),
                                       nb::cast<Amount>(given["length"])});
           })
      .def("add_bond",
           [](System& self, const nb::dict& given) {
             return to_number(self.add_bond(
                 {site_of(given["a"]), site_of(given["b"]), nb::cast<std::string>(given["type"]),
                  nb::cast<std::optional<bool>>(given["no_collide"]), nb::cast<Amount>(given["stiffness"]),
                  nb::cast<Amount>(given["length"]), nb::cast<std::string>(given["id"])}));
           })
      .def("get_bond",
           [](const System& self, std::int64_t number) {
             const soft::BondDef def = self.get(to_handle<soft::Bond>(number));
             const soft::LinkType link = self.link(to_handle<soft::Bond>(number));
             return nb::make_tuple(site_value(def.a), site_value(def.b), def.type, link.no_collide, link.stiffness,
                                   link.length, def.id);
           })
      .def("remove_bond", [](System& self, std::int64_t bond) { self.remove(to_handle<soft::Bond>(bond)); });
}

}  // namespace

void bind_soft_edits(nb::class_<soft::System>& system) {
  using soft::Object;
  using soft::System;
  system
      .def("set_type",
           [](System& self, const std::string& name, double radius, double stiffness, double stretch, double bend,
              double rigidity,
              const Filter& filter) { self.set_type(name, {radius, stiffness, stretch, bend, filter, rigidity}); })
      .def("add_balls",
           [](System& self, const Numbers& positions, const Column<double>& radii, const Column<double>& stiffnesses,
              const TraitsBatch& batch, const Numbers& forces, const Column<bool>& pins, const Column<double>& drags,
              const std::string& id) {
             return to_numbers(without_gil(
                 [&] { return add_balls(self, positions, radii, stiffnesses, batch, forces, pins, drags, id); }));
           })
      .def("add",
           [](System& self, std::string_view kind, const nb::dict& given) {
             soft::ObjectDef def = blank_soft_object(kind);
             read_soft_fields(def, given);
             return to_number(without_gil([&] { return self.add(def); }));
           })
      .def("get",
           [](const System& self, std::int64_t object) { return soft_fields_of(self.get(to_handle<Object>(object))); })
      .def("set", &set_soft_fields)
      .def("remove", [](System& self,
                        const SoftHandles& objects) { return row_sources(self.remove(to_handles<Object>(objects))); })
      .def("set_filter", [](System& self, std::int64_t object,
                            const Filter& filter) { self.set_filter(to_handle<Object>(object), filter); })
      .def("set_periodic", [](System& self, const GivenPeriodic& box) { self.set_periodic(to_periodic<3>(box)); })
      .def("periodic", [](const System& self) { return from_periodic(self.periodic()); })
      .def("set_positions",
           [](System& self, const Numbers& positions) { self.set_positions(rows_of<Vec3>(positions)); });
  bind_filament_edits(system);
  bind_bond_edits(system);
}

}  // namespace tamis::python
