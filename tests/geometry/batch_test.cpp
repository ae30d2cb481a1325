#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "geometry/specimens.hpp"
#include "support/machines.hpp"
#include "support/refusal.hpp"
#include "tamis/geometry/distance.hpp"

namespace tamis::test {
namespace {

/// Half are aligned or parallel on a lattice, and some of the others have rotations that are not unit.
template <int D>
std::vector<Pose<D>> mixed_poses(Random& random, std::size_t count) {
  std::vector<Pose<D>> poses;
  for (std::size_t i = 0; i < count; ++i) {
    Pose<D> pose{random.point<D>(-1, 1), random.rotation<D>()};
    if (random.below(2) == 0) {
      pose = {};
      for (int axis = 0; axis < D; ++axis) pose.position[axis] = 0.25 * static_cast<double>(random.below(5));
    } else if constexpr (D == 3) {
      if (i % 300 == 0) pose.rotation.w *= 2;
    }
    poses.push_back(pose);
  }
  return poses;
}

template <int D>
bool same_bits(const std::optional<Separation<D>>& p, const std::optional<Separation<D>>& q) {
  if (!p || !q) return p.has_value() == q.has_value();
  return p->distance == q->distance && p->normal == q->normal && p->point_a == q->point_a && p->point_b == q->point_b &&
         p->part_a == q->part_a && p->part_b == q->part_b && p->converged == q->converged;
}

template <int D>
void expect_as_one_by_one(const Shape<D>& a, const Shape<D>& b, const Executor& executor = {}) {
  constexpr std::size_t count = 2501;
  Random random = seeded(90);
  for (const double margin : {0.0, 0.25, -0.1}) {
    const std::vector<Pose<D>> poses_a = mixed_poses<D>(random, margin > 0 ? 1 : count);
    const std::vector<Pose<D>> poses_b = mixed_poses<D>(random, margin < 0 ? 1 : count);
    std::vector<std::optional<Separation<D>>> found(count, Separation<D>{});
    contacts(a, poses_a, b, poses_b, found, margin, executor);
    std::size_t touching = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto alone = contact(a, poses_a[i % poses_a.size()], b, poses_b[i % poses_b.size()], margin);
      ASSERT_TRUE(same_bits(found[i], alone)) << "pose " << i << ", margin " << margin;
      touching += alone ? 1 : 0;
    }
    EXPECT_GT(touching, 0U);
    EXPECT_LT(touching, count);
  }
}

const Shape3 centered_rod = Shape3::capsule({0, -0.5, 0}, {0, 0.5, 0}, 0.25);
const Shape3 offset_rod = Shape3::capsule({0, 0, 0}, {0.75, 0, 0}, 0.25);

TEST(ContactBatch, GivesTheBitsOfSingleContacts) {
  for_each_simd_target([] {
    expect_as_one_by_one(centered_rod, centered_rod);
    expect_as_one_by_one(centered_rod, offset_rod);
  });
  expect_as_one_by_one(Shape3::box({0.25, 0.5, 0.25}), offset_rod);
  expect_as_one_by_one(Shape2::capsule({0, 0}, {0.5, 0}, 0.25), Shape2::box({0.25, 0.25}));
}

TEST(ContactBatch, ThreadsChangeNothing) { expect_as_one_by_one(centered_rod, offset_rod, plain_threads(3)); }

TEST(ContactBatch, NamesWhatItRefuses) {
  std::vector<Pose3> poses(100);
  std::vector<std::optional<Separation<3>>> found(100);
  const std::vector<Pose3> two(2), one(1);
  EXPECT_TRUE(refuses([&] { contacts(centered_rod, poses, offset_rod, two, found); }, {"b has 2", "100 answers"}));
  poses[70].position.x = infinity;
  EXPECT_TRUE(refuses([&] { contacts(centered_rod, one, offset_rod, poses, found); }, {"poses_b[70]", "position"}));
}

}  // namespace
}  // namespace tamis::test
