#pragma once

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "scenes/grouping.hpp"
#include "scenes/pair_subject.hpp"

namespace tamis::bench {

/// What was tuned for each peer and workload.
struct Tuning {
  Split split = Split::none;
  int period = 1;        ///< Embree, FCL and Jolt: steps from one rebuild to the next, with refits between
  float margin = 0;      ///< Bullet: added to each side of a box in the tree
  float prediction = 0;  ///< Bullet: half-extents added in the direction of motion
};

/// A peer gets its boxes in float, converted off the clock, and may list pairs in any order.
class PeerPairs : public PairSubject {
 public:
  struct FloatBox {
    std::array<float, 3> lo, hi;
  };

  PeerPairs(BoxScene boxes, Split split)
      : PairSubject(std::move(boxes)), grouping_(make_grouping(scene().tags(), split)), boxes_(scene().size()) {
    convert(scene().boxes());
    bits_.reserve(scene().size());
    for (const Tag& tag : scene().tags()) {
      bits_.push_back({static_cast<std::uint32_t>(tag.layers), static_cast<std::uint32_t>(tag.mask)});
    }
  }

  void prepare() override {
    PairSubject::prepare();
    convert(scene().moving_boxes());
    pairs_.clear();
  }

 protected:
  const Grouping& grouping() const { return grouping_; }
  const FloatBox& box(std::uint32_t id) const { return boxes_[id]; }
  std::uint32_t movers() const { return static_cast<std::uint32_t>(scene().moving_boxes().size()); }

  void report(std::uint32_t a, std::uint32_t b) {
    if (grouping_.test_bits && ((bits_[a].layers & bits_[b].mask) == 0 || (bits_[b].layers & bits_[a].mask) == 0))
      return;
    pairs_.push_back({a, b});
  }

 private:
  struct Bits {
    std::uint32_t layers, mask;
  };

  void convert(std::span<const Aabb3> boxes) {
    for (std::size_t id = 0; id < boxes.size(); ++id) {
      for (int axis = 0; axis < 3; ++axis) {
        boxes_[id].lo[axis] = static_cast<float>(boxes[id].lo[axis]);
        boxes_[id].hi[axis] = static_cast<float>(boxes[id].hi[axis]);
      }
    }
  }
  std::span<const Pair> pairs() const override { return pairs_; }

  Grouping grouping_;
  std::vector<FloatBox> boxes_;
  std::vector<Bits> bits_;
  std::vector<Pair> pairs_;
};

std::unique_ptr<Subject> bullet_pairs(BoxScene scene, const Tuning& tuning);
std::unique_ptr<Subject> embree_pairs(BoxScene scene, const Tuning& tuning);
std::unique_ptr<Subject> fcl_pairs(BoxScene scene, const Tuning& tuning);
std::unique_ptr<Subject> jolt_pairs(BoxScene scene, const Tuning& tuning);

}  // namespace tamis::bench
