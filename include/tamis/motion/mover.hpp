#pragma once

#include <optional>

#include "tamis/world/world.hpp"

namespace tamis {

/// A capsule that stands along `up`. In 2D, and by default, it is a circle seen from above.
template <int D>
struct MoverDef {
  double radius = 0.5;
  double height = 0;  ///< from end to end; anything up to twice the radius gives a ball
  /// Zero for a mover that floats: it has no ground, and slides along everything alike.
  Vec<D> up = default_up();
  double step_height = 0;  ///< the tallest ledge that it climbs
  double max_slope = 45;   ///< in degrees; anything steeper is a wall
  double max_drop = 0;     ///< it follows the ground down slopes and steps, and down drops of up to this

  static constexpr Vec<D> default_up() {
    Vec<D> axis;
    if (D == 3) axis.y = 1;
    return axis;
  }
};

/// A place where a mover meets a collider.
template <int D>
struct Surface {
  Vec<D> point{};
  Vec<D> normal{};  ///< unit, toward the mover
};

template <int D>
struct Move {
  Vec<D> position{};                         ///< of the mover's centre
  std::optional<Found<Surface<D>>> blocker;  ///< the last thing that stopped or turned it
  std::optional<Found<Surface<D>>> ground;   ///< what it stands on
  bool converged = true;                     ///< false where it is stuck inside something, or a cap ended it early
};

template <int D>
Problem check(const MoverDef<D>& def);

/// Move-and-slide over any world. It holds no position, so one serves any number of characters and threads.
template <int D>
class Mover {
 public:
  explicit Mover(const MoverDef<D>& def = {});

  const MoverDef<D>& def() const { return def_; }
  /// Centred on the origin. Give it to the character's own collider, and pass that collider as `QueryFilter::as`.
  const Shape<D>& shape() const { return shape_; }

  /// Moves the centre from `position` by `displacement`, of any length, keeping the part that runs along obstacles.
  /// The part along `up` is a jump or a fall. A mover that starts inside something is first pushed out.
  Move<D> move(const World<D>& world, const Vec<D>& position, const Vec<D>& displacement,
               const QueryFilter& filter = {}) const;

 private:
  template <int>
  friend class Surroundings;

  MoverDef<D> def_;
  Shape<D> shape_, core_;
  double slope_cos_ = 0, slope_tan_ = 0;
};

using Mover2 = Mover<2>;
using Mover3 = Mover<3>;

}  // namespace tamis
