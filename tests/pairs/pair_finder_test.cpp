#include "tamis/pairs/pair_finder.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "support/machines.hpp"
#include "support/random_filters.hpp"
#include "support/refusal.hpp"
#include "tamis/filter/engines.hpp"

namespace tamis {
namespace {

enum class Spread : std::uint8_t { uniform, lattice, far_clusters, line, rods, outliers, count };

template <int D>
Aabb<D> random_box(Random& random, Spread spread) {
  const double side = D == 2 ? 30 : 9;
  Vec<D> center = random.point<D>(0, side);
  Vec<D> half = random.point<D>(0, 0.8);
  switch (spread) {
    case Spread::lattice:  // touching exactly, or missing by less than a float can tell
      for (int axis = 0; axis < D; ++axis) center[axis] = std::floor(center[axis]) + 1e-12 * random.below(2);
      half = Vec<D>::all(0.5 * random.below(2));
      break;
    case Spread::far_clusters:
      center = center * 0.6 + Vec<D>::all(1e9 * random.below(3));
      break;
    case Spread::line:
      center = Vec<D>{};
      center.y = random.uniform(0, 300);
      break;
    case Spread::rods:
      half = Vec<D>::all(0.02);
      half[static_cast<int>(random.below(D))] = 4;
      break;
    case Spread::outliers:
      if (random.chance(0.01)) center.x = -1e25;
      if (random.chance(0.01)) return {Vec<D>::all(-infinity), center};
      if (random.chance(0.002)) return Aabb<D>::everything();
      break;
    default:
      break;
  }
  return Aabb<D>::around(center, half);
}

/// Makes each edit on a finder and on plain lists, from which it gets the pairs by brute force.
template <int D>
class Twin {
 public:
  Twin(std::uint64_t seed, Dialect dialect, const Executor& executor)
      : random_(seed, static_cast<std::uint64_t>(dialect)),
        scheme_(test::random_scheme(random_, dialect)),
        source_(random_, dialect),
        spread_(static_cast<Spread>(random_.below(static_cast<std::uint32_t>(Spread::count)))),
        lists_pairs_(random_.chance(0.3)),
        finder_(scheme_, executor) {}

  void add(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const Aabb<D> box = random_box<D>(random_, spread_);
      const Traits traits = source_.draw();
      const std::uint32_t id = finder_.add(box, traits);
      boxes_.resize(std::max<std::size_t>(boxes_.size(), id + 1));
      traits_.resize(boxes_.size());
      ASSERT_FALSE(traits_[id].has_value());
      boxes_[id] = box;
      traits_[id] = traits;
    }
  }

  void edit() {
    const std::uint32_t kind = random_.below(6);
    if (kind == 0) return move_all(random_.chance(0.3));
    const std::uint32_t edits = 1U << random_.below(9);
    for (std::uint32_t i = 0; i < edits; ++i) edit_one(kind == 1 ? 2 + random_.below(4) : kind);
  }

  /// A small step along straight paths, with a few turns and edits: the finder keeps near pairs through those.
  void glide() {
    velocities_.resize(boxes_.size());
    const bool all_at_once = glides_++ / 10 % 2 == 0;
    for (std::uint32_t id = 0; id < boxes_.size(); id += all_at_once ? 1 : 7) {
      if (velocities_[id] == Vec<D>{} || random_.chance(0.005)) velocities_[id] = random_.point<D>(-0.02, 0.02);
      boxes_[id] = {boxes_[id].lo + velocities_[id], boxes_[id].hi + velocities_[id]};
      if (!all_at_once && traits_[id]) finder_.set_box(id, boxes_[id]);
    }
    if (all_at_once) finder_.set_boxes(boxes_);
    for (std::uint32_t i = random_.below(4); i > 0; --i) edit_one(2 + random_.below(4));
    if (random_.chance(0.05)) finder_ = PairFinder<D>(finder_);
    if (random_.chance(0.05)) finder_.exclude(Party::body(0), Party::body(1), bodies_excluded_ = !bodies_excluded_);
  }

