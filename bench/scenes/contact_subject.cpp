#include "scenes/contact_subject.hpp"

#include <cmath>
#include <set>

#include "scenes/reference.hpp"
#include "tamis/world/world.hpp"

namespace tamis::bench {
namespace {

class TamisContacts : public ContactSubject {
 public:
  TamisContacts(ShapeScene shapes, unsigned threads)
      : ContactSubject(std::move(shapes), 1e-9),
        world_({}, {.executor = threads > 1 ? Executor(threads) : Executor()}) {
    std::vector<ColliderDef<3>> defs;
    defs.reserve(scene().size());
    for (std::uint32_t id = 0; id < scene().size(); ++id) {
      defs.push_back({scene().shape(id), scene().poses()[id].position, scene().poses()[id].rotation});
    }
    colliders_ = world_.add(defs);
  }

  void step() override {
    world_.set_poses(colliders_, scene().poses());
    world_.update();
  }

 private:
  void for_each(List list, Visit visit) const override {
    const auto visit_all = [&](const auto& touches) {
      for (const Touch& touch : touches) visit({touch.a.index, touch.b.index});
    };
    if (list == List::contacts) {
      visit_all(world_.contacts());
    } else {
      visit_all(list == List::began ? world_.began() : world_.ended());
    }
  }

  World3 world_;
  std::vector<Collider> colliders_;
};

}  // namespace

Answer ContactSubject::answer(List list) const {
  Answer result;
  for_each(list, [&](Pair pair) { result.add_pair(pair.a, pair.b); });
  return result;
}

Answer ContactSubject::replay_events() const {
  const Answer began = answer(List::began), ended = answer(List::ended);
  return {touching_.count + began.count - ended.count, touching_.hash + began.hash - ended.hash};
}

void ContactSubject::prepare() {
  touching_ = replay_events();
  scene_.advance();
}

Counters ContactSubject::counters() { return {{"results", static_cast<double>(answer(List::contacts).count)}}; }

Problem ContactSubject::verify() {
  const std::span<const Pose3> poses = scene_.poses();
  std::vector<Aabb3> bounds;
  bounds.reserve(scene_.size());
  for (std::uint32_t id = 0; id < scene_.size(); ++id) {
    bounds.push_back(inflated(scene_.shape(id).bounds(poses[id]), tolerance_));
  }
  Answer reference, found;
  std::set<Pair> borderline;
  for_each_reference_pair(bounds, scene_.tags(), [&](std::uint32_t a, std::uint32_t b) {
    const double gap = distance(scene_.shape(a), poses[a], scene_.shape(b), poses[b]).distance;
    if (std::abs(gap) <= tolerance_) {
      borderline.insert({a, b});
    } else if (gap < 0) {
      reference.add_pair(a, b);
    }
  });
  for_each(List::contacts, [&](Pair pair) {
    if (!borderline.contains(pair)) found.add_pair(pair.a, pair.b);
  });
  if (Problem problem = compare(found, reference)) return problem;
  if (compare(replay_events(), answer(List::contacts))) return "the events do not add up to the contacts";
  return {};
}

std::unique_ptr<Subject> tamis_contacts(ShapeScene scene, unsigned threads) {
  return std::make_unique<TamisContacts>(std::move(scene), threads);
}

}  // namespace tamis::bench
