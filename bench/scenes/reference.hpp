#pragma once

#include <cstdint>
#include <span>

#include "scenes/box_scene.hpp"
#include "support/answer.hpp"
#include "tamis/core/function_ref.hpp"

namespace tamis::bench {

/// Calls `visit(a, b)` once for each pair of overlapping boxes that may meet, with a < b. It uses a plain binary tree
/// and its own pair rules, and none of Tamis's.
void for_each_reference_pair(std::span<const Aabb3> boxes, std::span<const Tag> tags,
                             FunctionRef<void(std::uint32_t, std::uint32_t)> visit);

Answer reference_answer(const BoxScene& scene);

}  // namespace tamis::bench
