#include "geometry/ray/batches.hpp"

#include <fmt/core.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace tamis::ray {
namespace {

// Sorting trades the scene's cache misses for three a ray, in the lists of rays and hits.
constexpr std::uint64_t least_pieces_to_sort = 30'000;
constexpr std::size_t least_rays_to_sort = 16'384;

template <int D>
const Ray<D>& checked_ray(std::span<const Ray<D>> rays, std::size_t place) {
  if (!is_valid(rays[place])) refuse(check(rays[place]), fmt::format("rays[{}]", place));
  return rays[place];
}

/// Numbers the cells of a box along a Z curve. Each bit halves the longest side, so a flat box wastes none.
template <int D>
class OriginGrid {
 public:
  static constexpr int bits = 12;

  explicit OriginGrid(const Aabb<D>& box) : corner_(box.lo) {
    Vec<D> side = box.size();
    for (int axis = 0; axis < D; ++axis) per_unit_[axis] = steps / std::max(side[axis], 1e-100);
    std::array<std::size_t, D> step_bit;
    step_bit.fill(steps / 2);
    for (int bit = bits - 1; bit >= 0; --bit) {
      int axis = 0;
      while (side[axis] < max_component(side)) ++axis;
      for (std::size_t step = 0; step < steps; ++step) {
        if ((step & step_bit[axis]) != 0) cell_bits_[axis][step] |= static_cast<std::uint16_t>(1 << bit);
      }
      side[axis] /= 2;
      step_bit[axis] /= 2;
    }
  }

  std::uint16_t cell_of(const Vec<D>& point) const {
    std::uint16_t cell = 0;
    for (int axis = 0; axis < D; ++axis) {
      const double step = std::clamp((point[axis] - corner_[axis]) * per_unit_[axis], 0.0, steps - 1.0);
      cell |= cell_bits_[axis][static_cast<int>(step)];
    }
    return cell;
  }

 private:
  static constexpr std::size_t steps = 256;
  Vec<D> corner_, per_unit_;
  std::array<std::array<std::uint16_t, steps>, D> cell_bits_{};
};

/// A stable counting sort, so that rays from one eye keep the order that they came in.
template <int D>
std::vector<std::uint32_t> order_by_origin(const Executor& executor, std::span<const Ray<D>> rays) {
  Aabb<D> box;
  for (std::size_t i = 0; i < rays.size(); i += rays.size() / 509) {
    if (is_valid(rays[i])) box = merged(box, rays[i].origin);
  }
  const OriginGrid<D> grid(is_empty(box) ? Aabb<D>{{}, {}} : box);
  std::vector<std::uint16_t> cells(rays.size());
  executor.parallel_for(rays.size(), least_rays_to_sort, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (std::size_t i = begin; i < end; ++i) cells[i] = grid.cell_of(checked_ray(rays, i).origin);
  });
  std::vector<std::uint32_t> starts(std::size_t{1} << OriginGrid<D>::bits), order(rays.size());
  for (const std::uint16_t cell : cells) ++starts[cell];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (std::uint32_t i = 0; i < cells.size(); ++i) order[starts[cells[i]]++] = i;
  return order;
}

}  // namespace

template <int D>
void for_each_batch(const Executor& executor, std::span<const Ray<D>> rays, std::uint64_t pieces, BatchWork<D> work) {
  const bool sorted = pieces >= least_pieces_to_sort && rays.size() >= least_rays_to_sort && rays.size() < UINT32_MAX;
  const std::vector<std::uint32_t> order = sorted ? order_by_origin(executor, rays) : std::vector<std::uint32_t>{};
  const auto place_of = [&](std::size_t turn) { return sorted ? order[turn] : turn; };
  executor.parallel_for(rays.size(), rays_a_job, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    std::array<Ray<D>, batch_size> batch;
    std::array<std::size_t, batch_size> places;
    for (std::size_t first = begin; first < end; first += batch_size) {
      const std::size_t count = std::min(batch_size, end - first);
      for (std::size_t i = 0; i < count; ++i) {
        places[i] = place_of(first + i);
        batch[i] = sorted ? rays[places[i]] : checked_ray(rays, places[i]);
      }
      for (std::size_t next = first + count; next < std::min(first + 2 * batch_size, rays.size()); ++next) {
        hwy::Prefetch(&rays[place_of(next)].origin);
        hwy::Prefetch(&rays[place_of(next)].solid);
      }
      work({batch.data(), count}, places.data());
    }
  });
}

void require_room(std::size_t rays, std::size_t hits) {
  if (rays != hits) fail(fmt::format("there are {} rays but room for {} hits", rays, hits));
}

template void for_each_batch(const Executor&, std::span<const Ray2>, std::uint64_t, BatchWork<2>);
template void for_each_batch(const Executor&, std::span<const Ray3>, std::uint64_t, BatchWork<3>);

}  // namespace tamis::ray
