#include "filters.hpp"

#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include <tuple>

#include "query.hpp"
#include "results.hpp"

namespace tamis::python {
namespace {

using RuleFields = std::tuple<std::string, std::string, std::uint8_t>;

template <class Stored, class Given>
std::vector<Stored> copy_of(const Column<Given>& values) {
  return {values.data(), values.data() + values.shape(0)};
}

/// A negative number that was given for a set of bits stands for its low bits, as -1 does for all.
std::uint64_t within_dialect(const DialectInfo& dialect, std::uint64_t bits) {
  const bool sign_extended = (bits | dialect.all_bits() >> 1) == UINT64_MAX;
  return sign_extended ? bits & dialect.all_bits() : bits;
}

Filter filter_from_bits(Dialect dialect, std::uint64_t layers, std::uint64_t mask, std::int64_t group) {
  return Filter::from_bits(dialect, within_dialect(info(dialect), layers), within_dialect(info(dialect), mask), group);
}

void bind_filter(nb::module_& module) {
  nb::class_<Filter>(module, "Filter")
      .def(nb::init<>())
      .def_static("from_names", &Filter::from_names)
      .def_static("default_of", [](std::string_view dialect) { return Filter::default_of(parse_dialect(dialect)); })
      .def_static("from_bits",
                  [](std::string_view dialect, std::uint64_t layers, std::uint64_t mask, std::int64_t group) {
                    return filter_from_bits(parse_dialect(dialect), layers, mask, group);
                  })
      .def_prop_ro("dialect", [](const Filter& filter) { return filter.dialect() ? name(*filter.dialect()) : ""; })
      .def_prop_ro("layers", &Filter::layers)
      .def_prop_ro("mask", &Filter::mask)
      .def_prop_ro("group", &Filter::group)
      .def_prop_ro("names", &Filter::names);
}

void bind_scheme(nb::module_& module) {
  nb::class_<Scheme>(module, "Scheme")
      .def("__init__",
           [](Scheme* self, std::string_view dialect, std::vector<std::string> layers,
              const std::vector<RuleFields>& fields) {
             std::vector<LayerRule> rules;
             rules.reserve(fields.size());
             for (const auto& [a, b, response] : fields) rules.push_back({a, b, static_cast<Response>(response)});
             new (self) Scheme(parse_dialect(dialect), std::move(layers), std::move(rules));
           })
      .def_prop_ro("dialect", [](const Scheme& scheme) { return scheme.info().name; })
      .def_prop_ro("layers", &Scheme::layers)
      .def_prop_ro("rules",
                   [](const Scheme& scheme) {
                     std::vector<RuleFields> fields;
                     for (const LayerRule& rule : scheme.rules()) {
                       fields.emplace_back(rule.a, rule.b, static_cast<std::uint8_t>(rule.response));
                     }
                     return fields;
                   })
      .def("default_filter", [](const Scheme& scheme, bool is_static) { return scheme.resolve({}, is_static); })
      .def("bit", &Scheme::bit)
      .def("explain", [](const Scheme& scheme, const Filter& a, const Filter& b) {
        Sieve sieve(scheme);
        sieve.add({a});
        sieve.add({b});
        return tuple_of(sieve.explain(0, 1));
      });
}

void bind_batch(nb::module_& module) {
  nb::class_<TraitsBatch>(module, "TraitsBatch")
      .def("__init__",
           [](TraitsBatch* self, std::vector<Filter> filters, const Column<bool>& is_static, const Column<bool>& sensor,
              const Column<bool>& enabled, const Column<std::int64_t>& bodies, const Column<std::int64_t>& envs) {
             new (self) TraitsBatch{std::move(filters),
                                    copy_of<std::uint8_t>(is_static),
                                    copy_of<std::uint8_t>(sensor),
                                    copy_of<std::uint8_t>(enabled),
                                    copy_of<std::int64_t>(bodies),
                                    copy_of<std::int64_t>(envs)};
           })
      .def(
          "set_bits",
          [](TraitsBatch& batch, const Scheme& scheme, std::size_t count, const Column<std::uint64_t>& layers,
             const Column<std::uint64_t>& masks, const Column<std::int64_t>& groups) {
            const Spread each_layers(layers, count);
            const Spread each_mask(masks, count);
            const Spread each_group(groups, count);
            batch.filters.clear();
            batch.filters.reserve(count);
            for (std::size_t i = 0; i < count; ++i) {
              poll_interrupt(i);
              batch.filters.push_back(filter_from_bits(scheme.dialect(), each_layers[i], each_mask[i], each_group[i]));
            }
          },
          ReleaseGil());
}

}  // namespace

void TraitsBatch::require_size(std::size_t count) const {
  for (const std::size_t size :
       {filters.size(), is_static.size(), sensor.size(), enabled.size(), bodies.size(), envs.size()}) {
    if (size != 1 && size != count) fail("arrays that belong together differ in length");
  }
}

Traits TraitsBatch::at(std::size_t i) const {
  const auto of = [i](const auto& values) -> const auto& { return values[values.size() == 1 ? 0 : i]; };
  return {of(filters), of(is_static) != 0, of(sensor) != 0, of(enabled) != 0, {}, to_optional(of(envs), "env")};
}

void bind_filters(nb::module_& module) {
  bind_filter(module);
  bind_scheme(module);
  bind_batch(module);
  nb::class_<Query>(module, "Query")
      .def("__init__", [](Query* self, const Filter& filter, const std::variant<std::int64_t, std::string>& as,
                          std::int64_t env, bool sensors, const std::vector<std::int64_t>& bodies,
                          const std::vector<std::int64_t>& colliders, std::vector<std::string> ids) {
        Query query{.filter = filter, .env = to_optional(env, "env"), .sensors = sensors, .ids = std::move(ids)};
        if (const auto* id = std::get_if<std::string>(&as)) {
          query.as = *id;
        } else {
          query.as = to_handle<Collider>(std::get<std::int64_t>(as));
        }
        for (const std::int64_t body : bodies) query.bodies.push_back(to_handle<Body>(body));
        for (const std::int64_t collider : colliders) query.colliders.push_back(to_handle<Collider>(collider));
        new (self) Query(std::move(query));
      });
}

}  // namespace tamis::python
