#pragma once

/// @file
/// The collision world: colliders and bodies, their contacts and events, and scene queries.

#include <concepts>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "tamis/core/executor.hpp"
#include "tamis/core/owned.hpp"
#include "tamis/filter/sieve.hpp"
#include "tamis/geometry/impact.hpp"
#include "tamis/geometry/manifold.hpp"
#include "tamis/world/contact.hpp"
#include "tamis/world/query.hpp"
#include "tamis/world/snapshot.hpp"

namespace tamis {

/// How a world finds contacts.
struct WorldOptions {
  /// Pairs up to this far apart count as contacts. Below zero, they must overlap that deep.
  double margin = 0;
  /// `update` refuses to go on where more pairs than this have overlapping bounds and may meet.
  std::size_t max_pairs = 20'000'000;
  /// The threads for updates and batches. By default that is the calling thread alone.
  Executor executor{};
  /// Whether `update` makes the arrays of `World::manifolds()`.
  bool manifolds = false;
  /// Above 0, a pair's manifolds are carried along, not made again, until one collider has moved this far as seen
  /// from the other. A contact's distance is then within twice this of the exact one. It needs `manifolds`.
  double recycle_distance = 0;
};

/// The work of the last `update`.
struct WorldStats {
  std::size_t moved = 0;               ///< colliders that were added, removed, changed or given another pose
  std::size_t searched = 0;            ///< colliders whose neighbours were looked up in the trees
  std::size_t pairs_tested = 0;        ///< pairs of shapes that went through the narrow phase
  std::size_t manifolds_made = 0;      ///< by the narrow phase
  std::size_t manifolds_recycled = 0;  ///< carried along, under `recycle_distance`
  std::size_t manifolds_kept = 0;      ///< as they were, since neither collider was edited
};

template <int D>
struct WorldState;

/// Colliders with filters, their contacts, and queries on them.
///
/// Queries and verdicts answer from the world as it was last edited. Contacts, manifolds and events are those of the
/// last `update()`, which works only on what was edited. A refused call changes nothing, in a batch too. A copy is
/// independent and takes the same handles. It shares all memory that neither of the two has changed since, so one can
/// be kept at every step. `const` calls, and copying, are safe from many threads.
///
/// An interrupt (`InterruptScope`) takes back a batch that adds colliders. Of any other batch, it leaves the first
/// edits made and the rest not.
///
/// Each call that takes a handle, but `contains`, refuses one that is stale or empty.
template <int D>
class World {
 public:
  /// Runs last, on the thread that calls `update`, and sees every contact in every update, moved or not.
  /// Returning false drops the contact and its manifolds.
  using Predicate = std::function<bool(const Contact<D>&)>;
  /// One side of an `exclude` entry. A body stands for all its colliders.
  using ColliderOrBody = std::variant<Collider, Body>;

  /// Makes an empty world whose filters are in the scheme's dialect. Refuses the options that `set_options` does.
  explicit World(Scheme scheme = {}, WorldOptions options = {});

  /// Returns the world as plain data. It may be taken at any moment, also between an edit and the next update.
  WorldSnapshot<D> snapshot() const;
  /// Returns a world that goes on as the snapshot's would, with the same handles. Refuses a damaged snapshot.
  static World restore(const WorldSnapshot<D>& snapshot, Executor executor = {});

  /// Returns the scheme that it was made with.
  const Scheme& scheme() const;
  /// Returns the options in force.
  const WorldOptions& options() const;
  /// Replaces the options. A new margin, `manifolds` or `recycle_distance` counts as an edit of every collider. Refuses
  /// a length that is out of range, and a `recycle_distance` that is negative or comes without `manifolds`.
  void set_options(WorldOptions options);
  /// Sets the test that each contact must pass, from the next update on. An empty function removes it. The world and
  /// its copies keep the function, so what it refers to must outlive their updates.
  void set_predicate(Predicate predicate);

