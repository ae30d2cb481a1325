#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "tamis/filter/sieve.hpp"
#include "tamis/world/contact.hpp"

namespace tamis {

/// A world as plain data, for storing. One restored from it takes the same handles and goes on with the same events.
/// It has no predicate and no executor.
template <int D>
struct WorldSnapshot {
  /// A place that handles point to. It is empty between a removal and the next addition there.
  template <class Content>
  struct Slot {
    std::uint32_t generation = 0;
    std::optional<Content> content{};
  };

  Scheme scheme{};
  double margin = 0;
  std::size_t max_pairs = 0;
  std::vector<Slot<ColliderDef<D>>> colliders{};
  std::vector<Slot<Pose<D>>> bodies{};
  std::vector<std::pair<std::uint32_t, std::uint32_t>> includes{};  ///< by index
  std::vector<std::pair<Party, Party>> excludes{};
  std::vector<Contact<D>> contacts{};
  std::vector<Touch> began{}, ended{};
};

}  // namespace tamis
