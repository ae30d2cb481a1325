#include "filters.hpp"
#include "results.hpp"
#include "tamis/motion/boom.hpp"
#include "tamis/motion/mover.hpp"

namespace tamis::python {
namespace {

/// Moves each of many characters by itself, in a world that stays as it is.
template <int D>
nb::dict move_each(const Mover<D>& mover, const World<D>& world, const Numbers& positions, const Numbers& displacements,
                   const Query& query) {
  const auto from = rows_of<Vec<D>>(positions);
  const Spread by(rows_of<Vec<D>>(displacements), from.size());
  std::vector<Move<D>> moves(from.size());
  without_gil([&] {
    for (std::size_t i = 0; i < moves.size(); ++i) moves[i] = mover.move(world, from[i], by[i], query.filter());
  });
  const Found<Surface<D>> nothing;
  return Columns<Move<D>>(moves)
      .add("position", &Move<D>::position)
      .add("blocker", [&](const Move<D>& move) { return move.blocker.value_or(nothing).collider; })
      .add("blocker_normal", [&](const Move<D>& move) { return move.blocker.value_or(nothing).normal; })
      .add("ground", [&](const Move<D>& move) { return move.ground.value_or(nothing).collider; })
      .add("ground_normal", [&](const Move<D>& move) { return move.ground.value_or(nothing).normal; })
      .add("converged", &Move<D>::converged)
      .dict;
}

template <int D>
void bind_mover(nb::module_& module) {
  nb::class_<Mover<D>>(module, class_name<D>("Mover").c_str())
      .def("__init__",
           [](Mover<D>* self, double radius, double height, const Numbers& up, double step_height, double max_slope,
              double max_drop) {
             new (self) Mover<D>({radius, height, one_row<Vec<D>>(up), step_height, max_slope, max_drop});
           })
      .def("move", &move_each<D>)
      .def_static("place_camera", [](const World<D>& world, const Numbers& target, const Numbers& wanted, double radius,
                                     double margin, const Query& query) {
        const CameraPlace<D> place =
            Boom<D>(radius, margin).place(world, one_row<Vec<D>>(target), one_row<Vec<D>>(wanted), query.filter());
        return std::pair(to_array<double>(std::vector{place.position}), to_number(place.blocked_by));
      });
}

}  // namespace

void bind_motion(nb::module_& module) {
  bind_mover<2>(module);
  bind_mover<3>(module);
}

}  // namespace tamis::python
