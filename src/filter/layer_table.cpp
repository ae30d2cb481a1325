#include "filter/layer_table.hpp"

#include <algorithm>
#include <utility>

#include "tamis/core/text.hpp"

namespace tamis {
namespace {

std::uint64_t unordered_key(std::uint32_t a, std::uint32_t b) {
  return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

}  // namespace

LayerTable::LayerTable(std::vector<std::string> layers, std::vector<LayerRule> rules)
    : layers_(std::move(layers)), rules_(std::move(rules)) {
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    if (!layers_[i].empty()) positions_.emplace(layers_[i], i);
  }
  ids_.emplace(any_layer, wildcard);
  const auto intern = [&](const std::string& layer) {
    return ids_.emplace(layer, static_cast<std::uint32_t>(ids_.size())).first->second;
  };
  std::uint32_t count = 0;
  for (const LayerRule& rule : rules_) {
    const std::uint32_t a = intern(rule.a);
    last_rule_[unordered_key(a, intern(rule.b))] = ++count;
  }
  for (std::uint32_t id = 0; id < ids_.size(); ++id) {
    last_wildcard_rule_.push_back(std::max(last_rule(id, wildcard), last_rule(wildcard, wildcard)));
  }

  constexpr std::size_t most_compared = 1024;  // beyond this, comparing all with all costs more than it prunes
  const bool compared = ids_.size() <= most_compared;
  bits_met_.assign(ids_.size(), compared ? 0 : UINT64_MAX);
  for (std::uint32_t a = 0; compared && a < ids_.size(); ++a) {
    for (std::uint32_t b = 0; b < ids_.size(); ++b) {
      if (weakest({&a, 1}, {&b, 1}).response != Response::ignore) bits_met_[a] |= bit_of(b);
    }
  }
}

std::uint64_t LayerTable::bits_met_by(std::span<const std::uint32_t> ids) const {
  std::uint64_t bits = UINT64_MAX;
  for (const std::uint32_t id : ids) bits &= bits_met_[id];
  return bits;
}

std::optional<std::size_t> LayerTable::position(std::string_view layer) const {
  const auto found = positions_.find(layer);
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

Problem LayerTable::check_name(std::string_view layer) const {
  if (layer.empty()) return "a layer's name must not be empty";
  if (layer == any_layer) return "'*' stands for any layer in a rule, and cannot be a layer's name";
  if (layers_.empty() || layer == default_layer || positions_.contains(layer)) return {};
  return unknown_layer_message(layer);
}

std::string LayerTable::unknown_layer_message(std::string_view layer) const {
  std::vector<std::string_view> known;
  for (const std::string& listed : layers_) {
    if (!listed.empty()) known.emplace_back(listed);
  }
  return unknown_word_message("layer", layer, known);
}

std::vector<std::uint32_t> LayerTable::ids_of(const std::vector<std::string>& names) const {
  std::vector<std::uint32_t> ids;
  ids.reserve(names.size());
  for (const std::string& layer : names) {
    const auto found = ids_.find(layer);
    ids.push_back(found == ids_.end() ? wildcard : found->second);
  }
  return ids;
}

std::uint32_t LayerTable::last_rule(std::uint32_t a, std::uint32_t b) const {
  const auto found = last_rule_.find(unordered_key(a, b));
  return found == last_rule_.end() ? 0 : found->second;
}

LayerTable::Match LayerTable::weakest(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) const {
  Match weakest;
  if (rules_.empty()) return weakest;
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::uint32_t last =
          std::max({last_rule(a[i], b[j]), last_wildcard_rule_[a[i]], last_wildcard_rule_[b[j]]});
      if (last == 0) continue;
      const LayerRule& rule = rules_[last - 1];
      if (weakest.rule == nullptr || rule.response < weakest.response) weakest = {rule.response, i, j, &rule};
    }
  }
  return weakest;
}

}  // namespace tamis
