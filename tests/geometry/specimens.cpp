#include "geometry/specimens.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>

namespace tamis::test {
namespace {

template <int D>
Vec<D> lattice_point(Random& random, int steps) {
  Vec<D> point;
  for (int axis = 0; axis < D; ++axis) {
    if (random.chance(0.7)) point[axis] = 0.5 * (static_cast<int>(random.below(2 * steps + 1)) - steps);
  }
  return point;
}

template <int D>
Rotation<D> turn_about(const Vec3& axis, double degrees) {
  if constexpr (D == 2) {
    return Rotation2::degrees(degrees);
  } else {
    return Rotation3::degrees(axis, degrees);
  }
}

template <int D>
Rotation<D> lattice_rotation(Random& random) {
  Rotation<D> rotation;
  for (std::uint32_t turns = random.below(3); turns > 0; --turns) {
    Vec3 axis;
    axis[static_cast<int>(random.below(3))] = 1;
    const double degrees = random.chance(0.15) ? 45 : 90.0 * random.below(4);
    rotation = turn_about<D>(axis, degrees) * rotation;
  }
  return rotation;
}

template <int D>
ShapeDef<D> draw_def(Random& random, bool on_lattice, double scale, bool may_be_halfspace) {
  const auto point = [&] { return scale * (on_lattice ? lattice_point<D>(random, 2) : random.point<D>(-1, 1)); };
  const auto radius = [&] { return scale * (on_lattice ? 0.5 * random.below(3) : random.uniform(0.01, 1)); };
  ShapeDef<D> def;
  def.type = static_cast<ShapeType>(random.below(may_be_halfspace ? 7 : 6));
  const bool has_rim = def.type == ShapeType::cylinder || def.type == ShapeType::cone;
  if (D == 2 && has_rim) def.type = ShapeType::hull;
  if (def.type != ShapeType::box && def.type != ShapeType::halfspace) def.radius = radius();
  def.from = point();
  def.to = point();
  if (on_lattice && random.chance(0.7)) {
    def.to = def.from = random.chance(0.5) ? Vec<D>{} : def.from;
    def.to.y += radius();
  }
  if (has_rim && def.from == def.to) def.to.y += scale;
  for (int axis = 0; axis < D; ++axis) def.half_extents[axis] = radius();
  while (def.normal == Vec<D>{}) def.normal = point();
  if (def.type == ShapeType::hull) {
    for (std::uint32_t count = 1 + random.below(8); count > 0; --count) def.points.push_back(point());
    if (random.chance(0.6)) def.radius = 0;
  }
  return def;
}

template <int D>
std::string text(const Vec<D>& v) {
  return D == 2 ? fmt::format("{{{}, {}}}", v.x, v.y) : fmt::format("{{{}, {}, {}}}", v.x, v.y, v[D - 1]);
}
std::string text(const Rotation2& r) { return fmt::format("{{{}, {}}}", r.cos, r.sin); }
std::string text(const Rotation3& r) { return fmt::format("{{{}, {}, {}, {}}}", r.x, r.y, r.z, r.w); }

template <int D>
std::string text(const Specimen<D>& specimen) {
  const ShapeDef<D>& def = specimen.def;
  std::string points;
  for (const Vec<D>& point : def.points) points += text(point) + ", ";
  const std::string ends = fmt::format("{}, {}, {})", text(def.from), text(def.to), def.radius);
  const std::array shapes{fmt::format("sphere({})", def.radius),
                          "capsule(" + ends,
                          fmt::format("box({})", text(def.half_extents)),
                          fmt::format("hull({{{}}}, {})", points, def.radius),
                          "cylinder(" + ends,
                          "cone(" + ends,
                          fmt::format("halfspace({})", text(def.normal))};
  return fmt::format("{}, {{{}, {}}}", shapes[static_cast<std::size_t>(def.type)], text(specimen.pose.position),
                     text(specimen.pose.rotation));
}

}  // namespace

template <int D>
double Couple<D>::tolerance() const {
  const double largest = max_component(max(abs(a.pose.position), abs(b.pose.position)));
  return (a.is_curved() || b.is_curved() ? 1e-6 : 1e-9) * size + 4 * 0x1p-52 * largest;
}

template <int D>
std::string Couple<D>::describe() const {
  return fmt::format("\n  a: {}\n  b: {}", text(a), text(b));
}

Random seeded(std::uint64_t stream) { return Random(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)), stream); }

template <int D>
Couple<D> draw_couple(Random& random, Layout layout) {
  constexpr std::array scales{1e-6, 1e-3, 0.1, 1.0, 37.0, 1e6};
  constexpr std::array nudges{1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3};
  constexpr std::array shrinks{1e-2, 1e-4, 1e-6, 1e-8, 1e-10, 1e-12};
  constexpr std::array offsets{0.0, 0.0, 1e3, 1e6, 1e9};
  const auto pick = [&](const auto& list) { return list[random.below(static_cast<std::uint32_t>(list.size()))]; };
  const bool on_lattice = layout != Layout::random;
  const double scale = layout == Layout::carried ? pick(scales) : 1;
  const Pose<D> carrier{random.direction<D>() * scale, random.rotation<D>()};
  const double offset = pick(offsets);

  const auto draw_pose = [&] {
    if (!on_lattice) return Pose<D>{random.point<D>(-1, 1), random.rotation<D>()};
    Pose<D> pose{lattice_point<D>(random, 1 + static_cast<int>(random.below(2))) * scale, lattice_rotation<D>(random)};
    if (layout == Layout::carried) return Pose<D>{carrier.position * offset, carrier.rotation} * pose;
    if (layout == Layout::nudged) {
      const Vec<D> shift = random.direction<D>();
      const Vec3 axis = random.direction<3>();
      if (random.chance(0.5)) pose.position += shift * pick(nudges);
      if (random.chance(0.5)) pose.rotation = turn_about<D>(axis, 50 * pick(nudges)) * pose.rotation;
    }
    return pose;
  };
  const ShapeDef<D> def_a = draw_def<D>(random, on_lattice, scale, true);
  const double scale_b = layout == Layout::lopsided ? pick(shrinks) : scale;
  const bool has_halfspace = def_a.type == ShapeType::halfspace;
  const ShapeDef<D> def_b =
      !has_halfspace && random.chance(0.1) ? def_a : draw_def<D>(random, on_lattice, scale_b, !has_halfspace);
  return {Specimen<D>(def_a, draw_pose()), Specimen<D>(def_b, draw_pose()), scale};
}

template <int D>
void for_couples(int count, std::string (*test)(const Couple<D>&, Random&)) {
  for (const Layout layout : {Layout::random, Layout::lattice, Layout::nudged, Layout::lopsided, Layout::carried}) {
    Random random = seeded(static_cast<std::uint64_t>(layout));
    for (int i = 0, failures = 0; i < count && failures < 3; ++i) {
      const Couple<D> couple = draw_couple<D>(random, layout);
      const std::string problem = test(couple, random);
      if (problem.empty()) continue;
      ++failures;
      ADD_FAILURE() << "layout " << static_cast<int>(layout) << ", case " << i << ": " << problem << couple.describe();
    }
  }
}

template struct Couple<2>;
template struct Couple<3>;
template Couple<2> draw_couple(Random&, Layout);
template Couple<3> draw_couple(Random&, Layout);
template void for_couples(int, std::string (*)(const Couple<2>&, Random&));
template void for_couples(int, std::string (*)(const Couple<3>&, Random&));

}  // namespace tamis::test
