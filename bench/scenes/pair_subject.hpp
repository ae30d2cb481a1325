#pragma once

#include <memory>
#include <span>
#include <utility>

#include "scenes/box_scene.hpp"
#include "support/harness.hpp"
#include "tamis/pairs/pair_finder.hpp"

namespace tamis::bench {

/// Something that lists the pairs of a scene in each step.
class PairSubject : public Subject {
 public:
  explicit PairSubject(BoxScene scene) : scene_(std::move(scene)) {}

  void prepare() override { scene_.advance(); }
  Problem verify() override;
  Counters counters() override { return {{"results", static_cast<double>(pairs().size())}}; }

 protected:
  const BoxScene& scene() const { return scene_; }
  /// The last step's, in any order.
  virtual std::span<const Pair> pairs() const = 0;

 private:
  BoxScene scene_;
};

/// Enough steps to pay for periodic re-sorting.
inline constexpr Plan tamis_plan{.warm_up = 16, .steps = 32};

std::unique_ptr<Subject> tamis_pairs(BoxScene scene, unsigned threads = 1);
/// `find_pairs`, which keeps nothing between steps. For a scene with no filters.
std::unique_ptr<Subject> tamis_pairs_once(BoxScene scene);

}  // namespace tamis::bench
