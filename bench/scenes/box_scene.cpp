#include "scenes/box_scene.hpp"

#include <bit>
#include <cmath>

#include "tamis/core/math.hpp"

namespace tamis::bench {
namespace {

Vec3 on_grid(const Vec3& v) {
  return per_axis(v, v, [](double x, double) { return std::floor(x * 0x1p14) * 0x1p-14; });
}

Aabb3 grid_box(const Vec3& center, const Vec3& half_extents) {
  return Aabb3::around(on_grid(center), on_grid(half_extents));
}

}  // namespace

Tag team_tag(std::uint32_t team) {
  const std::uint32_t bit = 1U << team % 32;
  return {.layers = bit, .mask = std::rotl(bit, 1) | std::rotr(bit, 1)};
}

Vec3 BoxScene::point_in(const Aabb3& room) {
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) point[axis] = random_.uniform(room.lo[axis], room.hi[axis]);
  return point;
}

void BoxScene::add(const Aabb3& room, const Vec3& half_extents, const Tag& tag) {
  const Vec3 center = point_in(room);
  if (!tag.is_static) {
    if (movers_.size() != boxes_.size()) fail("a scene's static boxes come last");
    movers_.push_back({center, speed * random_.direction<3>(), half_extents, room});
  }
  boxes_.push_back(grid_box(center, half_extents));
  tags_.push_back(tag);
}

void BoxScene::move(Mover& mover) {
  if (motion == Motion::teleporting) {
    mover.center = point_in(mover.room);
    return;
  }
  if (motion == Motion::wandering) {
    mover.velocity = speed * normalized(mover.velocity + speed * random_.point<3>(-0.25, 0.25));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double next = mover.center[axis] + mover.velocity[axis];
    if (next < mover.room.lo[axis] || next > mover.room.hi[axis]) {
      mover.velocity[axis] = -mover.velocity[axis];
    } else {
      mover.center[axis] = next;
    }
  }
}

void BoxScene::change_members() {
  replaced_.clear();
  retagged_.clear();
  // One id from each run of `stride`, so that none is drawn twice.
  const auto stride = static_cast<std::uint32_t>(std::lround(1 / churn));
  for (std::uint32_t first = 0; first + stride <= size(); first += stride) {
    const std::uint32_t offset = random_.below(stride);
    replaced_.push_back(first + offset);
    retagged_.push_back(first + (offset + 1 + random_.below(stride - 1)) % stride);
  }
  for (const std::uint32_t id : replaced_) {
    movers_[id].center = point_in(movers_[id].room);
    tags_[id] = team_tag(random_.below(32));
  }
  for (const std::uint32_t id : retagged_) {
    tags_[id] = team_tag(static_cast<std::uint32_t>(std::countr_zero(tags_[id].layers)) + 1 + random_.below(31));
  }
}

void BoxScene::advance() {
  if (churn > 0) change_members();
  for (std::size_t id = 0; id < movers_.size(); ++id) {
    move(movers_[id]);
    boxes_[id] = grid_box(movers_[id].center, movers_[id].half_extents);
  }
}

BoxScene uniform_scene(std::uint32_t count, double speed, Motion motion) {
  BoxScene scene;
  scene.speed = speed;
  scene.motion = motion;
  const Aabb3 room = cube(81 * math::exp(math::log(count / 1e5) / 3));
  for (std::uint32_t id = 0; id < count; ++id) scene.add(room, Vec3::all(0.5));
  return scene;
}

}  // namespace tamis::bench
