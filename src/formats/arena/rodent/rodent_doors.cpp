#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "arena/walls.hpp"
#include "formats/arena/arena_json.hpp"
#include "formats/arena/rodent/rodent.hpp"

namespace tamis::io::rodent {
namespace {

/// In RODENT's centimetres: room for a rat.
constexpr double assumed_door_width = 10;

/// `open` decides where it is given. `default_state` comes next, as in RODENT's package, and `state` last.
arena::DoorState state_from(const Json& door) {
  using arena::DoorState;
  const Json word = door["default_state"] ? door["default_state"] : door["state"];
  const DoorState named = word ? read_door_state(word) : DoorState::open;
  if (door["open"].boolean(named == DoorState::open)) return DoorState::open;
  return named == DoorState::open ? DoorState::closed : named;
}

/// A wall whose middle line, drawn on for ever, passes a door.
struct WallInLine {
  const arena::Wall* wall = nullptr;
  Vec2 foot;          ///< the point of that line beside the door
  double beyond = 0;  ///< from the wall's nearer end to the door; negative where the door is on the wall
};

/// The walls that may hold the door, best first. Each wall of such a layout is one straight stretch.
std::vector<WallInLine> walls_in_line(const std::vector<arena::Wall>& walls, const arena::DoorDef& door) {
  std::vector<WallInLine> found;
  for (const arena::Wall& wall : walls) {
    if (wall.kind != arena::PieceKind::wall || (!door.wall.empty() && wall.id != door.wall)) continue;
    const arena::Stretch& stretch = wall.stretches.front();
    const Vec2 offset = door.position - stretch.center;
    const double along = dot(stretch.along, offset), beyond = std::abs(along) - stretch.length / 2;
    if (std::abs(cross(stretch.along, offset)) > 0.55 * stretch.thickness || (!wall.enabled && beyond >= 0)) continue;
    found.push_back({&wall, stretch.center + stretch.along * along, beyond});
  }
  std::ranges::stable_sort(found, {}, [](const WallInLine& each) {
    const bool holds_door = each.wall->enabled && each.beyond < 0;
    return std::pair(!holds_door, each.beyond);
  });
  return found;
}

/// The door's width where it stands in a gap that `found.front()` leaves; nothing where it stands apart from all walls.
std::optional<double> width_in_gap(const std::vector<WallInLine>& found, std::optional<double> given) {
  const double beyond = found.front().beyond;
  if (given) return beyond <= *given ? given : std::nullopt;
  const bool is_midway =
      found.size() > 1 && found[1].beyond - beyond <= found.front().wall->stretches.front().thickness;
  return is_midway ? std::optional(2 * found[1].beyond) : std::nullopt;
}

/// A wall that is all door, since a door needs one.
arena::WallDef frame_for(const arena::DoorDef& door, const WallInLine& beside) {
  const arena::Stretch& stretch = beside.wall->stretches.front();
  const Vec2 half = stretch.along * (door.width / 2);
  return {.id = door.id + "/frame",
          .place = arena::Path{{beside.foot - half, beside.foot + half}, stretch.thickness},
          .height = beside.wall->height};
}

}  // namespace

void read_doors(const Json& list, arena::LayoutDef& layout, Omissions& omissions) {
  const std::vector<arena::Wall> walls = list.blame([&] { return arena::lay_out_walls(layout); });
  for (const Json item : list.items()) {
    omissions.add_other_keys(
        item, "arena.doors[].",
        {"id", "wall", "position", "width", "open", "default_state", "state", "enabled", "material_id"});
    arena::DoorDef door{.id = item["id"].name(),
                        .wall = item["wall"].name(""),
                        .state = state_from(item),
                        .material_id = material_id_of(item),
                        .enabled = item["enabled"].boolean(true),
                        .label = std::string(item["label"].text(""))};
    if (!item["position"]) {
      if (door.enabled) omissions.add(fmt::format("door '{}', which has no position", door.id));
      continue;
    }
    door.position = item["position"].vec<2>();
    const std::optional<double> width = item["width"].maybe(&Json::positive);
    const std::vector<WallInLine> found = walls_in_line(walls, door);

    if (!found.empty() && found.front().beyond < 0) {
      door.wall = found.front().wall->id;
      door.width = width.value_or(std::min(assumed_door_width, -2 * found.front().beyond));
      if (!width)
        omissions.add(
            fmt::format("the width of door '{}', which is not given and is taken as {:.9g}", door.id, door.width));
    } else if (!door.enabled) {
      continue;
    } else if (const auto gap = found.empty() ? std::nullopt : width_in_gap(found, width)) {
      door.width = *gap;
      door.wall = layout.walls.emplace_back(frame_for(door, found.front())).id;
    } else if (door.wall.empty()) {
      omissions.add(fmt::format("door '{}', which is neither on a wall nor in a gap of one", door.id));
      continue;
    } else {
      door.width = width.value_or(assumed_door_width);  // building the layout says what is wrong with its wall
    }
    layout.doors.push_back(checked(item, std::move(door)));
  }
}

}  // namespace tamis::io::rodent
