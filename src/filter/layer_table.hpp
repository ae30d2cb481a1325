#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tamis/filter/scheme.hpp"

namespace tamis {

inline constexpr std::string_view default_layer = "default";
inline constexpr std::string_view any_layer = "*";

/// A scheme's layer names, and its rules indexed by layer. Its size follows the rules, not the layers squared.
class LayerTable {
 public:
  /// Two layers of a pair of filters, by position in each, and the rule that holds between them.
  struct Match {
    Response response = Response::block;
    std::size_t a = 0, b = 0;
    const LayerRule* rule = nullptr;  ///< null where no rule matches
  };

  LayerTable(std::vector<std::string> layers, std::vector<LayerRule> rules);

  const std::vector<std::string>& layers() const { return layers_; }
  const std::vector<LayerRule>& rules() const { return rules_; }
  std::optional<std::size_t> position(std::string_view layer) const;
  /// Refuses a name that the list of layers, where there is one, lacks.
  Problem check_name(std::string_view layer) const;
  std::string unknown_layer_message(std::string_view layer) const;

  std::vector<std::uint32_t> ids_of(const std::vector<std::string>& names) const;
  /// The weakest response over all pairs of a layer of `a` and a layer of `b`.
  Match weakest(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) const;

  /// Layers as bits; past 64 they share them.
  static std::uint64_t bit_of(std::uint32_t id) { return std::uint64_t{1} << id % 64; }
  /// At least the bit of every layer that none of `ids` ignores.
  std::uint64_t bits_met_by(std::span<const std::uint32_t> ids) const;

 private:
  /// The id of "*", and of every layer that no rule names: only wildcard rules match those.
  static constexpr std::uint32_t wildcard = 0;

  /// One more than the index of the last rule that names exactly these two ids; 0 where there is none.
  std::uint32_t last_rule(std::uint32_t a, std::uint32_t b) const;

  std::vector<std::string> layers_;
  std::vector<LayerRule> rules_;
  std::map<std::string, std::size_t, std::less<>> positions_;
  std::map<std::string, std::uint32_t, std::less<>> ids_;
  std::vector<std::uint32_t> last_wildcard_rule_;  ///< by id, counted as in `last_rule`
  std::vector<std::uint64_t> bits_met_;            ///< by id
  std::unordered_map<std::uint64_t, std::uint32_t> last_rule_;
};

}  // namespace tamis
