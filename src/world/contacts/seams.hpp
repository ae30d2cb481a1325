#pragma once

#include <cstdint>
#include <span>

#include "world/contacts/pair_rules.hpp"

namespace tamis {

/// Static colliders that lie flush are one surface for whatever they all block. This mends or drops the contact of a
/// moving and a static collider where another hides it. `near` has, in the low halves and ascending, the static
/// colliders that are near the moving one and block it, this pair's among them.
template <int D>
void mend_seams(const WorldState<D>& world, std::uint32_t a, std::uint32_t b, std::span<const std::uint64_t> near,
                Finding<D>& finding);

/// True only where `mend_seams` would leave the manifold of two convex colliders as it is.
template <int D>
bool is_clear_of_seams(const WorldState<D>& world, std::uint32_t a, std::uint32_t b,
                       std::span<const std::uint64_t> near, const Manifold<D>& manifold);

}  // namespace tamis
