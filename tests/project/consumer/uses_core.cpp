// Reaches Highway, oneTBB, Qhull and fmt through the library, so that a dependency that is not passed on fails to link.

#include <cstdio>
#include <tamis/world/world.hpp>

int main() {
  tamis::World3 world({}, {.executor = tamis::Executor(2)});
  world.add({.shape = tamis::Shape3::hull({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}})});
  world.add({.shape = tamis::Shape3::sphere(1), .position = {1.75, 0, 0}});
  world.update();
  for (const auto& contact : world.contacts()) std::printf("%.2f\n", contact.distance);
}
