#pragma once

#include <cstdint>
#include <span>

#include "convex/batch.hpp"
#include "world/contacts/pair_rules.hpp"
#include "world/contacts/writer.hpp"

namespace tamis {

struct KeyedHint {
  std::uint64_t key;
  PairHint hint;
};

/// What the narrow phase starts from.
template <int D>
struct NarrowPhaseInput {
  const WorldState<D>& world;
  const PairRules<D>& rules;
  const ContactTable<D>& old;        ///< has every contact of an edited collider
  std::span<const KeyedHint> hints;  ///< from the last step, by key
};

/// Where it appends what it finds.
template <int D>
struct NarrowPhaseOutput {
  ContactTable<D>& table;
  Events& events;
  Buffer<KeyedHint>& hints;
};

struct NarrowPhaseCounts {
  std::size_t tested = 0, made = 0, recycled = 0;
};

/// Tests packed pairs in ascending order, and writes the contacts that follow the old ones from `first_key` up to
/// `end_key`.
template <int D>
NarrowPhaseCounts run_narrow_phase(const NarrowPhaseInput<D>& input, std::span<const std::uint64_t> pairs,
                                   std::uint64_t first_key, std::uint64_t end_key, const NarrowPhaseOutput<D>& output);

/// The handles, user data and responses of a pair that the pair cache holds.
template <int D>
Touch touch_of(const WorldState<D>& world, std::uint32_t a, std::uint32_t b);

}  // namespace tamis
