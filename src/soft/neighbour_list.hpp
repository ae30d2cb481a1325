#pragma once

#include "soft/elements.hpp"
#include "soft/walls.hpp"
#include "tamis/pairs/pair_finder.hpp"

namespace tamis::soft {

/// The pairs of parts that may repel and are within a skin of touching. They come in an order that follows from their
/// rows alone, so no result depends on when the list was built.
class NeighbourList {
 public:
  /// After a change to bonds.
  void forget_pairs() { is_built_ = false; }
  /// After a change to objects.
  void forget_objects() {
    is_built_ = false;
    index_.reset();
  }

  /// Whether the list holds every pair that is within `margin` at these positions. It never covers a NaN.
  bool covers(std::span<const Vec3> positions, double margin) const;
  /// The skin is at least `margin`.
  void build(const Model& model, std::span<const Vec3> positions, const SystemOptions& options, double margin = 0);

  const PairLists& pairs() const { return pairs_; }
  const Walls& walls() const { return walls_; }
  std::uint32_t owner(std::uint32_t row) const { return index_->exemptions.owner(row); }
  std::size_t builds() const { return builds_; }

 private:
  /// What lasts from build to build while the objects stay the same.
  struct Index {
    Exemptions exemptions;
    std::vector<Element> elements;
    double mean_radius;
    PairFinder<3> finder;
  };

  static Index make_index(const Model& model);
  std::span<const Pair> find_elements(std::span<const Vec3> positions, const SystemOptions& options, double gap);
  void expand(std::span<const Pair> found, std::span<const Vec3> positions, PairLists& pairs) const;
  void keep_near(const Model& model, std::span<const Vec3> positions, double gap, PairLists& pairs) const;

  std::optional<Index> index_;
  bool is_built_ = false;
  double skin_ = 0;
  std::vector<Vec3> built_at_;
  PairLists pairs_;
  Walls walls_;
  std::vector<PairLists> buffers_;
  std::size_t builds_ = 0;
};

}  // namespace tamis::soft
