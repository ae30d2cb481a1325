#pragma once

#include <hwy/cache_control.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "core/id_set.hpp"
#include "core/scratch.hpp"
#include "core/slots.hpp"
#include "geometry/bounds.hpp"
#include "tamis/world/world.hpp"
#include "world/broad_phase.hpp"
#include "world/contacts/contact_pass.hpp"

namespace tamis {

/// What contacts and queries see of a collider. It repeats two numbers that each contact needs, to spare cache misses.
template <int D>
struct Placed {
  Pose<D> pose;  ///< in the world's frame
  Shape<D> shape;
  std::uint64_t user_data = 0;
  std::uint32_t generation = 0, class_id = 0;
};

/// In 3D it may lie on three cache lines.
template <int D>
[[gnu::always_inline]] inline void prefetch(const Placed<D>& placed) {
  hwy::Prefetch(&placed.pose);
  if constexpr (D == 3) hwy::Prefetch(&placed.shape);
  hwy::Prefetch(&placed.class_id);
}

/// Where a collider with this pose on a body is in the world.
template <int D>
Pose<D> on_body(const Pose<D>& body, const Pose<D>& local) {
  return {body * local.position, normalized(body.rotation * local.rotation)};
}

template <int D>
struct BodyRecord {
  Pose<D> pose;
  Shared<std::vector<std::uint32_t>> colliders;  ///< empty where there is no such body
};

/// How a collider is fixed to its body.
template <int D>
struct Attachment {
  Pose<D> pose;             ///< in the body's frame
  std::uint32_t place = 0;  ///< where the body lists it
};

/// The colliders that the next update must work on.
struct Edits {
  IdSet colliders;
  IdSet revised;               ///< those with more than a new pose
  IdSet statics;               ///< those that are static or were, and whose neighbours have not been added yet
  std::size_t neighbours = 0;  ///< how many of `colliders` are there only because a static neighbour was edited
  std::size_t searched = 0;
};

/// What a thread leaves to be done after it has moved its share of a batch.
struct alignas(64) MoveNotes {
  Buffer<std::uint32_t> moved, escaped;  ///< colliders, and those of them that left their fat box
  std::vector<std::size_t> passed_over;  ///< places in the batch
};

/// A world as it was last edited. The members that take an index and a definition expect both to have been checked.
template <int D>
struct WorldState {
  WorldState(Scheme scheme, WorldOptions given);

  void reserve(std::size_t colliders);
  void enter(Collider collider, const ColliderDef<D>& def);
  void revise(std::uint32_t index, const ColliderDef<D>& def);
  void set_traits(std::uint32_t index, const Traits& traits);
  void close(std::uint32_t index);
  void set_options(WorldOptions given);
  void include(std::uint32_t a, std::uint32_t b, bool listed);
  void exclude(Party a, Party b, bool listed);

  /// These take valid poses, in the body's frame where there is a body, and normalise their rotations.
  void move(std::uint32_t index, const Pose<D>& pose);
  void move_body(std::uint32_t body, const Pose<D>& pose);
  /// `Place` is a pose, or a position that leaves the rotation as it is. Threads share it out if none can repeat.
  template <class Place>
  void move(std::span<const Collider> colliders, std::span<const Place> places, bool may_repeat);

  /// Brings the pair cache up to date, and adds to the edits whatever is near an edited static collider.
  void search_pairs();

  const Sieve& sieve() const { return broad_phase.sieve(); }
  const pairs::Forest& forest() const { return broad_phase.fitted().forest(); }
  bool is_static(std::uint32_t index) const { return (*statics)[index]; }
  std::uint32_t body_of(std::uint32_t index) const {
    return index < attachments.size() ? sieve().members()[index].body : Sieve::none;
  }
  const Pose<D>& local_pose(std::uint32_t index) const {
    return body_of(index) == Sieve::none ? placed[index].pose : attachments[index].pose;
  }
  /// Holds the collider, with half the margin to spare.
  Aabb<D> box(std::uint32_t index) const { return box_of(placed[index].shape, placed[index].pose); }
  /// The side from which a collider blocks, in its own frame and as it was given.
  std::optional<Vec<D>> one_sided(std::uint32_t index) const {
    return index < sides.size() && sides[index] != Vec<D>{} ? std::optional(sides[index]) : std::nullopt;
  }
  bool has_one_sided() const { return one_sided_count > 0; }

  WorldOptions options;
  typename World<D>::Predicate predicate;
  Slots<Collider> collider_slots{"collider"};
  Slots<Body> body_slots{"body"};
  Paged<BodyRecord<D>> bodies;

  // By collider index. `attachments` and `sides` end after the last collider that has needed them.
  Paged<Placed<D>> placed;
  Paged<Attachment<D>> attachments;
  Paged<Vec<D>> sides;  ///< zero for a collider that blocks from all
  Shared<IdBits> statics{std::in_place};
  std::size_t one_sided_count = 0, static_count = 0;

  BroadPhase<D> broad_phase;
  Edits edits;
  ContactPass<D> contacts;
  Scratch<Buffer<std::uint64_t>> pair_list;
  Scratch<std::vector<MoveNotes>> move_notes;  ///< by worker

  void note_edit(std::uint32_t index) {
    edits.colliders.add(index);
    if (is_static(index)) edits.statics.add(index);
  }
  Aabb<D> box_of(const Shape<D>& shape, const Pose<D>& pose) const {
    // A little over half, so that rounding cannot hide two shapes that are exactly the margin apart.
    return inflated(any_bounds(shape.data(), pose), std::max(options.margin, 0.0) * (0.5 + 1e-12));
  }

 private:
  /// Takes a collider whose body, if it had one, no longer lists it.
  void define(std::uint32_t index, const ColliderDef<D>& def);
  void apply_traits(std::uint32_t index, const Traits& traits);
  void set_side(std::uint32_t index, const std::optional<Vec<D>>& side);
  void set_static(std::uint32_t index, bool now_static);
  void leave_body(std::uint32_t index);
  void note_revision(std::uint32_t index);
  void add_neighbours_of_statics();
};

}  // namespace tamis
