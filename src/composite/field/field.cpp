// Checks, builds and patches heightfields.

#include "composite/field/field.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "composite/field/cells.hpp"
#include "composite/parts.hpp"
#include "convex/convex.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::field {
namespace {

/// With these limits a facet's index fits 32 bits, and the width of the tree's root an int.
constexpr std::size_t max_samples = 250'000'000, max_side = 100'000'000;
/// The product of two spacings must not underflow.
constexpr double least_spacing = 1e-30;

Problem check_samples(std::string_view name, const Heights& heights) {
  for (std::size_t row = 0; row < heights.size(); ++row) {
    if (heights[row].size() != heights[0].size()) {
      return fmt::format("{0}[{1}] has a length of {2}, but {0}[0] has {3}: all rows must be equally long", name, row,
                         heights[row].size(), heights[0].size());
    }
    for (std::size_t column = 0; column < heights[row].size(); ++column) {
      poll_interrupt(row * heights[0].size() + column);
      if (!(std::abs(heights[row][column]) > max_coordinate)) continue;
      return fmt::format("{}[{}][{}] must be a hole or within 1e30 of 0, but is {}", name, row, column,
                         heights[row][column]);
    }
  }
  return {};
}

bool has_triangle(const Heights& heights) {
  for (std::size_t row = 1; row < heights.size(); ++row) {
    const std::vector<double>&before = heights[row - 1], &now = heights[row];
    for (std::size_t column = 1; column < now.size(); ++column) {
      if (!std::isnan(before[column - 1] + now[column] + std::fmin(before[column], now[column - 1]))) return true;
    }
  }
  return false;
}

Range merged(const Range& a, const Range& b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Range whole_range(const Node& node) {
  Range whole;
  for (const Range& range : node.ranges) whole = merged(whole, range);
  return whole;
}

/// Makes the nodes that new samples change, and takes all others from the old tree, if there is one.
class TreeBuilder {
 public:
  TreeBuilder(const FieldData& field, const Heights& patch, const Area& area)
      : field_(field), patch_(patch), area_(area) {}

  std::shared_ptr<const Node> build(const std::shared_ptr<const Node>& old, int level, int row, int column) const {
    const int span = 1 << Node::slot_shift(level);
    const Area cells = Area{row, column, row + Node::side * span - 1, column + Node::side * span - 1} & field_.cells();
    // A cell's walls depend on the samples next to its own.
    if ((cells & area_.grown(2)).empty()) return old;
    auto node = std::make_shared<Node>();
    if (level == 0) {
      fill_tile(cells, *node);
      return node;
    }
    if (level > 1) poll_interrupt();
    node->children = old ? old->children : decltype(node->children)(node->ranges.size());
    for (int slot = 0; slot < std::ssize(node->children); ++slot) {
      std::shared_ptr<const Node>& child = node->children[slot];
      child = build(child, level - 1, row + slot / Node::side * span, column + slot % Node::side * span);
      if (!child) continue;
      node->ranges[slot] = whole_range(*child);
      if (child->walls != 0) node->walls |= static_cast<std::uint16_t>(1U << slot);
    }
    return node;
  }

 private:
  /// A tile's samples, and one more on every side.
  using Surround = std::array<std::array<double, Node::tile_cells + 3>, Node::tile_cells + 3>;

  double sample(int row, int column) const {
    if (!(area_ & Area{row, column, row, column}).empty())
      return patch_[row - area_.first_row][column - area_.first_column];
    return field_.height(row, column);
  }

  void fill_tile(const Area& cells, Node& tile) const {
    const int rows = cells.last_row - cells.first_row + 1, columns = cells.last_column - cells.first_column + 1;
    Surround around;
    for (int row = 0; row < rows + 3; ++row) {
      for (int column = 0; column < columns + 3; ++column) {
        around[row][column] = sample(cells.first_row + row - 1, cells.first_column + column - 1);
      }
    }
    tile.stride = columns + 1;
    tile.samples.reserve(static_cast<std::size_t>(rows + 1) * tile.stride);
    for (int row = 1; row <= rows + 1; ++row)
      tile.samples.insert(tile.samples.end(), &around[row][1], &around[row][1] + tile.stride);
    for (int slot = 0; slot < std::ssize(tile.ranges); ++slot) {
      const int row = slot / Node::side * 4, column = slot % Node::side * 4;
      const Area block = Area{row + 1, column + 1, row + 4, column + 4} & Area{1, 1, rows, columns};
      if (block.empty()) continue;
      tile.ranges[slot] = range_of(around, block);
      if (has_hole_by(around, block)) tile.walls |= static_cast<std::uint16_t>(1U << slot);
    }
  }

  static Range range_of(const Surround& around, const Area& cells) {
    double low = infinity, high = -infinity;
    for (int row = cells.first_row; row <= cells.last_row; ++row) {
      for (int column = cells.first_column; column <= cells.last_column; ++column) {
        const double first = around[row][column], last = around[row + 1][column + 1];
        for (const double third : {around[row + 1][column], around[row][column + 1]}) {
          if (std::isnan(first + last + third)) continue;
          low = std::min({low, first, last, third});
          high = std::max({high, first, last, third});
        }
      }
    }
    Range range{static_cast<float>(low), static_cast<float>(high)};
    if (range.low > low) range.low = std::nextafter(range.low, Range().high);
    if (range.high < high) range.high = std::nextafter(range.high, Range().low);
    return range;
  }

  static bool has_hole_by(const Surround& around, const Area& cells) {
    double sum = 0;
    for (int row = cells.first_row - 1; row <= cells.last_row + 2; ++row) {
      for (int column = cells.first_column - 1; column <= cells.last_column + 2; ++column) sum += around[row][column];
    }
    return std::isnan(sum);
  }

  const FieldData& field_;
  const Heights& patch_;
  Area area_;  // of the patch's samples
};

std::shared_ptr<const FieldData> with_samples(const FieldData& old, int row, int column, const Heights& patch) {
  const Area area{row, column, row + static_cast<int>(patch.size()) - 1,
                  column + static_cast<int>(patch[0].size()) - 1};
  auto field = std::make_shared<FieldData>(old);
  field->root = TreeBuilder(old, patch, area).build(old.root, old.top_level, 0, 0);
  const Range range = whole_range(*field->root);
  if (range.low > range.high) fail("patch must leave at least one triangle that has no hole for a corner");
  field->box = {{0, range.low, 0}, field->point(field->rows - 1, field->columns - 1, range.high)};
  field->set_ball(field->box.center(), length(field->box.size()) / 2);
  field->reach = std::numeric_limits<float>::infinity();
  return field;
}

}  // namespace

Problem check_field(const Heights& heights, const Vec2& spacing) {
  if (Problem problem = check_samples("heights", heights)) return problem;
  const std::size_t rows = heights.size(), columns = rows == 0 ? 0 : heights[0].size();
  if (rows < 2 || columns < 2)
    return fmt::format("heights must have at least 2 rows and 2 columns, but has {} by {}", rows, columns);
  if (std::max(rows, columns) > max_side || rows * columns > max_samples) {
    return "heights may have at most 2.5e8 samples, and 1e8 along a side";
  }
  if (!has_triangle(heights)) return "heights must give at least one triangle that has no hole for a corner";
  for (int axis = 0; axis < 2; ++axis) {
    const double step = spacing[axis];
    const char name = axis == 0 ? 'x' : 'z';
    if (!(step > 0)) return fmt::format("spacing must be above 0, but is {} along {}", step, name);
    if (step < least_spacing) return fmt::format("spacing must be at least 1e-30, but is {} along {}", step, name);
    if (step * static_cast<double>((axis == 0 ? columns : rows) - 1) > max_coordinate) {
      return fmt::format("spacing must keep the heightfield within 1e30 of the origin, but is {} along {}", step, name);
    }
  }
  return {};
}

std::shared_ptr<const FieldData> make_field(const Heights& heights, const Vec2& spacing) {
  FieldData blank;
  blank.type = ShapeType::heightfield;
  blank.core = Core::composite;
  blank.solid = blank.has_interior = true;
  blank.rows = static_cast<int>(heights.size());
  blank.columns = static_cast<int>(heights[0].size());
  blank.spacing = spacing;
  blank.pieces = std::uint64_t{2} * facets_per_part * (heights.size() - 1) * (heights[0].size() - 1);
  while (Node::side << Node::slot_shift(blank.top_level) < std::max(blank.rows, blank.columns) - 1) ++blank.top_level;
  return with_samples(blank, 0, 0, heights);
}

std::shared_ptr<const FieldData> patched(const FieldData& field, std::size_t row, std::size_t column,
                                         const Heights& patch) {
  refuse(check_samples("patch", patch));
  if (patch.empty() || patch[0].empty()) fail("patch must hold at least one sample");
  const auto rows = static_cast<std::size_t>(field.rows), columns = static_cast<std::size_t>(field.columns);
  if (row >= rows || column >= columns || patch.size() > rows - row || patch[0].size() > columns - column) {
    fail(fmt::format("a patch of {} by {} at row {}, column {} does not fit the heightfield's {} rows and {} columns",
                     patch.size(), patch[0].size(), row, column, rows, columns));
  }
  return with_samples(field, static_cast<int>(row), static_cast<int>(column), patch);
}

Aabb3 bounds(const FieldData& field, const Pose3& pose) {
  Aabb3 box = inflated(composite::BoxMap<3>(pose)(field.box), 6 * rounding(field, pose));
  const Vec3 down = pose.rotation * Vec3{0, -1, 0};
  for (int axis = 0; axis < 3; ++axis) {
    // A quarter turn leaves noise on the other axes.
    if (down[axis] < -4 * epsilon) box.lo[axis] = -infinity;
    if (down[axis] > 4 * epsilon) box.hi[axis] = infinity;
  }
  return box;
}

ShapeDef<3> top_mesh(const FieldData& field) {
  ShapeDef<3> mesh{.type = ShapeType::mesh};
  constexpr std::uint32_t absent = UINT32_MAX;
  std::vector<std::uint32_t> before(field.columns, absent), now = before;  // the vertices of two rows
  for (int row = 0; row < field.rows; ++row) {
    std::swap(before, now);
    for (int column = 0; column < field.columns; ++column) {
      poll_interrupt(mesh.points.size());
      const double height = field.height(row, column);
      now[column] = std::isnan(height) ? absent : static_cast<std::uint32_t>(mesh.points.size());
      if (now[column] == absent) continue;
      mesh.points.push_back(field.point(row, column, height));
      if (column == 0) continue;
      for (const Triangle& triangle : {Triangle{before[column - 1], now[column - 1], now[column]},
                                       Triangle{before[column - 1], now[column], before[column]}}) {
        if (std::ranges::max(triangle) != absent) mesh.triangles.push_back(triangle);
      }
    }
  }
  return mesh;
}

}  // namespace tamis::field
