#include "composite/closure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "composite/facets.hpp"
#include "core/interruptible_less.hpp"

namespace tamis::composite {
namespace {

/// How far a T-junction's vertex may be off its edge, as a share of the mesh's size. Mesh files hold floats.
constexpr double widest_crack = 1e-6;

/// An edge of one triangle.
struct HalfEdge {
  std::uint32_t from, to;  // welded
  std::uint32_t triangle;
  std::uint32_t corner;  // at which it starts

  std::uint64_t key() const { return std::uint64_t{std::min(from, to)} << 32 | std::max(from, to); }
};

class ClosureTest {
 public:
  ClosureTest(const PartsData<3>& mesh, DisjointSets& shells)
      : mesh_(mesh), shells_(shells), noise_(4 * epsilon * max_component(max(abs(mesh.box.lo), abs(mesh.box.hi)))) {}

  Closure run(std::span<const std::uint32_t> welded) {
    list_edges(welded);
    for (auto first = edges_.begin(); first != edges_.end();) {
      poll_interrupt(steps_++);
      const auto end =
          std::find_if(first, edges_.end(), [&](const HalfEdge& edge) { return edge.key() != first->key(); });
      pair_up({first, end});
      first = end;
    }
    close_t_junctions();
    return closure_;
  }

 private:
  Vec3 span_of(const HalfEdge& edge) const { return mesh_.points[edge.to] - mesh_.points[edge.from]; }

  /// A triangle of no area is left out. If it filled a T-junction, that is found as any other.
  void list_edges(std::span<const std::uint32_t> welded) {
    edges_.reserve(3 * mesh_.triangles.size());
    for (std::uint32_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
      poll_interrupt(triangle);
      const Corners<3> corners = mesh_.corners_of(triangle);
      if (max_component(abs(area_normal(corners))) <= noise_ * max_component(box_around<3>(corners).size())) continue;
      const Triangle& at = mesh_.triangles[triangle];
      for (std::uint32_t i = 0; i < 3; ++i) edges_.push_back({welded[at[i]], welded[at[(i + 1) % 3]], triangle, i});
    }
    std::ranges::sort(edges_, InterruptibleLess{steps_},
                      [](const HalfEdge& edge) { return std::pair(edge.key(), edge.triangle); });
  }

  /// Takes all the half edges between two vertices, and keeps those that no other runs against.
  void pair_up(std::span<const HalfEdge> group) {
    if (group.size() > 2) closure_.has_concave_edge = true;
    if (group.size() == 2) note_bend(group[0], group[1]);
    std::ptrdiff_t excess = 0;
    for (const HalfEdge& edge : group) excess += edge.from < edge.to ? 1 : -1;
    for (const HalfEdge& edge : group) {
      const int way = edge.from < edge.to ? 1 : -1;
      if (excess * way <= 0) continue;
      unpaired_.push_back(edge);
      excess -= way;
    }
  }

  void note_bend(const HalfEdge& edge, const HalfEdge& other) {
    if (closure_.has_concave_edge) return;
    const Corners<3> corners = mesh_.corners_of(edge.triangle);
    const Vec3 beyond = mesh_.corners_of(other.triangle)[(other.corner + 2) % 3] - corners[0];
    const double size = length(box_around<3>(corners).size());
    closure_.has_concave_edge = dot(area_normal(corners), beyond) > 2 * noise_ * size * (size + length(beyond));
  }

  /// What is unpaired forms loops. The mesh is closed if each can be drawn on one line, there and back.
  void close_t_junctions() {
    std::ranges::stable_sort(unpaired_, InterruptibleLess{steps_}, &HalfEdge::from);
    used_.assign(unpaired_.size(), false);
    std::vector<std::pair<double, std::size_t>> longest_first;
    longest_first.reserve(unpaired_.size());
    for (std::size_t i = 0; i < unpaired_.size(); ++i)
      longest_first.emplace_back(-length_squared(span_of(unpaired_[i])), i);
    std::ranges::sort(longest_first, InterruptibleLess{steps_});
    for (const auto& [order, first] : longest_first) {
      poll_interrupt(first);
      if (used_[first] || close_loop(first)) continue;
      closure_.problem = describe(unpaired_[first]);
      return;
    }
  }

  bool close_loop(std::size_t first) {
    const Vec3 start = mesh_.points[unpaired_[first].from], span = span_of(unpaired_[first]);
    const double tolerance = widest_crack * length(mesh_.box.size()) + 4 * noise_;
    const auto off_line = [&](const HalfEdge& edge) {
      return length(cross(mesh_.points[edge.to] - start, span)) / length(span);
    };
    std::vector<HalfEdge> loop{unpaired_[first]};
    used_[first] = true;
    while (loop.back().to != loop.front().from) {
      const auto onward = std::ranges::equal_range(unpaired_, loop.back().to, {}, &HalfEdge::from);
      const auto next = std::ranges::find_if(onward, [&](const HalfEdge& edge) {
        // The line is less sure beyond the edge that gave it.
        const double reach = std::max(1.0, length(mesh_.points[edge.to] - start) / length(span));
        return !used_[&edge - unpaired_.data()] && off_line(edge) <= std::min(tolerance * reach, length(span) / 64);
      });
      if (next == onward.end()) return false;
      used_[next - unpaired_.begin()] = true;
      closure_.crack = std::max(closure_.crack, 2 * off_line(*next));
      shells_.join(next->from, next->to);
      loop.push_back(*next);
    }
    for (const HalfEdge& edge : loop) {
      for (const HalfEdge& other : loop) note_bend(edge, other);
    }
    return true;
  }

  std::string describe(const HalfEdge& edge) const {
    const Triangle& at = mesh_.triangles[edge.triangle];
    const std::string place =
        fmt::format("edge from vertices[{}] to vertices[{}]", at[edge.corner], at[(edge.corner + 1) % 3]);
    const auto group = std::ranges::equal_range(edges_, edge.key(), {}, &HalfEdge::key);
    if (group.size() == 1)
      return fmt::format("the mesh is open: triangles[{}] has no neighbour at its {}", edge.triangle, place);
    if (group.size() % 2 == 1) {
      return fmt::format("the mesh is not closed: {} triangles, triangles[{}] among them, share the {}", group.size(),
                         edge.triangle, place);
    }
    const auto other = std::ranges::find_if(
        group, [&](const HalfEdge& e) { return e.from == edge.from && e.triangle != edge.triangle; });
    return fmt::format("the mesh's winding is mixed: triangles[{}] and triangles[{}] both have the {}", edge.triangle,
                       other->triangle, place);
  }

  const PartsData<3>& mesh_;
  DisjointSets& shells_;
  double noise_;  // the rounding of a coordinate
  std::vector<HalfEdge> edges_, unpaired_;
  std::vector<bool> used_;  // each unpaired edge, in a loop
  std::size_t steps_ = 0;   // of work, for interrupts
  Closure closure_;
};

}  // namespace

Closure find_closure(const PartsData<3>& mesh, std::span<const std::uint32_t> welded, DisjointSets& shells) {
  return ClosureTest(mesh, shells).run(welded);
}

}  // namespace tamis::composite
