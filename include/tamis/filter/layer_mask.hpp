#pragma once

#include <cstdint>
#include <initializer_list>

#include "tamis/core/error.hpp"

namespace tamis {

/// A set of the layers 0 to 63, as in Drag[en]gine. It serves any grouping and needs no world.
/// A layer outside that range is an error.
class LayerMask {
 public:
  /// Empty: matches nothing.
  constexpr LayerMask() = default;

  static constexpr LayerMask of(std::initializer_list<int> layers) {
    LayerMask mask;
    for (const int layer : layers) mask.set(layer);
    return mask;
  }
  static constexpr LayerMask from_value(std::uint64_t value) {
    LayerMask mask;
    mask.value_ = value;
    return mask;
  }
  static constexpr LayerMask all() { return from_value(~std::uint64_t{0}); }

  constexpr LayerMask& set(int layer) { return *this = from_value(value_ | bit(layer)); }
  constexpr LayerMask& clear(int layer) { return *this = from_value(value_ & ~bit(layer)); }
  constexpr bool test(int layer) const { return (value_ & bit(layer)) != 0; }
  /// Whether the two share a layer.
  constexpr bool matches(LayerMask other) const { return (value_ & other.value_) != 0; }
  constexpr bool empty() const { return value_ == 0; }
  constexpr std::uint64_t value() const { return value_; }

  friend constexpr LayerMask operator|(LayerMask a, LayerMask b) { return from_value(a.value_ | b.value_); }
  friend constexpr LayerMask operator&(LayerMask a, LayerMask b) { return from_value(a.value_ & b.value_); }
  friend constexpr LayerMask operator~(LayerMask a) { return from_value(~a.value_); }
  friend constexpr bool operator==(LayerMask, LayerMask) = default;

 private:
  static constexpr std::uint64_t bit(int layer) {
    if (layer < 0 || layer > 63) fail("layer " + std::to_string(layer) + " is outside a LayerMask's range, 0 to 63");
    return std::uint64_t{1} << layer;
  }

  std::uint64_t value_ = 0;
};

}  // namespace tamis
