#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "geometry/ray/probe.hpp"

namespace tamis::ray {

inline constexpr std::size_t rays_a_job = 16 * batch_size;

/// Takes up to `batch_size` valid rays, and where each stands in the whole list.
template <int D>
using BatchWork = FunctionRef<void(std::span<const Ray<D>> rays, const std::size_t* places)>;

/// Checks the rays and shares them out. Where the scene's `pieces` would overflow the cache, rays that start near each
/// other go together. With 0 pieces, each job of `rays_a_job` gets its own stretch of the list, in order.
template <int D>
void for_each_batch(const Executor& executor, std::span<const Ray<D>> rays, std::uint64_t pieces, BatchWork<D> work);

void require_room(std::size_t rays, std::size_t hits);

}  // namespace tamis::ray
