#include "composite/resting/facet_batch.hpp"

#include "composite/resting/neighbourhood.hpp"
#include "composite/surface/pair_frame.hpp"

namespace tamis::resting {

void FacetBatch::list(std::span<const ShapePair<3>> pairs) {
  facets_.clear();
  std::array<Aabb3, size> boxes;
  std::array<const ShapeData<3>*, size> grounds{};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const surface::PairFrame<3> frame(pairs[i]);
    ranges_[i] = {};
    if (!may_rest(frame.scene())) continue;
    grounds[i] = frame.scene().a[0].shape;
    boxes[i] = Neighbourhood::box_of(frame.scene(), 0);
  }
  for (std::size_t first = 0, end = 0; first < pairs.size(); first = end) {
    while (end < pairs.size() && grounds[end] == grounds[first]) ++end;
    if (grounds[first] == nullptr) continue;
    composite::list_facets(*grounds[first], std::span(boxes).subspan(first, end - first), facets_, &ranges_[first]);
  }
}

}  // namespace tamis::resting
