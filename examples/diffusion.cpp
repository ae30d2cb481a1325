// Proteins diffuse through each other, but not through the fence of actin at x = 0, nor through the cell's walls.

#include <cstdio>

#include "tamis/io/soft_file.hpp"
#include "tamis/soft/dynamics.hpp"

int main() {
  using namespace tamis;
  soft::System system(io::read_soft_scene(io::Source::from_file("examples/diffusion.json")).def, {.seed = 1});
  const soft::Rows protein = system.rows(*system.find("protein-0"));
  for (const soft::Frame& frame : soft::diffuse(system, {.steps = 8000, .dt = 0.001, .max_frames = 10})) {
    const Vec3 at = frame.positions[protein.first];
    std::printf("step %4zu: protein-0 is at (%5.2f, %5.2f, %5.2f)\n", frame.step, at.x, at.y, at.z);
    if (at.x > 0) return 1;
  }
}
