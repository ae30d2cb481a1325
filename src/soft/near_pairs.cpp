#include "soft/near_pairs.hpp"

namespace tamis::soft {

std::vector<NearPair> list_near_pairs(const Model& model, const NeighbourList& neighbours, double margin) {
  std::vector<NearPair> found;
  ClosestBlock closest;
  for (const PairKind kind : pair_kinds) {
    const std::span<const PartPair> list = neighbours.pairs()[kind];
    for (std::size_t number = 0; number < list.size(); ++number) {
      const std::size_t i = number % block_size;
      if (i == 0) {
        find_closest(kind, list.subspan(number, std::min(block_size, list.size() - number)), model.positions.data(),
                     closest);
      }
      const double distance = std::sqrt(closest.distance_squared.at[i]) - list[number].reach;
      if (distance > margin) continue;

      NearPair& near = found.emplace_back(NearPair{.distance = distance});
      const std::array<double, 4> weights = closest_weights(kind, closest, i);
      for (std::size_t place = 0; place < pair_size(kind); ++place) {
        const std::uint32_t row = list[number].rows[place], owner = neighbours.owner(row);
        Part& part = place < first_size(kind) ? near.a : near.b;
        part.object = model.objects.key(owner);
        part.vertices[part.size] = row - static_cast<std::uint32_t>(model.objects[owner].rows.first);
        part.weights[part.size++] = weights[place];
        part.point += model.positions[row] * weights[place];
      }
    }
  }
  return found;
}

}  // namespace tamis::soft
