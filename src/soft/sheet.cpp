#include "soft/sheet.hpp"

#include <numeric>
#include <set>

#include "soft/segment.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::soft {

Sheet::Sheet(std::vector<Vec3> rest, std::vector<Corners> triangles, const std::optional<PeriodicBox3>& periodic)
    : rest_(std::move(rest)),
      triangles_(std::move(triangles)),
      shares_(triangles_.size()),
      fan_starts_(rest_.size() + 1),
      fans_(3 * triangles_.size()),
      periodic_(periodic) {
  const auto count = static_cast<std::uint32_t>(triangles_.size());
  for (const Corners& corners : triangles_) {
    for (const std::uint32_t vertex : corners) ++fan_starts_[vertex];
  }
  std::partial_sum(fan_starts_.begin(), fan_starts_.end(), fan_starts_.begin());
  for (std::uint32_t triangle = count; triangle-- > 0;) {
    for (const std::uint32_t vertex : triangles_[triangle]) fans_[--fan_starts_[vertex]] = triangle;
  }

  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    poll_interrupt(triangle);
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::array ends{triangles_[triangle][corner], triangles_[triangle][(corner + 1) % 3]};
      const auto fan = triangles_at(ends[0]), other_fan = triangles_at(ends[1]);
      const auto bit = static_cast<std::uint8_t>(1U << corner);
      if (fan[0] == triangle) shares_[triangle].vertices |= bit;
      const auto smaller = fan.size() < other_fan.size() ? fan : other_fan;
      if (*std::ranges::find_if(smaller, [&](std::uint32_t t) { return has_all(t, ends); }) != triangle) continue;
      shares_[triangle].edges |= bit;
      edges_.push_back({ends[0], ends[1], length(at_rest().between(ends[0], ends[1]))});
    }
  }

  if (periodic_) list_spanning_tree();
  const std::vector<Vec3> whole = unwrapped(at_rest());
  is_endless_ = std::ranges::any_of(
      edges_, [&](const Edge& edge) { return at_rest().shift_toward(whole[edge.a], whole[edge.b]) != Vec3{}; });
  mesh_.emplace(Points(whole, box_in(periodic_)), triangles_);
}

void Sheet::list_spanning_tree() {
  std::vector<bool> seen(rest_.size());
  for (std::uint32_t root = 0; root < rest_.size(); ++root) {
    if (seen[root]) continue;
    seen[root] = true;
    tree_.push_back({root, root});
    for (std::size_t next = tree_.size() - 1; next < tree_.size(); ++next) {
      const std::uint32_t from = tree_[next][1];
      for (const std::uint32_t triangle : triangles_at(from)) {
        for (const std::uint32_t to : triangles_[triangle]) {
          if (!seen[to]) tree_.push_back({from, to});
          seen[to] = true;
        }
      }
    }
  }
}

std::vector<Vec3> Sheet::unwrapped(const Points& vertices) const {
  std::vector<Vec3> whole(vertices.all().begin(), vertices.all().end());
  for (const auto [from, to] : tree_) whole[to] = vertices.copy_near(whole[from], to);
  return whole;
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
  find_closest(kind, {&pair, 1}, at_rest(), closest);
  if (closest.distance_squared.at[0] >= limit * limit) return false;
  const std::array<double, 4> weights = closest_weights(kind, closest, 0);
  Vec3 from, to;
  const auto [of_a, of_b] = meeting_parts(at_rest(), a, b);
  for (std::size_t i = 0; i < a.size(); ++i) from += of_a.at[i] * weights[i];
  for (std::size_t i = 0; i < b.size(); ++i) to += of_b.at[i] * weights[a.size() + i];
  return short_crossing(a, from, b, to, limit);
}

/// Always steps to the neighbour that is nearest to the goal.
bool Sheet::short_walk(std::uint32_t from, std::uint32_t to, double limit) const {
  const Points rest = at_rest();
  double left_squared = length_squared(rest.between(from, to));
  while (left_squared < limit * limit && limit > 0) {
    if (from == to) return true;
    std::uint32_t next = from;
    for (const std::uint32_t triangle : triangles_at(from)) {
      for (const std::uint32_t vertex : triangles_[triangle]) {
        const double squared = length_squared(rest.between(vertex, to));
        if (squared >= left_squared) continue;
        left_squared = squared;
        next = vertex;
      }
    }
    if (next == from) return false;
    limit -= length(rest.between(from, next));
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
      const Vec3 start = at_rest().copy_near(from, ends[0]), along = at_rest().between(ends[0], ends[1]);
      const double detour =
          length(offset_from_segment(from, start, along)) + length(offset_from_segment(to, start, along));
      if (detour < limit) enter_triangles_with(ends);
    }
  }
  return false;
}

}  // namespace tamis::soft