  /// @name Colliders

  /// Finds what `add` and `set` would refuse: a bad pose, a filter that `Scheme::check` rejects, a stale body, a
  /// `one_sided` that is zero or out of range, or the env `UINT32_MAX`.
  Problem check(const ColliderDef<D>& def) const;
  /// Adds a collider, and returns a handle that holds until it is removed. Refuses what `check` finds.
  Collider add(const ColliderDef<D>& def);
  /// Adds many, and returns their handles in the same order.
  std::vector<Collider> add(std::span<const ColliderDef<D>> defs);
  /// Removes a collider, with its `include` and `exclude` entries. Its contacts end in the next update.
  void remove(Collider collider);
  /// Removes many. One may be named twice.
  void remove(std::span<const Collider> colliders);

  /// Places a collider in its body's frame, or in the world's where it has no body. The rotation is normalised. Giving
  /// a collider the pose that it has is no edit. Refuses a bad pose.
  void set_pose(Collider collider, const Pose<D>& pose);
  /// Places a collider in the world's frame, whatever its body, so that `set_pose(collider, pose(collider))` moves
  /// nothing.
  template <std::same_as<WorldPose<D>> InWorld>  // a template, so that a pose in braces is a `Pose`
  void set_pose(Collider collider, const InWorld& pose) {
    set_world_pose(collider, pose);
  }
  /// Places many, each in its body's frame where it has one, on the world's threads. Of several poses for one collider
  /// the last counts. Refuses spans of different sizes, and a bad pose.
  void set_poses(std::span<const Collider> colliders, std::span<const Pose<D>> poses);
  /// As `set_pose`, but the collider keeps its rotation.
  void set_position(Collider collider, const Vec<D>& position);
  /// As `set_poses`, but the colliders keep their rotations.
  void set_positions(std::span<const Collider> colliders, std::span<const Vec<D>> positions);
  /// Replaces a collider's filter. An unset one is the dialect's default. Refuses one that `Scheme::check` rejects.
  void set_filter(Collider collider, const Filter& filter);
  /// The same for many. Takes a filter for each collider, or one for all.
  void set_filters(std::span<const Collider> colliders, std::span<const Filter> filters);
  /// Switches a collider on or off. A disabled one keeps its handle, has no contacts, and is found by no query.
  void set_enabled(Collider collider, bool enabled);
  /// The same for many.
  void set_enabled(std::span<const Collider> colliders, bool enabled);
  /// Changes anything, even the shape or the body, and keeps the handle: pass what `get` returned, edited. Refuses what
  /// `check` finds.
  void set(Collider collider, const ColliderDef<D>& def);

  /// Whether the handle names a collider that is in this world now.
  bool contains(Collider collider) const;
  /// Returns a copy of the collider's definition as it is now, with an unset filter filled in.
  ColliderDef<D> get(Collider collider) const;
  /// Returns its shape, which stays valid after the collider is removed.
  Shape<D> shape(Collider collider) const;
  /// Returns its pose in the world's frame.
  WorldPose<D> pose(Collider collider) const;
  /// Returns its pose in its body's frame, or in the world's where it has no body.
  Pose<D> local_pose(Collider collider) const;
  /// Returns the number of colliders, disabled ones included.
  std::size_t size() const;
  /// Returns the handles of all colliders, in index order.
  std::vector<Collider> colliders() const;

  /// @name Bodies

  /// Adds a body at a pose in the world's frame, and returns its handle for `ColliderDef::body`. Refuses a bad pose.
  Body add_body(const Pose<D>& pose = {});
  /// Removes a body, with its colliders and its `exclude` entries.
  void remove(Body body);
  /// Places a body in the world's frame. Its colliders go with it. Refuses a bad pose.
  void set_pose(Body body, const Pose<D>& pose);
  /// Whether the handle names a body that is in this world now.
  bool contains(Body body) const;
  /// Returns its pose in the world's frame.
  Pose<D> pose(Body body) const;
  /// Returns the handles of all bodies, in index order.
  std::vector<Body> bodies() const;
  /// Returns the colliders that are attached to a body, in index order.
  std::vector<Collider> colliders(Body body) const;