  std::size_t expect_same_pairs() {
    std::vector<Pair> expected;
    for (std::uint32_t a = 0; a < boxes_.size(); ++a) {
      for (std::uint32_t b = a + 1; traits_[a] && b < boxes_.size(); ++b) {
        if (overlaps(boxes_[a], boxes_[b]) && traits_[b] && (meets(a, b) || meets(b, a))) expected.push_back({a, b});
      }
    }
    const std::span<const Pair> found = finder_.find();
    EXPECT_TRUE(std::ranges::equal(found, expected)) << found.size() << " pairs for " << expected.size();
    return expected.size();
  }

 private:
  bool meets(std::uint32_t a, std::uint32_t b) const {
    const Pair pair{std::min(a, b), std::max(a, b)};
    const bool by_body = bodies_excluded_ && traits_[a]->body.value_or(9) + traits_[b]->body.value_or(9) == 1;
    return test::plain_verdict(scheme_, *traits_[a], *traits_[b], included_.contains(pair),
                               by_body || excluded_.contains(pair))
               .response != Response::ignore;
  }

  void move_all(bool teleport) {
    for (Aabb<D>& box : boxes_) {
      const Vec<D> step = spread_ == Spread::lattice ? Vec<D>::all(random_.below(2)) : random_.point<D>(-0.3, 0.3);
      box = teleport ? random_box<D>(random_, spread_) : Aabb<D>{box.lo + step, box.hi + step};
    }
    finder_.set_boxes(boxes_);
  }

  void edit_one(std::uint32_t kind) {
    const std::uint32_t id = random_.below(static_cast<std::uint32_t>(boxes_.size()));
    if (kind == 2 || !traits_[id]) return add(1);
    if (kind == 3) {
      finder_.remove(id);
      traits_[id].reset();
      for (auto* pairs : {&included_, &excluded_})
        std::erase_if(*pairs, [&](Pair p) { return p.a == id || p.b == id; });
    } else if (kind == 4) {
      finder_.set_box(id, boxes_[id] = random_box<D>(random_, spread_));
    } else {
      traits_[id] = source_.draw();
      finder_.set_traits(id, *traits_[id]);
      if (lists_pairs_) list_a_pair(id);
    }
  }

  void list_a_pair(std::uint32_t id) {
    for (std::uint32_t other = 0; other < id; ++other) {
      if (!traits_[other] || !overlaps(boxes_[id], boxes_[other])) continue;
      if (random_.chance(0.5)) {
        finder_.include(id, other);
        included_.insert({other, id});
      } else {
        finder_.exclude(Party::member(id), Party::member(other));
        excluded_.insert({other, id});
      }
      return;
    }
  }

