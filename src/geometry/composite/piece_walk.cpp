#include "geometry/composite/piece_walk.hpp"

#include "spatial/static_tree_search.hpp"

namespace tamis::composite {
namespace {

template <int D>
void with_part(const Piece<D>& whole, std::uint32_t index, FunctionRef<void(const Piece<D>&)> visit) {
  const PartsData<D>& parts = as<PartsData>(whole.shape);
  const std::uint32_t part = whole.is_whole ? index : whole.part;
  if (parts.type == ShapeType::compound) {
    const ChildShape<D>& child = parts.children[index];
    return visit({child.shape.data(), whole.movement, whole.pose * child.pose, whole.local * child.pose, part,
                  whole.rank + parts.pieces_before[index], false});
  }
  const auto visit_flat = [&](const ShapeData<D>& flat) {
    visit({flat, whole.movement, whole.pose, whole.local, part, whole.rank + index, false});
  };
  const std::array<Vec<D>, D> corners = parts.corners_of(index);
  if constexpr (D == 2) {
    AxialData<2> segment(corners[0], corners[1]);
    segment.type = ShapeType::mesh;
    visit_flat(segment);
  } else {
    visit_flat(TriangleData(corners[0], corners[1], corners[2]));
  }
}

template <int D>
bool has_unbounded_part(const Piece<D>& piece) {
  return piece.shape.core == Core::composite && !as<PartsData>(piece.shape).tree.unbounded().empty();
}

template <int D>
bool turns(const Piece<D>& piece) {
  return piece.movement.turn != decltype(piece.movement.turn){};
}

}  // namespace

template <int D>
void PieceWalk<D>::run(const Piece<D>& a, const Piece<D>& b) {
  if (limit_ == StaticTree<D>::stop) return;
  const bool open_a = a.shape.core == Core::composite, open_b = b.shape.core == Core::composite;
  if (!open_a && !open_b) {
    limit_ = test_(a, b);
  } else if (!open_b || has_unbounded_part(a)) {
    run_parts(a, b, [&](const Piece<D>& part) { run(part, b); });
  } else if (!open_a || has_unbounded_part(b)) {
    run_parts(b, a, [&](const Piece<D>& part) { run(a, part); });
  } else {
    run_part_pairs(a, b);
  }
}

template <int D>
void PieceWalk<D>::run_parts(const Piece<D>& whole, const Piece<D>& other, PartVisit visit) {
  const PartsData<D>& parts = as<PartsData>(whole.shape);
  const auto visit_part = [&](std::uint32_t index) {
    with_part(whole, index, visit);
    return limit_;
  };
  if (has_unbounded_part(whole)) {
    for (std::uint32_t index = 0; index < parts.children.size(); ++index) visit_part(index);
    return;
  }
  const bool timed = measure_ == Measure::time;
  const bool is_halfspace = other.shape.core == Core::halfspace;
  if (is_halfspace || measure_ == Measure::distance_in_order || turns(whole) || turns(other)) {
    const Gauge<D> gauge(whole, other, timed);
    const Aabb<D> other_box = convex_bounds(other.shape, Pose<D>{});
    const auto bound = [&](const Aabb<D>& box) {
      return is_halfspace ? gauge.to_halfspace(box, as<HalfspaceData>(other.shape).normal) : gauge(box, other_box);
    };
    return search_items<D>(StaticBranch<D>::root(parts.tree), bound, limit_,
                           [&](std::uint32_t index) { visit_part(index); });
  }
  const Aabb<D> box =
      inflated(convex_bounds(other.shape, to_local(whole.pose, other.pose)), Gauge<D>::slack(whole, other));
  if (!timed) return parts.tree.within(box, limit_, visit_part);
  const Vec<D> velocity = inverse(whole.pose.rotation) * (other.movement.translation - whole.movement.translation);
  parts.tree.cast({box, velocity, limit_}, visit_part);
}

template <int D>
void PieceWalk<D>::run_part_pairs(const Piece<D>& a, const Piece<D>& b) {
  const auto visit = [&](std::uint32_t in_a, std::uint32_t in_b) {
    with_part<D>(a, in_a,
                 [&](const Piece<D>& of_a) { with_part<D>(b, in_b, [&](const Piece<D>& of_b) { run(of_a, of_b); }); });
  };
  search_item_pairs(StaticBranch<D>::root(as<PartsData>(a.shape).tree),
                    StaticBranch<D>::root(as<PartsData>(b.shape).tree), Gauge<D>(a, b, measure_ == Measure::time),
                    limit_, visit);
}

template class PieceWalk<2>;
template class PieceWalk<3>;

}  // namespace tamis::composite
