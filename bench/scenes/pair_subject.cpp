#include "scenes/pair_subject.hpp"

#include "scenes/reference.hpp"
#include "tamis/filter/engines.hpp"

namespace tamis::bench {
namespace {

Traits traits_of(const Tag& tag) {
  return {.filter = Box2DFilter{tag.layers, tag.mask, tag.group},
          .is_static = tag.is_static,
          .body = tag.body,
          .env = tag.env};
}

class TamisPairs : public PairSubject {
 public:
  TamisPairs(BoxScene boxes, unsigned threads)
      : PairSubject(std::move(boxes)), finder_(Dialect::box2d, threads > 1 ? Executor(threads) : Executor()) {
    for (std::uint32_t id = 0; id < scene().size(); ++id) add_box(id);
  }

  void step() override {
    for (const std::uint32_t id : scene().replaced()) {
      finder_.remove(id);
      add_box(id);
    }
    for (const std::uint32_t id : scene().retagged()) finder_.set_traits(id, traits_of(scene().tags()[id]));
    finder_.set_boxes(scene().moving_boxes());
    pairs_ = finder_.find();
  }

 private:
  void add_box(std::uint32_t id) {
    if (finder_.add(scene().boxes()[id], traits_of(scene().tags()[id])) != id) fail("a box did not get the free id");
  }
  std::span<const Pair> pairs() const override { return pairs_; }

  PairFinder<3> finder_;
  std::span<const Pair> pairs_;
};

class TamisPairsOnce : public PairSubject {
 public:
  using PairSubject::PairSubject;

  void step() override { pairs_ = find_pairs(scene().boxes()); }

 private:
  std::span<const Pair> pairs() const override { return pairs_; }

  std::vector<Pair> pairs_;
};

}  // namespace

std::unique_ptr<Subject> tamis_pairs_once(BoxScene scene) { return std::make_unique<TamisPairsOnce>(std::move(scene)); }

Problem PairSubject::verify() {
  Answer found;
  for (const auto [a, b] : pairs()) found.add_pair(a, b);
  return compare(found, reference_answer(scene_));
}

std::unique_ptr<Subject> tamis_pairs(BoxScene scene, unsigned threads) {
  return std::make_unique<TamisPairs>(std::move(scene), threads);
}

}  // namespace tamis::bench