  /// @name Listed pairs

  /// The two block each other whatever their filters, bodies and `is_static` say. `listed = false` takes it back.
  void include(Collider a, Collider b, bool listed = true);
  /// The two ignore each other, but for pairs in `include`. `listed = false` takes it back.
  void exclude(ColliderOrBody a, ColliderOrBody b, bool listed = true);

  /// @name Stepping

  /// Finds the contacts, and sets the events to their difference from the last update's. Pairs of which neither
  /// collider was edited are not looked at. Unless `recycle_distance` is set, the answer has the bits that a new world
  /// would give.
  ///
  /// Refuses to run from its own predicate, and throws `ErrorCode::too_many_pairs` past `WorldOptions::max_pairs`.
  void update();
  /// Does now, on the world's threads, the work on the trees that the first query after an edit would otherwise do.
  void update_queries();
  /// Whether an update would now find any contact, with no recycling. It stops at the first, and leaves the contacts
  /// and events as they are. With `env`, only the colliders that are present in that env count.
  bool any_contact(std::optional<std::uint32_t> env = {});
  /// The same for many envs at once: sets `found[env]` for each env below the size of `found`.
  void any_contact(std::span<bool> found);

  /// Returns the contacts of the last update, in ascending order of (a.index, b.index). This span, and those of the
  /// events and manifolds, hold until the next `update`.
  std::span<const Contact<D>> contacts() const;
  /// Returns the pairs that the last update found and the one before did not.
  std::span<const Touch> began() const;
  /// Returns the pairs that the last update lost, as they were last seen. The handle of a removed collider is stale by
  /// now.
  std::span<const Touch> ended() const;
  /// The manifolds of all contacts. It is an error unless the last update had `WorldOptions::manifolds`. With that
  /// option, the contact of two convex shapes has the points of their manifold's deepest point.
  ContactManifolds<D> manifolds() const;
  /// Returns counts of the last update's work.
  WorldStats stats() const;

  /// @name Pair rules

  /// Returns what `a` does on meeting `b`, wherever they are, and the rule that decides it.
  Verdict decide(Collider a, Collider b) const;
  /// Returns that verdict with its reasons, in sentences that call the two by the names given.
  Explanation explain(Collider a, Collider b, std::string_view a_name = "A", std::string_view b_name = "B") const;
  /// The pair rules. A collider's index is its member's, and a body's index its number.
  const Sieve& sieve() const;

  /// @name Scene queries
  /// Arguments and answers are in the world's frame. Ties go to the lowest index; lists of hits are in order of t,
  /// other lists in index order. Rays and sweeps meet a one-sided collider only from its side; the queries that move
  /// nothing see all of it. Each refuses a `QueryFilter` with a stale handle, or with a filter that `Scheme::check`
  /// rejects.

  /// Returns the ray's closest hit, or nothing. Refuses a bad ray, as all ray casts do.
  std::optional<Found<RayHit<D>>> cast_ray(const Ray<D>& ray, const QueryFilter& filter = {}) const;
  /// Whether the ray hits anything; it stops at the first that it finds.
  bool cast_ray_any(const Ray<D>& ray, const QueryFilter& filter = {}) const;
  /// Returns the first hit on each collider along the ray.
  std::vector<Found<RayHit<D>>> cast_ray_all(const Ray<D>& ray, const QueryFilter& filter = {}) const;
  /// Writes to `hits` what `cast_ray` gives for each ray, on the world's threads. Refuses spans of different sizes. A
  /// bad ray is refused too, and `hits` may then be partly written.
  void cast_rays(std::span<const Ray<D>> rays, std::span<std::optional<Found<RayHit<D>>>> hits,
                 const QueryFilter& filter = {}) const;
  /// The same for `cast_ray_any`.
  void cast_rays_any(std::span<const Ray<D>> rays, std::span<bool> hits, const QueryFilter& filter = {}) const;
  /// Sets `hits` to what `cast_ray_all` gives for each ray in turn. The hits of ray i are those from `offsets[i]` up to
  /// `offsets[i + 1]`.
  void cast_rays_all(std::span<const Ray<D>> rays, std::vector<Found<RayHit<D>>>& hits,
                     std::vector<std::size_t>& offsets, const QueryFilter& filter = {}) const;

