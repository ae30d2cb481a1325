// A layer table for a wish. It always exists: at worst each class gets a layer of its own.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>

#include "audit/convert/compile.hpp"

namespace tamis::audit {
namespace {

/// Layer names, and the layer of each entry of a wish.
struct Layering {
  std::vector<std::string> names;
  std::vector<std::size_t> layer_of;

  void assign(const std::string& name) {
    const auto [known, added] = positions_.try_emplace(name, names.size());
    if (added) names.push_back(name);
    layer_of.push_back(known->second);
  }
  bool has(const std::string& name) const { return positions_.contains(name); }

 private:
  std::map<std::string, std::size_t> positions_;
};

/// The name of the one layer that an entry is on; empty where it is on several, or that layer has no name.
std::string sole_layer(const Wish& wish, std::size_t a) {
  const Filter& filter = wish.filter(a);
  if (filter.names().size() == 1) return filter.names().front();
  const std::vector<std::string>& names = wish.source->scheme().layers();
  const auto bit = static_cast<std::size_t>(std::countr_zero(filter.layers()));
  return std::has_single_bit(filter.layers()) && bit < names.size() ? names[bit] : std::string();
}

std::optional<Layering> own_layers(const Wish& wish) {
  Layering layering;
  for (std::size_t a = 0; a < wish.size(); ++a) {
    const std::string name = sole_layer(wish, a);
    if (name.empty()) return std::nullopt;
    layering.assign(name);
  }
  return layering;
}

/// A layer for each distinct row, named after its first entry's layer or, failing that, after the entry.
Layering layer_per_row(const Wish& wish) {
  Layering layering;
  std::map<std::string, std::string> name_by_row;
  for (std::size_t a = 0; a < wish.size(); ++a) {
    std::string row(wish.size(), '\0');
    for (std::size_t b = 0; b < wish.size(); ++b) row[b] = wish.at(a, b) ? static_cast<char>(*wish.at(a, b)) : '?';
    std::string& name = name_by_row[std::move(row)];
    if (name.empty()) {
      const auto taken = [&] { return name.empty() || name == "*" || layering.has(name); };
      const std::string& entry = wish.source->name(wish.entries[a]);
      name = sole_layer(wish, a);
      if (taken()) name = entry;
      for (int copy = 2; taken(); ++copy) name = fmt::format("{}-{}", entry, copy);
    }
    layering.assign(name);
  }
  return layering;
}

/// The commonest response as a rule for all, then the exceptions. Nothing where two layers would need two responses.
std::optional<std::vector<LayerRule>> rules_for(const Wish& wish, const Layering& layering) {
  const std::size_t count = layering.names.size();
  std::vector<std::optional<Response>> table(count * count);
  std::array<std::size_t, 3> uses{};
  for (std::size_t a = 0; a < wish.size(); ++a) {
    for (std::size_t b = 0; b < wish.size(); ++b) {
      const std::optional<Response>& wanted = wish.at(a, b);
      std::optional<Response>& cell = table[layering.layer_of[a] * count + layering.layer_of[b]];
      if (!wanted || cell == wanted) continue;
      if (cell) return std::nullopt;
      cell = wanted;
      ++uses.at(static_cast<std::size_t>(*wanted));
    }
  }
  const Response usual = uses.front() > uses.back() ? Response::ignore : Response::block;
  std::vector<LayerRule> rules;
  if (usual != Response::block) rules.push_back({"*", "*", usual});
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = a; b < count; ++b) {
      const Response response = table[a * count + b].value_or(usual);
      if (response != usual) rules.push_back({layering.names[a], layering.names[b], response});
    }
  }
  return rules;
}

/// The source's own scheme, where it is `named` and already grants the wish.
std::optional<Compiled> unchanged_table(const Wish& wish) {
  const Sieve& sieve = wish.source->sieve();
  if (sieve.scheme().dialect() != Dialect::named) return std::nullopt;
  const auto class_at = [&](std::size_t a) -> const Sieve::Class& {
    return sieve.classes()[sieve.members()[wish.entries[a]].class_id];
  };
  Compiled result{sieve.scheme(), {}, 0, true};
  std::set<std::string> used;
  for (std::size_t a = 0; a < wish.size(); ++a) {
    for (std::size_t b = a; b < wish.size(); ++b) {
      if (wish.at(a, b) && wish.at(a, b) != sieve.by_layers(class_at(a), class_at(b))) return std::nullopt;
    }
    const std::vector<std::string>& names = wish.filter(a).names();
    result.filters.push_back(Filter::from_names(names));
    used.insert(names.begin(), names.end());
  }
  result.bits = static_cast<int>(used.size());
  return result;
}

}  // namespace

Compiled compile_named(const Wish& wish) {
  if (auto unchanged = unchanged_table(wish)) return std::move(*unchanged);
  std::optional<Layering> layering = own_layers(wish);
  std::optional<std::vector<LayerRule>> rules = layering ? rules_for(wish, *layering) : std::nullopt;
  const bool kept_layers = rules.has_value();
  if (!kept_layers) {
    layering = layer_per_row(wish);
    rules = rules_for(wish, *layering);
  }
  Compiled result{Scheme(Dialect::named, layering->names, std::move(rules).value()),
                  {},
                  static_cast<int>(layering->names.size()),
                  kept_layers};
  for (const std::size_t layer : layering->layer_of)
    result.filters.push_back(Filter::from_names({layering->names[layer]}));
  return result;
}

}  // namespace tamis::audit
