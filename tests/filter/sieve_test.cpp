#include "tamis/filter/sieve.hpp"

#include <gtest/gtest.h>

#include "support/random_filters.hpp"
#include "tamis/filter/engines.hpp"

namespace tamis {
namespace {

void expect_the_ladder(const Scheme& scheme, Random& random) {
  test::TraitsSource source(random, scheme.dialect());
  Sieve sieve(scheme);
  std::vector<Traits> members(24);
  for (Traits& traits : members) sieve.add(traits = source.draw());
  sieve.include(0, 1);
  sieve.exclude(Party::member(3), Party::member(2));
  sieve.exclude(Party::body(0), Party::body(1));
  sieve.exclude(Party::member(4), Party::body(2));
  const auto listed = [&](std::uint32_t a, std::uint32_t b) {
    return (a == 3 && b == 2) || (members[a].body == 0 && members[b].body == 1) || (a == 4 && members[b].body == 2);
  };

  for (std::uint32_t a = 0; a < members.size(); ++a) {
    EXPECT_EQ(sieve.traits(a), members[a]);
    for (std::uint32_t b = 0; b < members.size(); ++b) {
      Traits other = members[b];
      if (a == b) other.body.reset();
      const bool excluded = a != b && (listed(a, b) || listed(b, a));
      const Verdict expected = test::plain_verdict(scheme, members[a], other, a + b == 1, excluded);
      ASSERT_EQ(sieve.decide(a, b), expected) << a << ", " << b;

      const Explanation told = sieve.explain(a, b);
      ASSERT_EQ((Verdict{told.response, told.rule}), expected);
      ASSERT_FALSE(told.reason.empty());
      ASSERT_EQ(told.causes.empty(), told.response != Response::ignore);
      ASSERT_TRUE(told.causes.empty() || told.causes.front().rule == told.rule);
    }
  }
}

TEST(Sieve, FollowsTheLadderAndExplainsItInEveryDialect) {
  for (const DialectInfo& row : dialects()) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      SCOPED_TRACE(testing::Message() << row.name << ", seed " << seed);
      Random random(seed);
      expect_the_ladder(test::random_scheme(random, row.dialect), random);
    }
  }
}

TEST(Sieve, NamesTheLayersThatDidNotMatchAndEveryCause) {
  const Scheme scheme(Dialect::box2d, {"wall", "actor", "", "trigger"});
  Sieve sieve(scheme);
  sieve.add({.filter = Box2DFilter{scheme.bit("trigger")}, .is_static = true, .env = 1});
  sieve.add({.filter = Box2DFilter{scheme.bit("actor"), 0b111}, .is_static = true, .env = 2});
  const Explanation told = sieve.explain(0, 1, "zone", "spy");
  EXPECT_EQ(told.reason, "zone is in env 1 and spy in env 2");
  ASSERT_EQ(told.causes.size(), 3);
  EXPECT_EQ(told.causes[1].rule, Rule::both_static);
  EXPECT_TRUE(told.causes[2].reason.starts_with(
      "spy's maskBits 0x7 (wall, actor, bit 2) has none of zone's categoryBits 0x8 (trigger), although"))
      << told.causes[2].reason;
}

TEST(Sieve, ANewMemberDoesNotInheritTheListedPairsOfTheOld) {
  Sieve sieve(Dialect::box2d);
  for (int i = 0; i < 3; ++i) sieve.add({});
  sieve.exclude(Party::member(0), Party::member(1));
  sieve.include(2, 1);
  sieve.remove(1);
  sieve.set(1, {});
  EXPECT_EQ(sieve.decide(0, 1), (Verdict{Response::block, Rule::layers}));
  EXPECT_FALSE(sieve.has_listed_pairs());
}

TEST(Sieve, ClassesThatFallOutOfUseAreUsedAgain) {
  Sieve sieve(Dialect::box2d);
  for (int group = 1; group < 1000; ++group) sieve.set(0, {Box2DFilter{.group_index = -group}});
  EXPECT_LE(sieve.classes().size(), 2);
}

}  // namespace
}  // namespace tamis
