#pragma once

#include "motion/surroundings.hpp"

namespace tamis {

/// `Mover::move`, among obstacles from anywhere.
template <int D>
Move<D> move_and_slide(Surroundings<D>& surroundings, const Vec<D>& position, const Vec<D>& displacement);

}  // namespace tamis
