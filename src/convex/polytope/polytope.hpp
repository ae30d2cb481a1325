#pragma once

// A core of up to 64 corners, laid out so that SIMD lanes scan its corners and one word holds any set of them.

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "convex/basis.hpp"
#include "convex/shape_data.hpp"
#include "tamis/core/aabb.hpp"

namespace tamis {
template <int D>
struct HullData;
}

namespace tamis::polytope {

/// Bit i stands for corner i.
using Corners = std::uint64_t;

inline constexpr std::size_t max_corners = 64;

constexpr std::uint32_t first_of(Corners corners) { return static_cast<std::uint32_t>(std::countr_zero(corners)); }
constexpr Corners but_first(Corners corners) { return corners & (corners - 1); }

/// Four corners. The last block is filled up with copies of its first.
struct CornerBlock {
  std::array<double, 4> x, y, z;
};

struct Face {
  Vec3 normal;
  Corners corners;
  std::uint16_t start;  // in `Polytope::loops`
  std::uint8_t count;
  bool is_flat;  // to within rounding; a hull merges faces that are all but flat
};

/// It runs counter-clockwise around its left face.
struct Edge {
  std::uint8_t from, to, left, right;
};

/// A view. Coordinates are from the core's centre, and indices are those behind the feature ids.
struct Polytope {
  const CornerBlock* blocks = nullptr;
  const Vec3* points = nullptr;  // the same corners, one by one
  std::uint32_t count = 0;
  std::uint32_t face_count = 0;  // none for a point or a segment
  const Face* faces = nullptr;
  const std::uint8_t* loops = nullptr;   // each face's corners, counter-clockwise from outside
  const std::uint16_t* stars = nullptr;  // entries i and i + 1 bound the part of this array with corner i's faces
  std::span<const Edge> edges;           // only of a solid whose faces are all flat
  const double* offsets = nullptr;       // of that solid's faces along their normals
  Vec3 middle;                           // the mean of the corners
  double inner_radius = 0;               // of a ball around `middle` that lies inside
  Vec3 spine;                            // half of a segment through `middle` that runs along a long core

  Corners all() const { return ~Corners{0} >> (max_corners - count); }
  const Vec3& corner(std::uint32_t index) const { return points[index]; }
  std::span<const std::uint8_t> loop(const Face& face) const { return {loops + face.start, face.count}; }
  std::span<const std::uint16_t> faces_at(std::uint32_t index) const {
    return {stars + stars[index], stars + stars[index + 1]};
  }
};

/// Where b is in a's frame.
struct Placement {
  convex::Basis<3> basis;
  Vec3 center;

  Vec3 operator*(const Vec3& local) const { return center + basis * local; }
};

/// A corner, an edge or a face of each of two polytopes. Three corners are enough to name a face.
struct Features {
  Corners a = 0, b = 0;

  friend bool operator==(const Features&, const Features&) = default;
};

/// How far a polytope reaches in a direction.
double reach(const Polytope& polytope, const Vec3& direction);
/// The box of its corners, once they are turned.
Aabb3 turned_bounds(const Polytope& polytope, const convex::Basis<3>& basis);
/// How far two reach in a direction each, summed. Sets `tops` to the corners that come within `tolerance` of that.
double find_tops(const Polytope& a, const Vec3& direction_a, const Polytope& b, const Vec3& direction_b,
                 double tolerance, Features& tops);

/// What a hull keeps. Its view has no corners where the hull is flat or has too many.
class HullTables {
 public:
  HullTables() = default;
  HullTables(const HullTables&) = delete;
  HullTables& operator=(const HullTables&) = delete;

  void build(const HullData<3>& hull);
  const Polytope& view() const { return view_; }

 private:
  Polytope view_;
  std::vector<CornerBlock> blocks_;
  std::vector<Face> faces_;
  std::vector<std::uint8_t> loops_;
  std::vector<std::uint16_t> stars_;
  std::vector<Edge> edges_;
  std::vector<double> offsets_;
};

/// The view of any point, segment, box or polytope, with room for the tables that only a hull keeps.
class CoreTables {
 public:
  explicit CoreTables(const ShapeData<3>& shape);
  CoreTables(const CoreTables&) = delete;
  CoreTables& operator=(const CoreTables&) = delete;

  /// It has no corners where the core is degenerate or too large.
  const Polytope& view() const { return *view_; }

 private:
  void set_box(const Vec3& half);
  void set_triangle(const PolytopeData<3>& triangle);

  const Polytope* view_ = &own_;
  Polytope own_;
  std::array<CornerBlock, 2> blocks_;
  union {  // spares clearing them
    std::array<Vec3, 8> points_;
  };
  union {
    std::array<Face, 2> faces_;      // of a triangle
    std::array<double, 6> offsets_;  // of a box
  };
};

}  // namespace tamis::polytope