  Random random_;
  Scheme scheme_;
  test::TraitsSource source_;
  Spread spread_;
  bool lists_pairs_;
  PairFinder<D> finder_;
  std::vector<Aabb<D>> boxes_;
  std::vector<std::optional<Traits>> traits_;
  std::set<Pair> included_, excluded_;
  bool bodies_excluded_ = false;
  std::vector<Vec<D>> velocities_;
  int glides_ = 0;
};

template <int D>
std::size_t follow_edits(std::uint64_t seed, Dialect dialect, const Executor& executor, std::size_t size, int rounds) {
  SCOPED_TRACE(testing::Message() << name(dialect) << ", " << D << "D, seed " << seed);
  Twin<D> twin(seed, dialect, executor);
  twin.add(size);
  std::size_t pairs = twin.expect_same_pairs();
  for (int round = 0; round < 4 * rounds && !testing::Test::HasFailure(); ++round) {
    round < 3 * rounds ? twin.glide() : twin.edit();
    pairs += twin.expect_same_pairs();
  }
  return pairs;
}

TEST(PairFinder, EqualsBruteForceThroughEditsInEveryDialectOnEveryTarget) {
  std::uint64_t seed = 0;
  test::for_each_simd_target([&] {
    std::size_t pairs = 0;
    for (const DialectInfo& row : dialects()) {
      for (const std::size_t size : {3, 70, 550}) {
        pairs += follow_edits<2>(++seed, row.dialect, {}, size, 6);
        pairs += follow_edits<3>(++seed, row.dialect, {}, size, 6);
      }
    }
    EXPECT_GT(pairs, 50000);
  });
}

TEST(PairFinder, EqualsBruteForceOnThreads) {
  std::size_t pairs = 0;
  for (const Dialect dialect : {Dialect::box2d, Dialect::medyan, Dialect::godot4}) {
    pairs += follow_edits<3>(1001, dialect, test::plain_threads(2), 4500, 1);
    pairs += follow_edits<2>(1002, dialect, test::plain_threads(3), 1500, 2);
  }
  EXPECT_GT(pairs, 50000);
}

TEST(PairFinder, OneCallGivesTheSameOnOneTbbThreads) {
  Random random(5);
  std::vector<Aabb3> boxes(20000);
  for (Aabb3& box : boxes) box = Aabb3::around(random.point<3>(0, 40), Vec3::all(0.5));
  const std::vector<Pair> alone = find_pairs(boxes);
  EXPECT_GT(alone.size(), 10000);
  EXPECT_EQ(alone, find_pairs(boxes, {}, {}, Executor(2)));
}

/// Moves the boxes along straight paths, removes one in each step, and compares each step with brute force.
template <int D>
std::size_t follow_paths(std::vector<Aabb<D>> boxes, std::vector<Traits> traits, int steps) {
  Random random(11);
  const Scheme scheme(Dialect::box2d);
  PairFinder<D> finder(scheme);
  std::vector<Vec<D>> velocities;
  for (std::size_t id = 0; id < boxes.size(); ++id) {
    traits[id].filter = scheme.resolve(traits[id].filter);
    finder.add(boxes[id], traits[id]);
    velocities.push_back(random.point<D>(-0.03, 0.03));
  }
  std::size_t pairs = 0;
  for (std::uint32_t first = 0; std::cmp_less(first, steps); finder.remove(first++)) {
    std::vector<Pair> expected;
    for (std::uint32_t a = first; a < boxes.size(); ++a) {
      for (std::uint32_t b = a + 1; b < boxes.size(); ++b) {
        if (!overlaps(boxes[a], boxes[b])) continue;
        const Verdict verdict = test::plain_verdict(scheme, traits[a], traits[b], false, false);
        if (verdict.response != Response::ignore) expected.push_back({a, b});
      }
    }
    EXPECT_TRUE(std::ranges::equal(finder.find(), expected)) << D << "D, step " << first;
    pairs += expected.size();
    for (std::size_t id = 0; id < boxes.size(); ++id) {
      boxes[id] = {boxes[id].lo + velocities[id], boxes[id].hi + velocities[id]};
    }
    finder.set_boxes(boxes);
  }
  return pairs;
}

enum class Rivals : std::uint8_t { bodies, teams, envs };

template <int D>
std::size_t follow_needles(double offset, Rivals rivals) {
  Random random(12);
  std::vector<Aabb<D>> boxes;
  std::vector<Traits> traits;
  for (std::uint32_t id = 0; id < 1300; ++id) {
    Vec<D> half = Vec<D>::all(id % 10 == 0 ? 0.3 : 0.02);
    if (id % 10 != 0) half[static_cast<int>(random.below(D))] = 8;
    boxes.push_back(Aabb<D>::around(random.point<D>(offset, offset + (D == 2 ? 30 : 10)), half));
    const std::uint32_t team = 1 + random.below(2);
    Traits& own = traits.emplace_back();
    if (rivals == Rivals::bodies) own.body = id / 3;
    if (rivals == Rivals::teams) own.filter = Box2DFilter{team, 3 - team};
    if (rivals == Rivals::envs && id > 9) own.env = id < 30 ? id : team;
  }
  boxes.back() = Aabb<D>::everything();
  boxes.back().lo.y = boxes.back().hi.y = offset + 5;
  return follow_paths(boxes, traits, 3);
}

TEST(PairFinder, NeedlesOfSeveralDirectionsEqualBruteForce) {
  test::for_each_simd_target([] {
    for (const Rivals rivals : {Rivals::bodies, Rivals::teams, Rivals::envs}) {
      EXPECT_GT(follow_needles<2>(0, rivals), 1000);
      EXPECT_GT(follow_needles<3>(0, rivals), 1000);
      EXPECT_GT(follow_needles<3>(1e9, rivals), 1000);
    }
  });
}

TEST(PairFinder, EnvsOfEverySizeEqualBruteForce) {
  test::for_each_simd_target([] {
    for (const std::uint32_t env_size : {1, 5, 25, 49}) {
      Random random(13);
      std::vector<Aabb3> boxes{{{-9, -1, -9}, {9, 0, 9}}};
      std::vector<Traits> traits{{.is_static = true}};
      for (std::uint32_t id = 0; id < 400; ++id) {
        boxes.push_back(Aabb3::around(random.point<3>(0, 4), Vec3::all(0.5)));
        traits.push_back({.body = id % 7, .env = random.below(400 / env_size)});
      }
      EXPECT_GT(follow_paths(boxes, traits, 6), 100);
    }
  });
}

TEST(PairFinder, HeldPairsStayExactWhereFloatsAreCoarse) {
  test::for_each_simd_target([] {
    for (const double offset : {1e5, 2e6, 1e8}) {
      Random random(14);
      std::vector<Aabb3> boxes(400);
      for (Aabb3& box : boxes) box = Aabb3::around(random.point<3>(offset, offset + 10), Vec3::all(0.5));
      EXPECT_GT(follow_paths(boxes, std::vector<Traits>(boxes.size()), 12), 2000);
    }
  });
}

TEST(PairFinder, FollowsMovesInPartsAndToAFarPlaceAndBack) {
  Random random(16);
  std::vector<Aabb3> boxes(2000);
  PairFinder<3> finder;
  for (Aabb3& box : boxes) finder.add(box = Aabb3::around(random.point<3>(0, 16), Vec3::all(0.5)));
  const auto move = [&](std::uint32_t first, std::uint32_t end, double leap) {
    for (std::uint32_t id = first; id < end; ++id) {
      const Vec3 step = Random(id).point<3>(-0.01, 0.01) + Vec3::all(leap);
      boxes[id] = {boxes[id].lo + step, boxes[id].hi + step};
    }
    finder.set_boxes(std::span(boxes).subspan(first, end - first), first);
  };
  for (int step = 0; step < 24; ++step) {
    move(0, 701, 0);
    move(701, 2000, 0);
    move(0, 2000, step == 8 ? 1e9 : step == 12 ? -1e9 : 0);
    const std::vector<Pair> expected = find_pairs(boxes);
    EXPECT_GT(expected.size(), 1000);
    EXPECT_TRUE(std::ranges::equal(finder.find(), expected)) << "step " << step;
  }
}

TEST(PairFinder, AddsCopiesOfItsOwnBoxes) {
  PairFinder<2> finder;
  const Aabb2 box{{1, 2}, {3, 4}};
  finder.add(box);
  for (std::uint32_t id = 0; id < 9; ++id) EXPECT_EQ(finder.box(finder.add(finder.box(id))), box);
  EXPECT_EQ(finder.find().size(), 45);
}

TEST(PairFinder, ARefusedMoveLeavesHeldPairsAsTheyWere) {
  Random random(15);
  std::vector<Aabb3> boxes(9000);
  PairFinder<3> finder;
  for (Aabb3& box : boxes) finder.add(box = Aabb3::around(random.point<3>(0, 30), Vec3::all(0.5)));
  for (int step = 0; step < 5; ++step) {
    for (std::size_t id = 0; id < boxes.size(); ++id) {
      const Vec3 velocity{id % 2 == 0 ? 0.02 : -0.02, 0, 0};
      boxes[id] = {boxes[id].lo + velocity, boxes[id].hi + velocity};
    }
    finder.set_boxes(boxes);
    std::vector<Aabb3> bad(boxes.rbegin(), boxes.rend());
    bad[8000].hi.z = std::nan("");
    EXPECT_TRUE(test::refuses([&] { finder.set_boxes(bad); }, {"box 8000"}));
    EXPECT_EQ(finder.box(0), boxes[0]);
    EXPECT_TRUE(std::ranges::equal(finder.find(), find_pairs(boxes))) << "step " << step;
  }
}

// Were forbidden pairs found and then dropped, each of these piles would mean five billion of them.
TEST(PairFinder, APileThatMayNotMeetHasOnlyThePairsOfItsVisitor) {
  constexpr std::uint32_t pile = 100000;
  const auto expect_only_the_visitor = [&](const Scheme& scheme, const auto& traits_of) {
    PairFinder<3> finder(scheme);
    for (std::uint32_t i = 0; i < pile; ++i) finder.add({{0, 0, 0}, {1, 1, 1}}, traits_of(i));
    finder.add({{1, 1, 1}, {2, 2, 2}});
    const std::span<const Pair> pairs = finder.find();
    EXPECT_EQ(pairs.size(), pile);
    EXPECT_TRUE(std::ranges::all_of(pairs, [&](Pair pair) { return pair.b == pile; }));
  };
  expect_only_the_visitor(Dialect::box2d, [](auto) { return Traits{Box2DFilter{2, ~std::uint64_t{2}}}; });
  expect_only_the_visitor(Dialect::box2d, [](auto) { return Traits{Box2DFilter{.group_index = -3}}; });
  expect_only_the_visitor(Dialect::box2d, [](auto) { return Traits{.body = 7}; });
  expect_only_the_visitor(Dialect::box2d, [](auto) { return Traits{.is_static = true}; });
  expect_only_the_visitor(Dialect::box2d,
                          [](auto i) { return Traits{Box2DFilter{.group_index = 1}, false, false, true, {}, i}; });
  expect_only_the_visitor(Dialect::medyan, [](auto i) { return Traits{MedyanFilter{2, 2 + 4 * i}}; });
  expect_only_the_visitor({Dialect::named, {}, {{"dust", "dust"}}}, [](auto) { return Traits{NamedFilter{{"dust"}}}; });
}

template <int D>
void expect_each_bad_side_refused() {
  std::vector<Aabb<D>> good;
  PairFinder<D> finder(Dialect::box2d);
  for (int i = 0; i < 3; ++i) finder.add(good.emplace_back(Aabb<D>::around(Vec<D>::all(-5.0 * i), Vec<D>::all(1))));
  finder.set_boxes(good);
  const std::pair<double, double> bad_sides[] = {
      {1, 0}, {std::nan(""), 0}, {0, std::nan("")}, {2e30, 3e30}, {-3e30, -2e30}};
  for (std::size_t id = 0; id < good.size(); ++id) {
    for (int axis = 0; axis < D; ++axis) {
      for (const auto& [low, high] : bad_sides) {
        std::vector<Aabb<D>> bad = good;
        bad[id].lo[axis] = low;
        bad[id].hi[axis] = high;
        EXPECT_TRUE(test::refuses([&] { finder.set_boxes(bad); }, {"box " + std::to_string(id)})) << "axis " << axis;
      }
    }
  }
}

TEST(PairFinder, RefusesEachBadSideOnEveryTarget) {
  test::for_each_simd_target([] {
    expect_each_bad_side_refused<2>();
    expect_each_bad_side_refused<3>();
  });
}

TEST(PairFinder, RefusesBadInputAndChangesNothing) {
  PairFinder<2> finder(Dialect::box2d2);
  const std::vector<Aabb2> good{{{0, 0}, {1, 1}}, {{1, 0}, {2, 1}}};
  for (const Aabb2& box : good) finder.add(box);
  const std::vector<Aabb2> bad{{{5, 5}, {6, 6}}, {{0, std::nan("")}, {1, 1}}};
  EXPECT_TRUE(test::refuses([&] { finder.set_boxes(bad); }, {"box 1", "y is NaN"}));
  EXPECT_TRUE(test::refuses([&] { finder.set_boxes(good, 1); }, {"2 boxes", "end at 2"}));
  EXPECT_TRUE(test::refuses([&] { finder.add({{1, 0}, {0, 1}}); }, {"lo.x", "above"}));
  EXPECT_TRUE(test::refuses([&] { finder.set_traits(0, {MedyanFilter{}}); }, {"medyan", "box2d2"}));
  EXPECT_TRUE(test::refuses([&] { finder.remove(2); }, {"id 2"}));
  finder.set_max_pairs(0);
  EXPECT_TRUE(test::refuses([&] { finder.find(); }, {"more than 0", "max_pairs"}));
  finder.set_max_pairs(1);
  EXPECT_TRUE(std::ranges::equal(finder.find(), std::vector<Pair>{{0, 1}}));
}

}  // namespace
}  // namespace tamis
