// Bits for a wish: the user's own where they carry over, and otherwise few.

#include <algorithm>
#include <bit>

#include "audit/convert/compile.hpp"

namespace tamis::audit {
namespace {

/// Codes with the names of their bits.
struct Layout {
  Codes codes;
  std::vector<std::string> names;
};

Demand demand_of(const Wish& wish, MaskRule rule) {
  const bool block_list = rule == MaskRule::neither;
  Demand demand(block_list ? MaskRule::either : rule, wish.size());
  for (std::size_t a = 0; a < wish.size(); ++a) {
    for (std::size_t b = 0; b < wish.size(); ++b) {
      if (const auto& response = wish.at(a, b)) {
        demand.set(a, b, (*response == Response::ignore) == block_list ? Need::meet : Need::apart);
      }
    }
  }
  return demand;
}

/// Named layers become bits at their places in the list of layers, or else in the order of their use.
std::optional<Layout> layout_of_names(const Wish& wish) {
  const std::vector<std::string>& listed = wish.source->scheme().layers();
  Layout layout{Codes(wish.size()), listed.size() < 64 ? listed : std::vector<std::string>{}};
  for (std::size_t a = 0; a < wish.size(); ++a) {
    for (const std::string& layer : wish.filter(a).names()) {
      const auto bit = static_cast<std::size_t>(std::ranges::find(layout.names, layer) - layout.names.begin());
      if (bit == 64) return std::nullopt;
      if (bit == layout.names.size()) layout.names.push_back(layer);
      layout.codes[a].layers |= std::uint64_t{1} << bit;
    }
  }
  return layout;
}

std::optional<Layout> layout_of(const Wish& wish) {
  const Scheme& scheme = wish.source->scheme();
  if (scheme.dialect() == Dialect::named) return layout_of_names(wish);
  Layout layout{{}, scheme.layers()};
  for (std::size_t a = 0; a < wish.size(); ++a)
    layout.codes.push_back({wish.filter(a).layers(), wish.filter(a).mask()});
  return layout;
}

/// Fits a layout into a dialect of another width. "All" stays all, and gaps close only where layers would fall off.
Layout fitted(Layout layout, const DialectInfo& source, const DialectInfo& target) {
  const Codes original = layout.codes;
  const auto is_all = [&](std::uint64_t bits) { return source.bits != 0 && bits == source.all_bits(); };
  std::uint64_t used = 0;
  for (const Code& code : original) used |= is_all(code.layers) ? 0 : code.layers;
  if (used > target.all_bits()) {
    layout.codes = packed(std::move(layout.codes), used);
    std::vector<std::string> names;
    for (std::size_t bit = 0; bit < layout.names.size(); ++bit) {
      if ((used >> bit & 1) != 0) names.push_back(layout.names[bit]);
    }
    layout.names = std::move(names);
  }
  layout.names.resize(std::min(layout.names.size(), static_cast<std::size_t>(target.bits)));
  for (std::size_t a = 0; a < original.size(); ++a) {
    Code& code = layout.codes[a];
    code.layers = (is_all(original[a].layers) ? ~std::uint64_t{0} : code.layers) & target.all_bits();
    code.mask = (is_all(original[a].mask) ? ~std::uint64_t{0} : code.mask) & target.all_bits();
  }
  return layout;
}

/// Keeps the layers, and changes each mask to see whom it must and nobody that it must not, as far as that can be.
Codes with_mended_masks(const Demand& demand, Codes codes) {
  for (std::size_t a = 0; a < codes.size(); ++a) {
    std::uint64_t wanted = 0, forbidden = 0;
    for (std::size_t b = 0; b < codes.size(); ++b) {
      if (demand.at(a, b) == Need::apart) forbidden |= codes[b].layers;
    }
    codes[a].mask &= ~forbidden;
    for (std::size_t b = 0; b < codes.size(); ++b) {
      if (demand.at(a, b) == Need::meet && !codes[a].sees(codes[b])) wanted |= codes[b].layers;
    }
    codes[a].mask |= wanted & ~forbidden;
  }
  return codes;
}

/// Covers the pairs that still do not meet with bits above the first `taken`.
Codes with_added_layers(const Demand& demand, Codes codes, int taken, int max_bits) {
  Demand rest = demand;
  for (std::size_t a = 0; a < codes.size(); ++a) {
    for (std::size_t b = 0; b < codes.size(); ++b) {
      if (demand.at(a, b) == Need::meet && demand.holds(codes, a, b)) rest.set(a, b, Need::free);
    }
  }
  const Codes added = cover_greedily(rest, max_bits - taken);
  const std::uint64_t new_bits = used_layers(added) << taken;
  for (std::size_t a = 0; a < codes.size(); ++a) {
    codes[a] = {codes[a].layers | added[a].layers << taken, (codes[a].mask & ~new_bits) | added[a].mask << taken};
  }
  return codes;
}

bool is_godot(const DialectInfo& dialect) {
  return dialect.dialect == Dialect::godot3 || dialect.dialect == Dialect::godot4;
}

std::optional<Codes> carry_over(const Demand& demand, const Layout& layout, const DialectInfo& source,
                                const DialectInfo& target) {
  Codes codes = layout.codes;
  if (source.bits != 0 && (source.pair_rule == MaskRule::neither) != (target.pair_rule == MaskRule::neither)) {
    for (Code& code : codes) code.mask = ~code.mask & target.all_bits();
  }
  if (demand.holds(codes)) return codes;
  codes = with_mended_masks(demand, std::move(codes));
  // A Godot project's scripts and editor go on using its named layers, so those are worth a few more bits.
  if (is_godot(source) && is_godot(target) && !layout.names.empty()) {
    const int taken =
        std::max(static_cast<int>(layout.names.size()), static_cast<int>(std::bit_width(used_layers(codes))));
    codes = with_added_layers(demand, std::move(codes), taken, target.bits);
  }
  return demand.holds(codes) ? std::optional(std::move(codes)) : std::nullopt;
}

/// Codes that follow from the source's bits, for the search to start from. With layers and masks side by side, each
/// direction sees what either saw before, which turns an OR rule into an AND rule in twice the bits.
std::vector<Codes> seeds_from(const Codes& original) {
  const Codes lean = packed(original, live_bits(original));
  const int bits = std::popcount(live_bits(original));
  if (bits > 32) return {lean};
  Codes doubled = lean;
  for (Code& code : doubled) code = {code.layers | code.mask << bits, code.mask | code.layers << bits};
  return {lean, doubled};
}

Compiled compiled_from(const Layout& layout, Dialect dialect, bool kept_layers) {
  Compiled result{Scheme(dialect, layout.names), {}, std::popcount(used_layers(layout.codes)), kept_layers};
  for (const Code& code : layout.codes) result.filters.push_back(Filter::from_bits(dialect, code.layers, code.mask));
  return result;
}

}  // namespace

Compiled compile_bits(const Wish& wish, const DialectInfo& target, bool fewest_bits) {
  const Demand demand = demand_of(wish, target.pair_rule);
  const DialectInfo& source = wish.source->scheme().info();
  std::vector<Codes> seeds;
  if (const std::optional<Layout> original = layout_of(wish)) {
    const Layout layout = fitted(*original, source, target);
    seeds = seeds_from(original->codes);
    if (auto codes = carry_over(demand, layout, source, target)) {
      if (!fewest_bits) return compiled_from({std::move(*codes), layout.names}, target.dialect, true);
      seeds.push_back(std::move(*codes));
    }
  }
  if (auto codes = search_codes(demand, target.bits, seeds)) {
    return compiled_from({std::move(*codes), {}}, target.dialect, false);
  }

  const Codes nearest = cover_greedily(demand, target.bits);
  Compiled result = compiled_from({nearest, {}}, target.dialect, false);
  for (std::uint32_t a = 0; a < demand.size(); ++a) {
    for (std::uint32_t b = demand.rule() == MaskRule::one_way ? 0 : a; b < demand.size(); ++b) {
      if (!demand.holds(nearest, a, b)) result.wrong.emplace_back(a, b);
    }
  }
  return result;
}

}  // namespace tamis::audit
