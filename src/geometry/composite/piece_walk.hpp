#pragma once

#include "geometry/composite/gauge.hpp"
#include "tamis/core/function_ref.hpp"

namespace tamis::composite {

/// Finds the pairs of convex pieces of two shapes that may be within a limit. Every query on meshes, chains and
/// compounds is this walk with its own test.
template <int D>
class PieceWalk {
 public:
  enum class Measure : std::uint8_t {
    distance,
    distance_in_order,  // in the same order on every CPU
    time,               // as the pieces' movements go on
  };
  /// Returns the limit from here on, or `StaticTree<D>::stop`.
  using Test = FunctionRef<double(const Piece<D>& a, const Piece<D>& b)>;

  PieceWalk(Measure measure, double limit, Test test) : measure_(measure), limit_(limit), test_(test) {}

  void run(const Piece<D>& a, const Piece<D>& b);

 private:
  using PartVisit = FunctionRef<void(const Piece<D>&)>;

  void run_parts(const Piece<D>& whole, const Piece<D>& other, PartVisit visit);
  void run_part_pairs(const Piece<D>& a, const Piece<D>& b);

  Measure measure_;
  double limit_;
  Test test_;
};

}  // namespace tamis::composite
