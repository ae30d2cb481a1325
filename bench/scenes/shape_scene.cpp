#include "scenes/shape_scene.hpp"

#include <utility>

namespace tamis::bench {

ShapeScene::ShapeScene(BoxScene paths, std::vector<Shape3> shapes)
    : paths_(std::move(paths)), shapes_(std::move(shapes)) {
  Random random(2);
  for (const Aabb3& box : paths_.boxes()) {
    poses_.push_back({box.center(), random.rotation<3>()});
    spins_.push_back(Rotation3::degrees(random.direction<3>(), 1));
  }
}

void ShapeScene::advance() {
  paths_.advance();
  for (std::uint32_t id = 0; id < size(); ++id) {
    poses_[id] = {paths_.boxes()[id].center(), normalized(spins_[id] * poses_[id].rotation)};
  }
}

}  // namespace tamis::bench
