// Piles randomly filtered shapes up in a real engine, and compares the pairs that it reports with those of Tamis.

#include <box2d/box2d.h>
#include <btBulletDynamicsCommon.h>
#include <gtest/gtest.h>
#include <ode/ode.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "support/random_filters.hpp"
#include "tamis/filter/engines.hpp"
#include "tamis/pairs/pair_finder.hpp"

namespace tamis {
namespace {

using Pile = std::vector<Traits>;

Pair ordered(std::uintptr_t a, std::uintptr_t b) {
  return {static_cast<std::uint32_t>(std::min(a, b)), static_cast<std::uint32_t>(std::max(a, b))};
}

/// Bodies 0 and 1 are static, where `with_statics` is set.
Pile random_pile(Random& random, Dialect dialect, bool with_bodies, bool with_statics) {
  Pile pile(40);
  for (std::uint32_t i = 0; i < pile.size(); ++i) {
    pile[i].filter = test::random_filter(random, dialect);
    pile[i].body = with_bodies ? random.below(12) : i;
    pile[i].is_static = with_statics && *pile[i].body < 2;
  }
  return pile;
}

template <class MakePile, class Engine>
void expect_the_engines_pairs(Dialect dialect, const MakePile& make_pile, const Engine& engine_pairs) {
  std::size_t met = 0;
  std::size_t all = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const Pile pile = make_pile(random);
    PairFinder<3> finder(dialect);
    for (const Traits& traits : pile) finder.add({{0, 0, 0}, {1, 1, 1}}, traits);
    std::vector<Pair> expected = engine_pairs(pile);
    std::ranges::sort(expected);
    ASSERT_TRUE(std::ranges::equal(finder.find(), expected)) << "seed " << seed;
    met += expected.size();
    all += pile.size() * (pile.size() - 1) / 2;
  }
  EXPECT_GT(met, all / 10);
  EXPECT_LT(met, all * 9 / 10);
}

std::vector<Pair> box2d_pairs(const Pile& pile) {
  b2World world({0, 0});
  std::vector<b2Body*> bodies(pile.size());
  b2CircleShape circle;
  circle.m_radius = 1;
  for (std::uint32_t i = 0; i < pile.size(); ++i) {
    b2BodyDef body;
    body.type = pile[i].is_static ? b2_staticBody : b2_dynamicBody;
    if (bodies[*pile[i].body] == nullptr) bodies[*pile[i].body] = world.CreateBody(&body);
    b2FixtureDef fixture;
    fixture.shape = &circle;
    fixture.userData.pointer = i;
    fixture.filter.categoryBits = static_cast<uint16>(pile[i].filter.layers());
    fixture.filter.maskBits = static_cast<uint16>(pile[i].filter.mask());
    fixture.filter.groupIndex = static_cast<int16>(pile[i].filter.group());
    bodies[*pile[i].body]->CreateFixture(&fixture);
  }
  world.Step(0, 1, 1);
  std::vector<Pair> pairs;
  for (b2Contact* contact = world.GetContactList(); contact != nullptr; contact = contact->GetNext()) {
    pairs.push_back(
        ordered(contact->GetFixtureA()->GetUserData().pointer, contact->GetFixtureB()->GetUserData().pointer));
  }
  return pairs;
}

/// A filter that is unset is left to Bullet's own default.
std::vector<Pair> bullet_pairs(const Pile& pile) {
  btSphereShape sphere(1);
  std::vector<std::unique_ptr<btRigidBody>> bodies;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
  for (const Traits& traits : pile) {
    bodies.push_back(std::make_unique<btRigidBody>(traits.is_static ? 0 : 1, nullptr, &sphere));
    bodies.back()->setUserIndex(static_cast<int>(bodies.size() - 1));
    if (traits.filter.dialect()) {
      world.addRigidBody(bodies.back().get(), static_cast<int>(traits.filter.layers()),
                         static_cast<int>(traits.filter.mask()));
    } else {
      world.addRigidBody(bodies.back().get());
    }
  }
  world.performDiscreteCollisionDetection();
  std::vector<Pair> pairs;
  for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
    const btPersistentManifold* manifold = dispatcher.getManifoldByIndexInternal(i);
    if (!dispatcher.needsResponse(manifold->getBody0(), manifold->getBody1())) continue;
    pairs.push_back(ordered(manifold->getBody0()->getUserIndex(), manifold->getBody1()->getUserIndex()));
  }
  return pairs;
}

std::vector<Pair> ode_pairs(const Pile& pile) {
  dWorldID world = dWorldCreate();
  dSpaceID space = dSimpleSpaceCreate(nullptr);
  std::vector<dBodyID> bodies(pile.size());
  for (dBodyID& body : bodies) body = dBodyCreate(world);
  std::vector<std::uint32_t> ids(pile.size());
  for (std::uint32_t i = 0; i < pile.size(); ++i) {
    dGeomID geom = dCreateSphere(space, 1);
    dGeomSetData(geom, &(ids[i] = i));
    dGeomSetBody(geom, bodies[*pile[i].body]);
    dGeomSetCategoryBits(geom, pile[i].filter.layers());
    dGeomSetCollideBits(geom, pile[i].filter.mask());
    if (!pile[i].enabled) dGeomDisable(geom);
  }
  std::vector<Pair> pairs;
  dSpaceCollide(space, &pairs, [](void* found, dGeomID a, dGeomID b) {
    const auto id = [](dGeomID geom) { return *static_cast<std::uint32_t*>(dGeomGetData(geom)); };
    static_cast<std::vector<Pair>*>(found)->push_back(ordered(id(a), id(b)));
  });
  dSpaceDestroy(space);
  dWorldDestroy(world);
  return pairs;
}

TEST(Engines, Box2DAgrees) {
  const auto pile = [](Random& random) { return random_pile(random, Dialect::box2d2, true, true); };
  expect_the_engines_pairs(Dialect::box2d2, pile, box2d_pairs);
}

TEST(Engines, BulletAgrees) {
  const auto pile = [](Random& random) {
    Pile made = random_pile(random, Dialect::bullet, false, true);
    for (Traits& traits : made) {
      if (random.chance(0.3)) traits.filter = {};
    }
    return made;
  };
  expect_the_engines_pairs(Dialect::bullet, pile, bullet_pairs);
}

TEST(Engines, OdeAgrees) {
  dInitODE2(0);
  const auto pile = [](Random& random) {
    Pile made = random_pile(random, Dialect::ode, true, false);
    for (Traits& traits : made) traits.enabled = random.chance(0.9);
    return made;
  };
  expect_the_engines_pairs(Dialect::ode, pile, ode_pairs);
  dCloseODE();
}

}  // namespace
}  // namespace tamis
