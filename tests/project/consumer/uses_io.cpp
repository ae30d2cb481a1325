// Loading reaches every reader, and with them each library of tamis::io.

#include <cstdio>
#include <tamis/io/load.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const tamis::io::Input input = tamis::io::load(argv[1]);
  if (const auto* scene = std::get_if<tamis::io::Scene3>(&input.content)) std::puts(scene->colliders[0].id.c_str());
}
