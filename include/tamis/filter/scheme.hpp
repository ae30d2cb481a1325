#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tamis/core/error.hpp"
#include "tamis/filter/filter.hpp"

namespace tamis {

/// The ladder of pair rules. The first that applies decides.
enum class Rule : std::uint8_t { disabled, env, include, exclude, body, both_static, group, layers };

/// As in files and output: `both_static` is "static".
std::string_view name(Rule rule);

struct Verdict {
  Response response;
  Rule rule;

  friend constexpr bool operator==(const Verdict&, const Verdict&) = default;
};

/// A rule of the `named` dialect. "*" stands for any layer, and for two layers the last matching rule wins.
struct LayerRule {
  std::string a, b;
  Response response = Response::ignore;

  friend bool operator==(const LayerRule&, const LayerRule&) = default;
};

class LayerTable;

/// A dialect with a project's layer names and, for `named`, its rules. Immutable and cheap to copy.
class Scheme {
 public:
  /// In a bit dialect a name's position in `layers` is its bit, and an empty name leaves a gap.
  /// In `named`, giving `layers` makes every other name (but "default") an error.
  Scheme(Dialect dialect = Dialect::named, std::vector<std::string> layers = {}, std::vector<LayerRule> rules = {});
  /// What the constructor would refuse.
  static Problem check(Dialect dialect, const std::vector<std::string>& layers, const std::vector<LayerRule>& rules);

  Dialect dialect() const { return info_->dialect; }
  const DialectInfo& info() const { return *info_; }
  const std::vector<std::string>& layers() const;
  const std::vector<LayerRule>& rules() const;

  /// Finds a filter of another dialect, a value that is too wide, or an unknown layer name.
  Problem check(const Filter& filter) const;
  /// `filter`, or the dialect's default where it is unset.
  Filter resolve(const Filter& filter, bool is_static = false) const;

  /// What `a` does on meeting `b`, by their groups and layers alone.
  Verdict decide(const Filter& a, const Filter& b) const;

  /// The value of one named layer in a bit dialect. An unknown name is an error.
  std::uint64_t bit(std::string_view layer) const;
  /// A set of bits for people, such as "0x6 (actor, bit 2)". Godot's layers are counted from 1, as in its editor.
  std::string describe(std::uint64_t bits) const;

 private:
  friend class Sieve;

  const DialectInfo* info_;
  std::shared_ptr<const LayerTable> table_;
};

}  // namespace tamis
