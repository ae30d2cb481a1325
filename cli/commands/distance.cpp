#include <fmt/core.h>

#include "frame/input.hpp"
#include "frame/separation.hpp"
#include "tamis/io/scene_query.hpp"

namespace tamis::cli {
namespace {

template <int D>
void report_distance(Call& call, const io::Scene<D>& scene, const NotSolid& not_solid) {
  const std::string& a = call.text("A");
  const std::string& b = call.text("B");
  const Separation<D> gap = io::distance(scene, a, b);
  const Shape<D>& shape_a = *scene.colliders[io::find_collider(scene, a)].shape;
  const Shape<D>& shape_b = *scene.colliders[io::find_collider(scene, b)].shape;
  if (call.wants_json()) {
    write_separation(call.json().begin_object(), gap, shape_a, shape_b);
    not_solid.write(call.json());
    call.json().end();
    return;
  }
  const std::string_view state = gap.distance > 0 ? "apart" : gap.distance < 0 ? "overlapping" : "touching";
  const auto part = [](const Shape<D>& shape, std::uint32_t number) {
    return has_parts(shape) ? fmt::format(" on its part {}", number) : "";
  };
  call.out().table({}, {{{"distance", Style::bold}, {fmt::format("{} ({})", brief(gap.distance), state)}},
                        {{"normal", Style::bold}, {fmt::format("{} from {} to {}", brief(gap.normal), a, b)}},
                        {{"point on " + a, Style::bold}, {brief(gap.point_a) + part(shape_a, gap.part_a)}},
                        {{"point on " + b, Style::bold}, {brief(gap.point_b) + part(shape_b, gap.part_b)}}});
  if (!gap.converged) call.out().line("The search stopped at its cap; this is its best bound.");
  not_solid.print(call.out());
}

Status run_distance(Call& call) {
  io::Input input = load_input(call);
  const NotSolid not_solid(input);
  std::visit([&](const auto& scene) { report_distance(call, scene, not_solid); }, io::to_scene(std::move(input)));
  return Status::done;
}

}  // namespace

Command distance_command() {
  return {"distance",
          "Measure the signed distance between two colliders, whatever their filters",
          "tamis distance examples/trigger.json hero wall",
          {{"FILE", "a scene, a soft scene or an arena"}, {"A", "a collider's id"}, {"B", "another's"}},
          run_distance};
}

}  // namespace tamis::cli
