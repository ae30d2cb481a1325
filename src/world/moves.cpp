// Gives colliders new poses, and notes what the next update must do about them.

#include "world/state.hpp"

namespace tamis {
namespace {

template <int D>
Pose<D> new_pose(const Pose<D>& given, const Pose<D>& /*old*/) {
  return {given.position, normalized(given.rotation)};
}

template <int D>
Pose<D> new_pose(const Vec<D>& position, const Pose<D>& old) {
  return {position, old.rotation};
}

/// `note(index, escaped)` is told of each collider that does move, and whether it has left its fat box.
template <int D, class Note>
class PoseWriter {
 public:
  PoseWriter(WorldState<D>& world, const Note& note)
      : world_(world), placed_(world.placed), boxes_(world.broad_phase), note_(note) {}

  /// In the body's frame, where there is a body.
  template <class Place>
  [[gnu::flatten]] void move(std::uint32_t index, const Place& place) {
    const std::uint32_t body = world_.body_of(index);
    if (body == Sieve::none) return put(index, new_pose(place, placed_[index].pose));
    const Pose<D> local = new_pose(place, world_.attachments[index].pose);
    if (local == world_.attachments[index].pose) return;
    world_.attachments.edit(index).pose = local;
    put(index, on_body(world_.bodies[body].pose, local));
  }

  /// In the world's frame.
  [[gnu::flatten]] void put(std::uint32_t index, const Pose<D>& pose) {
    if (placed_[index].pose == pose) return;
    Placed<D>& collider = placed_.edit(index);
    collider.pose = pose;
    note_(index, boxes_.move(index, world_.box_of(collider.shape, collider.pose)));
  }

 private:
  WorldState<D>& world_;
  typename Paged<Placed<D>>::Cursor placed_;
  typename BroadPhase<D>::BoxWriter boxes_;
  Note note_;
};

template <int D>
auto serial_writer(WorldState<D>& world) {
  return PoseWriter(world, [&world](std::uint32_t index, bool escaped) {
    if (escaped) world.broad_phase.cache().mark_moved(index);
    world.note_edit(index);
  });
}

}  // namespace

template <int D>
void WorldState<D>::move(std::uint32_t index, const Pose<D>& pose) {
  serial_writer(*this).move(index, pose);
}

template <int D>
void WorldState<D>::move_body(std::uint32_t body, const Pose<D>& pose) {
  const Pose<D> unit = new_pose(pose, {});
  if (bodies[body].pose == unit) return;
  bodies.edit(body).pose = unit;
  auto writer = serial_writer(*this);
  for (const std::uint32_t index : *bodies[body].colliders) writer.put(index, on_body(unit, attachments[index].pose));
}

template <int D>
template <class Place>
void WorldState<D>::move(std::span<const Collider> colliders, std::span<const Place> places, bool may_repeat) {
  constexpr std::size_t grain = 2048;
  const auto writer_for = [this](MoveNotes& notes) {
    return PoseWriter(*this, [&notes](std::uint32_t index, bool escaped) {
      notes.moved.push_back(index);
      notes.escaped.push_back(index);
      notes.escaped.resize(notes.escaped.size() - (escaped ? 0 : 1));  // a branch could not be predicted
    });
  };
  move_notes.resize(options.executor.threads());
  // Of several poses for one collider the last counts, so those are set in order.
  if (may_repeat || options.executor.threads() == 1 || colliders.size() <= grain) {
    auto writer = writer_for(move_notes[0]);
    for (std::size_t i = 0; i < colliders.size(); ++i) writer.move(colliders[i].index, places[i]);
  } else {
    options.executor.parallel_for(colliders.size(), grain, [&](std::size_t begin, std::size_t end, unsigned worker) {
      auto writer = writer_for(move_notes[worker]);
      std::size_t block = SIZE_MAX;
      bool is_shared = false;
      for (std::size_t i = begin; i < end; ++i) {
        const std::uint32_t index = colliders[i].index;
        if (index / smallest_page != block) {
          block = index / smallest_page;
          is_shared = placed.is_shared(index) || broad_phase.is_shared(index) ||
                      (index < attachments.size() && attachments.is_shared(index));
        }
        // Only one thread may copy a page that a copy of the world shares.
        if (is_shared) {
          move_notes[worker].passed_over.push_back(i);
        } else {
          writer.move(index, places[i]);
        }
      }
    });
  }
  std::size_t moved = 0;
  for (MoveNotes& notes : move_notes) {
    auto writer = writer_for(notes);
    for (const std::size_t i : notes.passed_over) writer.move(colliders[i].index, places[i]);
    moved += notes.moved.size();
  }
  const bool moved_all = !may_repeat && moved == placed.size() && static_count == 0;
  if (moved_all) edits.colliders.add_all(moved);
  for (MoveNotes& notes : move_notes) {
    if (!moved_all) std::ranges::for_each(notes.moved, [this](std::uint32_t index) { note_edit(index); });
    if (!notes.escaped.empty()) broad_phase.cache().mark_moved(notes.escaped);
    notes.moved.clear();
    notes.escaped.clear();
    notes.passed_over.clear();
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): D is a template argument
#define TAMIS_WORLD_MOVES(D)                                                                    \
  template void WorldState<D>::move(std::uint32_t, const Pose<D>&);                             \
  template void WorldState<D>::move_body(std::uint32_t, const Pose<D>&);                        \
  template void WorldState<D>::move(std::span<const Collider>, std::span<const Pose<D>>, bool); \
  template void WorldState<D>::move(std::span<const Collider>, std::span<const Vec<D>>, bool);
// NOLINTEND(bugprone-macro-parentheses)

TAMIS_WORLD_MOVES(2)
TAMIS_WORLD_MOVES(3)

}  // namespace tamis
