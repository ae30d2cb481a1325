#pragma once

#include <span>
#include <vector>

#include "scenes/box_scene.hpp"
#include "tamis/geometry/shape.hpp"

namespace tamis::bench {

/// Shapes that follow the centres of a scene's boxes, and each turn a degree a step about an axis of their own.
class ShapeScene {
 public:
  /// Collider i has the shape `shapes[i % shapes.size()]`.
  ShapeScene(BoxScene paths, std::vector<Shape3> shapes);

  void advance();

  std::uint32_t size() const { return paths_.size(); }
  std::span<const Shape3> shapes() const { return shapes_; }
  const Shape3& shape(std::uint32_t id) const { return shapes_[id % shapes_.size()]; }
  std::span<const Pose3> poses() const { return poses_; }
  std::span<const Tag> tags() const { return paths_.tags(); }

 private:
  BoxScene paths_;
  std::vector<Shape3> shapes_;
  std::vector<Pose3> poses_;
  std::vector<Rotation3> spins_;
};

}  // namespace tamis::bench