  /// Moves a shape from `pose` by up to `max_t` times `direction`, and returns the first thing that it meets, or
  /// nothing. Refuses a bad pose, a direction that is out of range, and a `max_t` that is negative or NaN.
  std::optional<Found<SweepHit<D>>> sweep(const Shape<D>& shape, const Pose<D>& pose, const Vec<D>& direction,
                                          double max_t = infinity, const QueryFilter& filter = {}) const;
  /// The same, but returns the first hit on each collider along the whole way. Set `QueryFilter::sensors` to find
  /// triggers too.
  std::vector<Found<SweepHit<D>>> sweep_all(const Shape<D>& shape, const Pose<D>& pose, const Vec<D>& direction,
                                            double max_t = infinity, const QueryFilter& filter = {}) const;

  /// Returns the colliders at a distance of at most `margin` from the shape, which is `a` in each separation. Refuses a
  /// bad pose, and a margin that is negative or NaN.
  std::vector<Found<Separation<D>>> overlapping(const Shape<D>& shape, const Pose<D>& pose, double margin = 0,
                                                const QueryFilter& filter = {}) const;
  /// Returns the colliders that the point is inside or on. Refuses a point that is out of range.
  std::vector<Found<Separation<D>>> containing(const Vec<D>& point, const QueryFilter& filter = {}) const;
  /// Returns the collider with the least signed distance from the shape, if that is at most `max_distance`. Refuses a
  /// bad pose, and a `max_distance` that is negative or NaN.
  std::optional<Found<Separation<D>>> nearest(const Shape<D>& shape, const Pose<D>& pose,
                                              double max_distance = infinity, const QueryFilter& filter = {}) const;
  /// Sets `found` to the colliders whose bounds overlap the box. Reusing one vector avoids allocation. Refuses a box
  /// that `is_empty`.
  void in_box(const Aabb<D>& box, std::vector<Collider>& found, const QueryFilter& filter = {}) const;

  /// @name Geometry of two colliders
  /// These answer in the world's frame, whatever the filters say.

  /// Returns the signed distance between two colliders, with its normal and witness points.
  Separation<D> distance(Collider a, Collider b) const;
  /// Returns their contact points, or nothing where they are more than `margin` apart. Where there are several
  /// manifolds, it gives the deepest.
  std::optional<Manifold<D>> manifold(Collider a, Collider b, double margin = 0) const;
  /// Sets `found` to all their manifolds within `margin`.
  void manifolds(Collider a, Collider b, std::vector<Manifold<D>>& found, double margin = 0) const;
  /// Returns when the two first meet, or nothing, as each moves steadily from where it is (t = 0) to the given pose in
  /// the world's frame (t = 1). Neither is moved. Refuses a bad pose.
  std::optional<Impact<D>> time_of_impact(Collider a, const Pose<D>& end_a, Collider b, const Pose<D>& end_b) const;

 private:
  template <int>
  friend class QueryGate;

  void set_world_pose(Collider collider, const Pose<D>& given);
  const WorldState<D>& committed() const;

  Owned<WorldState<D>> state_;
};

/// A world in the plane.
using World2 = World<2>;
/// A world in space.
using World3 = World<3>;

}  // namespace tamis
