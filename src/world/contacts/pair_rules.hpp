#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/id_set.hpp"
#include "tamis/filter/dialect.hpp"
#include "tamis/geometry/distance.hpp"
#include "tamis/geometry/manifold.hpp"

namespace tamis {

template <int D>
struct WorldState;

/// What the narrow phase found of one pair. There are manifolds only where they are wanted.
template <int D>
struct Finding {
  std::optional<Separation<D>> contact;
  std::vector<Manifold<D>> manifolds;
};

/// What a does on meeting b, for a pair that the pair cache holds.
template <int D>
Response cached_response(const WorldState<D>& world, std::uint32_t a, std::uint32_t b);

/// What a world adds to the geometry of two shapes: a negative margin, one-sided colliders, and static colliders that
/// lie flush. Once prepared, it is safe from many threads.
template <int D>
class PairRules {
 public:
  /// Takes the packed pairs to be tested. With a moving collider's pair with a static one, they have all its others.
  void prepare(const WorldState<D>& world, std::span<const std::uint64_t> pairs);

  /// False where `apply` would change nothing.
  bool may_apply(std::uint32_t a, std::uint32_t b) const { return any_may_apply_ && concerns(a, b); }
  /// The same, and more often false, for a pair that `may_apply` to and that is convex with this manifold.
  bool may_change(std::uint32_t a, std::uint32_t b, const Manifold<D>& manifold) const;
  /// Corrects a finding that has a contact, or takes the contact away.
  void apply(std::uint32_t a, std::uint32_t b, Finding<D>& finding) const;

 private:
  bool concerns(std::uint32_t a, std::uint32_t b) const;
  bool may_drop_points(std::uint32_t a, std::uint32_t b) const;
  /// Leaves in `statics_near_` only those that block their mover, and only where it has several.
  void keep_blockers_of_many();
  /// Whether one of the two is static and blocks the other, which is near more such colliders than that.
  bool may_have_seam(std::uint32_t a, std::uint32_t b) const;
  /// The entries of `statics_near_` for a moving collider.
  std::span<const std::uint64_t> statics_near(std::uint32_t mover) const;

  const WorldState<D>* world_ = nullptr;
  bool any_may_apply_ = false;
  /// Each moving collider, in the high half, with each static one that blocks it and whose box it overlaps; ascending.
  std::vector<std::uint64_t> statics_near_;
  IdSet near_many_;                        ///< the moving colliders with more than one of those
  std::vector<std::uint32_t> first_near_;  ///< by collider; for those in `near_many_`, their place in `statics_near_`
};

}  // namespace tamis
