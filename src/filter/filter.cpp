#include "tamis/filter/filter.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "filter/layer_table.hpp"
#include "tamis/core/error.hpp"
#include "tamis/core/random.hpp"

namespace tamis {

Filter Filter::from_bits(Dialect dialect, std::uint64_t layers, std::uint64_t mask, std::int64_t group) {
  if (dialect == Dialect::named) fail("the named dialect has no bits: give its filters layer names");
  Filter filter;
  filter.dialect_ = dialect;
  filter.layers_ = layers;
  filter.mask_ = mask;
  filter.group_ = group;
  return filter;
}

Filter Filter::from_names(std::vector<std::string> layers, std::int64_t group) {
  if (layers.empty()) layers.emplace_back(default_layer);
  std::ranges::sort(layers);
  layers.erase(std::unique(layers.begin(), layers.end()), layers.end());
  Filter filter;
  filter.dialect_ = Dialect::named;
  filter.names_ = std::move(layers);
  filter.group_ = group;
  return filter;
}

Filter Filter::default_of(Dialect dialect, bool is_static) {
  if (dialect == Dialect::named) return from_names({});
  const DialectInfo& row = info(dialect);
  return is_static ? from_bits(dialect, row.static_layers, row.static_mask)
                   : from_bits(dialect, row.default_layers, row.default_mask);
}

std::size_t FilterHash::operator()(const Filter& filter) const {
  std::uint64_t hash = scramble(scramble(filter.layers()) + filter.mask()) + static_cast<std::uint64_t>(filter.group());
  for (const std::string& layer : filter.names()) hash = scramble(hash) + std::hash<std::string>{}(layer);
  return static_cast<std::size_t>(scramble(hash));
}

}  // namespace tamis
