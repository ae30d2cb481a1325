#include "composite/facet_list.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#include "composite/field/cells.hpp"
#include "composite/parts.hpp"

namespace tamis::composite {
namespace {

void list_mesh_facets(const PartsData<3>& mesh, std::span<const Aabb3> boxes, FacetList& found, FacetRange* ranges) {
  std::array<Overlaps, boxes_at_once> room;
  const std::span<Overlaps> all = std::span(room).first(boxes.size());
  list_overlaps(mesh.tree, boxes, all.data());
  for (const Overlaps& overlaps : all) {
    for (const std::uint32_t index : overlaps.listed()) hwy::Prefetch(&mesh.triangles[index]);
  }
  for (const Overlaps& overlaps : all) {
    for (const std::uint32_t index : overlaps.listed()) {
      for (const std::uint32_t corner : mesh.triangles[index]) hwy::Prefetch(&mesh.points[corner].y);
    }
  }
  for (const Overlaps& overlaps : all) {
    const std::size_t begin = found.size();
    for (const std::uint32_t index : overlaps.listed()) found.emplace_back(mesh.corners_of(index), index);
    *ranges++ = {begin, found.size(), overlaps.is_whole()};
  }
}

[[gnu::always_inline]] inline void prefetch_samples(const field::FieldData& field, const field::Area& area) {
  for (int row = area.first_row; row <= area.last_row; ++row) {
    for (const int column : {area.first_column, area.last_column}) {
      const field::Node& tile = field.tile(row, column);
      const double* first = &field::first_sample(tile, row, column);
      hwy::Prefetch(first);
      hwy::Prefetch(first + tile.stride);
    }
  }
}

/// Returns false where a wall is in the box.
bool list_cells(const field::FieldData& field, const field::Area& area, const Aabb3& box, FacetList& found) {
  bool has_wall = false;
  for (int row = area.first_row; row <= area.last_row; ++row) {
    for (int column = area.first_column; column <= area.last_column; ++column) {
      const field::Cell cell = field::cell_in(field.tile(row, column), row, column);
      const double floor = cell.may_have_walls ? field::floor_under(field, box) : 0;
      field::for_each_facet_of(field, cell, floor, [&](std::uint32_t index, const Corners<3>& corners) {
        const Aabb3 own = box_around<3>(corners);
        if (index % field::facets_per_part != 0) {
          has_wall = has_wall || overlaps(own, box);
          return;
        }
        const auto& [a, b, c] = corners;  // number by number, they go straight from registers
        found.emplace_back(Corners<3>{{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}}, index);
        found.pop_back_if(std::max(own.lo.y - box.hi.y, box.lo.y - own.hi.y) > 0);
      });
    }
  }
  return !has_wall;
}

/// So few cells are quicker to read one by one than to find through the tree's ranges.
[[gnu::flatten]] void list_field_facets(const field::FieldData& field, std::span<const Aabb3> boxes, FacetList& found,
                                        FacetRange* ranges) {
  std::array<field::Area, boxes_at_once> areas;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const field::Area area = field::cells_under(field, boxes[i]);
    const auto cells = static_cast<std::size_t>(area.last_row - area.first_row + 1) *
                       static_cast<std::size_t>(area.last_column - area.first_column + 1);
    ranges[i].is_whole = area.empty() || 2 * cells <= most_listed;
    if (ranges[i].is_whole && !area.empty()) prefetch_samples(field, areas[i] = area);
  }
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const std::size_t begin = found.size();
    const bool is_whole = ranges[i].is_whole && list_cells(field, areas[i], boxes[i], found);
    ranges[i] = {begin, found.size(), is_whole};
  }
}

}  // namespace

void list_facets(const ShapeData<3>& shape, std::span<const Aabb3> boxes, FacetList& found, FacetRange* ranges) {
  if (shape.type == ShapeType::heightfield) return list_field_facets(field::as_field(shape), boxes, found, ranges);
  list_mesh_facets(as<PartsData>(shape), boxes, found, ranges);
}

}  // namespace tamis::composite
