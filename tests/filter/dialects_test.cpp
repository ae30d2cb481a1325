#include <gtest/gtest.h>

#include <string>
#include <type_traits>
#include <vector>

#include "support/refusal.hpp"
#include "tamis/filter/engines.hpp"
#include "tamis/filter/scheme.hpp"

namespace tamis {
namespace {

/// The rows of the collision matrix, with # for block, o for overlap and . for ignore.
std::string grid(const Scheme& scheme, const std::vector<Filter>& filters) {
  std::string rows;
  for (const Filter& a : filters) {
    if (!rows.empty()) rows += ' ';
    for (const Filter& b : filters) rows += ".o#"[static_cast<int>(scheme.decide(a, b).response)];
  }
  return rows;
}

static_assert(!std::is_convertible_v<Box2DFilter, Box3DFilter> && !std::is_convertible_v<Godot3Filter, Godot4Filter>);
static_assert(!std::is_convertible_v<Filter, MedyanFilter> && !std::is_convertible_v<int, LayerMask>);

TEST(Dialects, EachEnginesOwnTypeHasTheDefaultsOfItsRow) {
  const std::vector<Filter> defaults{NamedFilter{},      Box2D2Filter{}, Box2DFilter{},  Box3DFilter{},
                                     DragengineFilter{}, BulletFilter{}, RapierFilter{}, ChipmunkFilter{},
                                     MedyanFilter{},     Godot3Filter{}, MujocoFilter{}, OdeFilter{},
                                     Godot4Filter{}};
  ASSERT_EQ(defaults.size(), dialects().size());
  for (std::size_t i = 0; i < defaults.size(); ++i) {
    const DialectInfo& row = dialects()[i];
    EXPECT_EQ(defaults[i], Filter::default_of(parse_dialect(row.name))) << row.name;
    EXPECT_EQ(grid(row.dialect, {{}}), row.dialect == Dialect::dragengine ? "." : "#") << row.name;
  }
  EXPECT_EQ(Filter::default_of(Dialect::bullet, true), Filter(BulletFilter{2, ~2}));
}

TEST(Dialects, MedyanMasksAreBlockLists) {
  EXPECT_EQ(grid(Dialect::medyan, {{}, MedyanFilter{2, 2}, MedyanFilter{2, 0}}), "### #.. #.#");
  // One blocked layer of two is enough, and what is on no layer cannot be blocked.
  EXPECT_EQ(grid(Dialect::medyan, {MedyanFilter{3, 0}, MedyanFilter{1, 1}, MedyanFilter{0, 0}}), "#.# ..# ###");
}

TEST(Dialects, DragengineNeedsBothDirections) {
  constexpr DragengineFilter trigger{LayerMask::of({6}), LayerMask::of({2, 4, 5})};
  constexpr DragengineFilter actor{LayerMask::of({4}), LayerMask::of({3, 4, 6})};
  constexpr DragengineFilter agent{LayerMask::of({4, 63}), LayerMask::of({0, 3, 4, 5})};
  EXPECT_EQ(grid(Dialect::dragengine, {trigger, actor, agent}), ".#. ### .##");
  EXPECT_TRUE(trigger.collides(actor));
  EXPECT_FALSE(trigger.collides(agent));
  EXPECT_FALSE(DragengineFilter{}.can_collide());
}

TEST(Dialects, ALayerMaskIsAValue) {
  LayerMask mask;
  EXPECT_FALSE(mask.matches(LayerMask::all()));
  mask.set(63).set(0).set(5).clear(0);
  EXPECT_EQ(mask.value(), 0x8000000000000020);
  EXPECT_TRUE(mask.test(63) && !mask.test(0));
  EXPECT_TRUE(mask.matches(LayerMask::of({5, 6})) && !mask.matches(~mask));
  EXPECT_TRUE(test::refuses([&] { mask.set(64); }, {"64", "0 to 63"}));
  EXPECT_EQ(mask, LayerMask::of({5, 63}));
}

TEST(Dialects, AGroupBeatsTheMasksOnlyWithinItself) {
  EXPECT_EQ(
      grid(Dialect::box2d2, {Box2D2Filter{1, 0xffff, -1}, Box2D2Filter{1, 0xffff, -2}, Box2D2Filter{1, 0, 1}, {}}),
      ".#.# #..# ..#. ##.#");
  EXPECT_EQ(grid(Dialect::chipmunk, {ChipmunkFilter{1, 1, 5}, ChipmunkFilter{1, 1, 5 + (1ULL << 40)}}), ".# #.");
}

TEST(Dialects, GodotChangedFromEitherSideToEachForItself) {
  EXPECT_EQ(grid(Dialect::godot3, {Godot3Filter{1, 2}, Godot3Filter{2, 0}}), ".# #.");
  EXPECT_EQ(grid(Dialect::godot4, {Godot4Filter{1, 2}, Godot4Filter{2, 0}}), ".# ..");
}

TEST(Dialects, NamedTakesTheLastRuleAndTheWeakestLayer) {
  const Scheme scheme(Dialect::named, {},
                      {{"ghost", "*"}, {"ghost", "floor", Response::block}, {"coin", "hero", Response::overlap}});
  EXPECT_EQ(grid(scheme, {NamedFilter{{"hero"}}, NamedFilter{{"hero", "ghost"}}, NamedFilter{{"coin"}},
                          NamedFilter{{"floor"}}}),
            "#.o# ...# o.## ####");
}

TEST(Dialects, RefusesWhatDoesNotFit) {
  const auto refuses_filter = [](const Scheme& scheme, const Filter& filter,
                                 std::initializer_list<std::string_view> words) {
    return test::refuses([&] { scheme.decide(filter, {}); }, words);
  };
  EXPECT_TRUE(refuses_filter(Dialect::box2d, Box3DFilter{}, {"box3d", "box2d"}));
  EXPECT_TRUE(
      refuses_filter(Dialect::box2d2, Filter::from_bits(Dialect::box2d2, 0x10000, 1), {"categoryBits", "17", "16"}));
  EXPECT_TRUE(refuses_filter(Dialect::box2d2, Filter::from_bits(Dialect::box2d2, 1, 1, 32768), {"groupIndex", "16"}));
  EXPECT_TRUE(refuses_filter(Dialect::ode, Filter::from_bits(Dialect::ode, 1, 1, 1), {"no groups"}));
  EXPECT_TRUE(refuses_filter({Dialect::named, {"wall"}}, NamedFilter{{"wal"}}, {"'wal'", "did you mean 'wall'"}));
  EXPECT_TRUE(test::refuses([] { parse_dialect("boxtwod"); }, {"boxtwod", "medyan"}));
  EXPECT_TRUE(test::refuses([] { Scheme(Dialect::ode, {"a", "", "a"}); }, {"'a'", "twice"}));
  EXPECT_TRUE(test::refuses([] { Scheme(Dialect::ode, {}, {{"a", "b"}}); }, {"rules", "named"}));
  EXPECT_TRUE(test::refuses([] { Scheme(Dialect::named, {"a"}, {{"a", "b"}}); }, {"rules[0]", "'b'"}));
}

}  // namespace
}  // namespace tamis
