#pragma once

// Random filters for property tests, and the pair rules written out plainly to check the library against.

#include <algorithm>
#include <string>
#include <vector>

#include "tamis/core/random.hpp"
#include "tamis/filter/sieve.hpp"

namespace tamis::test {

inline std::string random_layer(Random& random, std::uint32_t layers) { return std::to_string(random.below(layers)); }

/// A `named` scheme sometimes has more than 64 layers, which then share bits.
inline Scheme random_scheme(Random& random, Dialect dialect) {
  if (dialect != Dialect::named) return dialect;
  std::vector<LayerRule> rules;
  const std::uint32_t layers = random.chance(0.5) ? 6 : 100;
  const auto layer = [&](std::uint32_t among) { return random.chance(0.05) ? "*" : random_layer(random, among); };
  for (std::uint32_t i = 0; i < layers * 2; ++i) {
    const std::uint32_t among = i % 8 == 0 ? 6 : layers;
    rules.push_back({layer(among), layer(among), static_cast<Response>(random.below(4) % 3)});
  }
  return {dialect, {}, rules};
}

inline Filter random_filter(Random& random, Dialect dialect) {
  const DialectInfo& row = info(dialect);
  std::int64_t group = 0;
  if (row.group_rule != GroupRule::none && random.chance(0.3)) group = std::int64_t{random.below(5)} - 2;
  if (row.group_bits == 64 && random.chance(0.2)) group += std::int64_t{random.below(2)} << 32;
  if (dialect == Dialect::named) {
    std::vector<std::string> layers(1 + random.below(2));
    for (std::string& layer : layers) layer = random_layer(random, random.chance(0.8) ? 6 : 100);
    return Filter::from_names(layers, group);
  }
  const auto bits = [&] {
    const std::uint64_t low = random.chance(0.5) ? std::uint64_t{1} << random.below(3) : random.below(8);
    const std::uint64_t few = low | std::uint64_t{random.chance(0.2) ? 1U : 0U} << (row.bits - 1);
    return random.chance(0.2) ? ~few & row.all_bits() : few;
  };
  const std::uint64_t layers = bits();
  return Filter::from_bits(dialect, layers, bits(), group);
}

inline Response plain_named_response(const std::vector<LayerRule>& rules, const Filter& a, const Filter& b) {
  const auto matches = [](const std::string& pattern, const std::string& layer) {
    return pattern == "*" || pattern == layer;
  };
  Response weakest = Response::block;
  for (const std::string& p : a.names()) {
    for (const std::string& q : b.names()) {
      Response response = Response::block;
      for (const LayerRule& rule : rules) {
        if ((matches(rule.a, p) && matches(rule.b, q)) || (matches(rule.a, q) && matches(rule.b, p))) {
          response = rule.response;
        }
      }
      weakest = std::min(weakest, response);
    }
  }
  return weakest;
}

inline Response plain_layers_response(const Scheme& scheme, const Filter& a, const Filter& b) {
  const bool a_sees = (a.mask() & b.layers()) != 0;
  const bool b_sees = (b.mask() & a.layers()) != 0;
  bool blocks = a_sees && b_sees;
  switch (scheme.dialect()) {
    case Dialect::named:
      return plain_named_response(scheme.rules(), a, b);
    case Dialect::medyan:
      blocks = !a_sees && !b_sees;
      break;
    case Dialect::godot3:
    case Dialect::mujoco:
    case Dialect::ode:
      blocks = a_sees || b_sees;
      break;
    case Dialect::godot4:
      blocks = a_sees;
      break;
    default:
      break;
  }
  return blocks ? Response::block : Response::ignore;
}

/// For traits whose filters are set.
inline Verdict plain_verdict(const Scheme& scheme, const Traits& a, const Traits& b, bool included, bool excluded) {
  const auto met = [&](Response response, Rule rule) {
    return Verdict{response == Response::block && (a.sensor || b.sensor) ? Response::overlap : response, rule};
  };
  if (!a.enabled || !b.enabled) return {Response::ignore, Rule::disabled};
  if (a.env && b.env && a.env != b.env) return {Response::ignore, Rule::env};
  if (included) return met(Response::block, Rule::include);
  if (excluded) return {Response::ignore, Rule::exclude};
  if (a.body && a.body == b.body) return {Response::ignore, Rule::body};
  if (a.is_static && b.is_static) return {Response::ignore, Rule::both_static};
  if (a.filter.group() != 0 && a.filter.group() == b.filter.group()) {
    const bool forced = scheme.dialect() != Dialect::chipmunk && a.filter.group() > 0;
    return met(forced ? Response::block : Response::ignore, Rule::group);
  }
  return met(plain_layers_response(scheme, a.filter, b.filter), Rule::layers);
}

/// Draws traits from a palette of filters, using each feature in some scenes only: each has a path of its own.
class TraitsSource {
 public:
  TraitsSource(Random& random, Dialect dialect) : random_(random) {
    palette_.resize(std::size_t{1} << random.below(7));
    for (Filter& filter : palette_) filter = random_filter(random, dialect);
    for (double* share : {&static_share_, &body_share_, &env_share_, &odd_share_}) {
      *share = random.chance(0.5) ? 0 : random.uniform();
    }
  }

  Traits draw() {
    Traits traits{palette_[random_.below(static_cast<std::uint32_t>(palette_.size()))]};
    traits.is_static = random_.chance(static_share_);
    traits.sensor = random_.chance(odd_share_ / 4);
    traits.enabled = !random_.chance(odd_share_ / 4);
    if (random_.chance(body_share_)) traits.body = random_.below(4);
    if (random_.chance(env_share_)) traits.env = random_.below(12);
    return traits;
  }

 private:
  Random& random_;
  std::vector<Filter> palette_;
  double static_share_ = 0, body_share_ = 0, env_share_ = 0, odd_share_ = 0;
};

}  // namespace tamis::test
