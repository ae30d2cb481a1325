#include "soft/sheet.hpp"

#include <numeric>
#include <set>

#include "soft/segment.hpp"

namespace tamis::soft {

Sheet::Sheet(std::vector<Vec3> rest, std::vector<Corners> triangles)
    : rest_(std::move(rest)),
      triangles_(std::move(triangles)),
      shares_(triangles_.size()),
      fan_starts_(rest_.size() + 1),
      fans_(3 * triangles_.size()) {
  const auto count = static_cast<std::uint32_t>(triangles_.size());
  for (const Corners& corners : triangles_) {
    for (const std::uint32_t vertex : corners) ++fan_starts_[vertex];
  }
  std::partial_sum(fan_starts_.begin(), fan_starts_.end(), fan_starts_.begin());
  for (std::uint32_t triangle = count; triangle-- > 0;) {
    for (const std::uint32_t vertex : triangles_[triangle]) fans_[--fan_starts_[vertex]] = triangle;
  }

  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::array ends{triangles_[triangle][corner], triangles_[triangle][(corner + 1) % 3]};
      const auto fan = triangles_at(ends[0]), other_fan = triangles_at(ends[1]);
      const auto bit = static_cast<std::uint8_t>(1U << corner);
      if (fan[0] == triangle) shares_[triangle].vertices |= bit;
      const auto smaller = fan.size() < other_fan.size() ? fan : other_fan;
      if (*std::ranges::find_if(smaller, [&](std::uint32_t t) { return has_all(t, ends); }) != triangle) continue;
      shares_[triangle].edges |= bit;
      edges_.push_back({ends[0], ends[1], length(rest_[ends[1]] - rest_[ends[0]])});
    }
  }
}

std::span<const std::uint32_t> Sheet::triangles_at(std::uint32_t vertex) const {
  return {fans_.data() + fan_starts_[vertex], fans_.data() + fan_starts_[vertex + 1]};
}

bool Sheet::has_all(std::uint32_t triangle, Vertices vertices) const {
  const Corners& corners = triangles_[triangle];
  return std::ranges::all_of(vertices,
                             [&](std::uint32_t v) { return v == corners[0] || v == corners[1] || v == corners[2]; });
}

bool Sheet::are_near(PairKind kind, const PartPair& pair, double limit) const {
  const Vertices a(pair.rows.data(), first_size(kind));
  const Vertices b(pair.rows.data() + a.size(), pair_size(kind) - a.size());
  // In a fine mesh, a walk along edges settles nearly every pair.
  for (const std::uint32_t from : a) {
    for (const std::uint32_t to : b) {
      if (short_walk(from, to, limit)) return true;
    }
  }
  ClosestBlock closest;
  find_closest(kind, {&pair, 1}, rest_.data(), closest);
  if (closest.distance_squared.at[0] >= limit * limit) return false;
  const std::array<double, 4> weights = closest_weights(kind, closest, 0);
  Vec3 from, to;
  for (std::size_t i = 0; i < pair_size(kind); ++i) (i < a.size() ? from : to) += rest_[pair.rows[i]] * weights[i];
  return short_crossing(a, from, b, to, limit);
}

/// Always steps to the neighbour that is nearest to the goal.
bool Sheet::short_walk(std::uint32_t from, std::uint32_t to, double limit) const {
  double left_squared = length_squared(rest_[to] - rest_[from]);
  while (left_squared < limit * limit && limit > 0) {
    if (from == to) return true;
    std::uint32_t next = from;
    for (const std::uint32_t triangle : triangles_at(from)) {
      for (const std::uint32_t vertex : triangles_[triangle]) {
        const double squared = length_squared(rest_[to] - rest_[vertex]);
        if (squared >= left_squared) continue;
        left_squared = squared;
        next = vertex;
      }
    }
    if (next == from) return false;
    limit -= length(rest_[next] - rest_[from]);
    from = next;
  }
  return false;
}

/// Spreads from triangle to triangle, over the edges that a path shorter than `limit` could cross. That is exact on a
/// flat sheet, however slender its triangles, and counts the way round a fold.
bool Sheet::short_crossing(Vertices a, const Vec3& from, Vertices b, const Vec3& to, double limit) const {
  std::set<std::uint32_t> seen;
  std::vector<std::uint32_t> waiting;
  const auto enter_triangles_with = [&](Vertices vertices) {
    for (const std::uint32_t triangle : triangles_at(vertices[0])) {
      if (has_all(triangle, vertices) && seen.insert(triangle).second) waiting.push_back(triangle);
    }
  };
  enter_triangles_with(a);
  while (!waiting.empty()) {
    const std::uint32_t triangle = waiting.back();
    waiting.pop_back();
    if (has_all(triangle, b)) return true;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::array ends{triangles_[triangle][corner], triangles_[triangle][(corner + 1) % 3]};
      const Vec3 start = rest_[ends[0]], along = rest_[ends[1]] - start;
      const double detour =
          length(offset_from_segment(from, start, along)) + length(offset_from_segment(to, start, along));
      if (detour < limit) enter_triangles_with(ends);
    }
  }
  return false;
}

}  // namespace tamis::soft
