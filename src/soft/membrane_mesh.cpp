#include "soft/membrane_mesh.hpp"

#include <fmt/core.h>

#include <numeric>
#include <tuple>

#include "core/interruptible_less.hpp"

namespace tamis::soft {
namespace {

/// One triangle's use of an edge.
struct HalfEdge {
  std::uint32_t low, high, face, opposite;
  bool ascends;  ///< the face, as it was given, runs from `low` to `high`
};

/// The two uses of an inner edge.
using TwinEdges = std::array<HalfEdge, 2>;

std::vector<HalfEdge> sorted_half_edges(std::span<const MembraneMesh::Corners> triangles) {
  std::vector<HalfEdge> edges;
  edges.reserve(3 * triangles.size());
  for (std::uint32_t face = 0; face < triangles.size(); ++face) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t from = triangles[face][corner], to = triangles[face][(corner + 1) % 3];
      edges.push_back({std::min(from, to), std::max(from, to), face, triangles[face][(corner + 2) % 3], from < to});
    }
  }
  std::size_t comparisons = 0;
  std::ranges::sort(edges, InterruptibleLess{comparisons},
                    [](const HalfEdge& edge) { return std::tuple(edge.low, edge.high, edge.face); });
  return edges;
}

/// Six times the signed volume between a triangle and a point.
double cone_volume_6(const MembraneMesh::Corners& corners, const Points& points, const Vec3& apex) {
  const Vec3& first = points[corners[0]];
  return dot(first - apex, cross(points[corners[1]] - first, points[corners[2]] - first));
}

/// Which faces to turn over, so that neighbours are wound alike and each piece has a positive volume.
std::vector<bool> faces_to_flip(const Points& rest, std::span<const MembraneMesh::Corners> triangles,
                                std::span<const TwinEdges> twins) {
  struct Neighbour {
    std::uint32_t face;
    bool is_opposed;
  };
  std::vector<std::vector<Neighbour>> neighbours(triangles.size());
  for (const auto& [one, other] : twins) {
    neighbours[one.face].push_back({other.face, one.ascends == other.ascends});
    neighbours[other.face].push_back({one.face, one.ascends == other.ascends});
  }
  std::vector<bool> flips(triangles.size()), seen(triangles.size());
  for (std::uint32_t first = 0; first < triangles.size(); ++first) {
    if (seen[first]) continue;
    seen[first] = true;
    std::vector<std::uint32_t> piece{first};
    double volume = 0;
    for (std::size_t next = 0; next < piece.size(); ++next) {
      poll_interrupt(next);
      const std::uint32_t face = piece[next];
      volume += cone_volume_6(triangles[face], rest, rest[triangles[first][0]]) * (flips[face] ? -1 : 1);
      for (const auto [neighbour, is_opposed] : neighbours[face]) {
        if (seen[neighbour]) continue;
        seen[neighbour] = true;
        flips[neighbour] = flips[face] != is_opposed;
        piece.push_back(neighbour);
      }
    }
    if (volume >= 0) continue;
    for (const std::uint32_t face : piece) flips[face].flip();
  }
  return flips;
}

/// The corners' Voronoi regions, as parts of the whole. Equal thirds would overstate the bending energy of a mesh whose
/// vertices have unequal numbers of neighbours, however fine it is.
std::array<double, 3> voronoi_shares(const MembraneMesh::Corners& corners, const Points& rest) {
  // In a very obtuse triangle a region is negative, and a vertex without area would be infinitely stiff.
  constexpr double least_share = 0.05;
  std::array<double, 3> shares{};  // at first, the corners' weights in the circumcentre
  for (std::size_t i = 0; i < 3; ++i) {
    const auto [at, next, last] = rest.part(std::array{corners[i], corners[(i + 1) % 3], corners[(i + 2) % 3]}).at;
    shares[i] = length_squared(last - next) * dot(next - at, last - at);
  }
  const double weight = shares[0] + shares[1] + shares[2];
  for (double& share : shares) share = weight > 0 ? std::max((1 - share / weight) / 2, least_share) : 1;
  const double total = shares[0] + shares[1] + shares[2];
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace

MembraneMesh::MembraneMesh(const Points& rest, std::span<const Corners> triangles) {
  const std::vector<HalfEdge> edges = sorted_half_edges(triangles);
  std::vector<TwinEdges> twins;
  for (std::size_t begin = 0, end = 0; begin < edges.size(); begin = end) {
    const HalfEdge& edge = edges[begin];
    while (end < edges.size() && edges[end].low == edge.low && edges[end].high == edge.high) ++end;
    if (end - begin == 2) {
      twins.push_back({edge, edges[begin + 1]});
    } else if (end - begin > 2 && !not_a_surface_) {
      not_a_surface_ =
          fmt::format("{} triangles share the edge from vertex {} to {}", end - begin, edge.low, edge.high);
    } else if (!not_closed_) {
      not_closed_ = fmt::format("only one triangle has the edge from vertex {} to {}", edge.low, edge.high);
    }
  }

  const std::vector<bool> flips = faces_to_flip(rest, triangles, twins);
  for (std::size_t face = 0; face < triangles.size(); ++face) {
    poll_interrupt(face);
    Corners corners = triangles[face];
    if (flips[face]) std::swap(corners[1], corners[2]);
    faces_.push_back({corners, voronoi_shares(corners, rest)});
  }
  for (auto [left, right] : twins) {
    const bool left_ascends = left.ascends != flips[left.face], right_ascends = right.ascends != flips[right.face];
    if (left_ascends == right_ascends && !not_a_surface_) not_a_surface_ = "it has only one side, like a Möbius strip";
    if (!left_ascends) std::swap(left, right);
    hinges_.push_back({left.low, left.high, left.opposite, right.opposite});
  }
  list_rings(rest.size());
  if (not_a_surface_) not_closed_ = not_a_surface_;
  rest_area_ = area(rest);
  if (!not_closed_) rest_volume_ = volume(rest);
}

void MembraneMesh::list_rings(std::size_t vertices) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> links;
  for (const Face& face : faces_) {
    for (const std::uint32_t from : face.corners) {
      for (const std::uint32_t to : face.corners) links.emplace_back(from, to);
    }
  }
  std::size_t comparisons = 0;
  std::ranges::sort(links, InterruptibleLess{comparisons});
  links.erase(std::unique(links.begin(), links.end()), links.end());
  ring_starts_.assign(vertices + 1, 0);
  for (const auto& [from, to] : links) {
    ++ring_starts_[from + 1];
    rings_.push_back(to);
  }
  std::partial_sum(ring_starts_.begin(), ring_starts_.end(), ring_starts_.begin());
}

double MembraneMesh::area(const Points& points) const {
  double twice = 0;
  for (const Face& face : faces_) {
    const auto [a, b, c] = face.corners;
    twice += length(cross(points.between(a, b), points.between(a, c)));
  }
  return twice / 2;
}

double MembraneMesh::volume(const Points& points) const {
  double sum = 0;
  // An apex on the mesh keeps the digits that the origin would lose, far from it.
  for (const Face& face : faces_) sum += cone_volume_6(face.corners, points, points[faces_[0].corners[0]]);
  return sum / 6;
}

}  // namespace tamis::soft
