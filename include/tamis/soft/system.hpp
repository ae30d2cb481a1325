#pragma once

#include <span>
#include <string_view>

#include "tamis/core/executor.hpp"
#include "tamis/core/owned.hpp"
#include "tamis/core/random.hpp"
#include "tamis/filter/sieve.hpp"
#include "tamis/soft/defs.hpp"
#include "tamis/soft/rows.hpp"

namespace tamis::soft {

struct SystemOptions {
  /// The neighbour list holds pairs up to this far apart, and lasts until something has moved half as far.
  /// It changes the speed and never a result. None: the mean radius.
  std::optional<double> skin{};
  /// A system refuses to go on where more pairs of parts than this have overlapping bounds and may meet.
  std::size_t max_pairs = 50'000'000;
  std::uint64_t seed = 0;  ///< of `random()`, when the system is made
  Executor executor{};
};

enum class Terms : std::uint8_t {
  collisions,  ///< repulsion and boundaries
  all,         ///< also stretch, bend, bond springs and constant forces
};

struct ForceOptions {
  Terms terms = Terms::collisions;
  bool add = false;  ///< add to the force array instead of overwriting it
};

enum class End : std::uint8_t { minus, plus };

struct Tip {
  Object filament{};
  End end = End::plus;
};

/// A new segment, from a filament's tip to `point`.
struct Growth {
  Object filament{};
  End end = End::plus;
  Vec3 point{};
  std::optional<double> rest_length{};  ///< none: its length now
};

/// A ball or vertex (`size` 1), a segment or edge (2) or a triangle (3), with one point of its core.
struct Part {
  Object object{};
  std::uint32_t size = 0;
  std::array<std::uint32_t, 3> vertices{};  ///< counted within the object; segment i has the vertices i and i + 1
  std::array<double, 3> weights{};          ///< of the vertices in `point`
  Vec3 point{};
};

struct NearPair {
  Part a, b;            ///< with their closest points
  double distance = 0;  ///< between the surfaces; negative where they overlap
};

/// All that a system holds, in a form that can be stored.
struct Snapshot {
  struct Handles {
    std::vector<std::uint32_t> indices;      ///< of each entry in the scene's list
    std::vector<std::uint32_t> generations;  ///< of each index, in use or not
  };

  SceneDef scene;
  Handles objects, bonds;
  std::optional<double> skin;
  std::size_t max_pairs = 0;
  std::uint64_t random_state = 0;
};

struct SystemState;

/// Balls, filaments and membranes that repel each other inside boundaries: positions in, energy and forces out.
///
/// Objects take rows in the order in which they were added. A refused call changes nothing, in a batch too.
/// A copy is independent and takes the same handles. Results have the same bits on any machine and thread count.
class System {
 public:
  explicit System(Scheme scheme = Dialect::medyan, SystemOptions options = {});
  /// Object i of the scene gets the handle `Object{i}`, and bond i `Bond{i}`.
  explicit System(const SceneDef& scene, SystemOptions options = {});
  /// Goes on exactly as the system that gave the snapshot would.
  static System restore(const Snapshot& snapshot, Executor executor = {});

  /// Each refuses what the call that takes the same would. A one-way dialect cannot give equal and opposite forces.
  static Problem check(const Scheme& scheme);
  static Problem check(const SystemOptions& options);
  Problem check(const Material& material) const;
  static Problem check(const LinkType& link_type);
  Problem check(const ObjectDef& def) const;
  Problem check(const BondDef& def) const;
  Problem check(std::span<const Vec3> positions) const;
  Problem check(std::span<const Growth> growths) const;
  Problem check(std::span<const Tip> tips) const;

  const Scheme& scheme() const;
  const SystemOptions& options() const;
  void set_options(SystemOptions options);
  /// What `diffuse` draws from. Assign to it to seed it anew.
  Random& random();

  /// The present state, with rest lengths written out, and objects and bonds as `objects()` and `bonds()` list them.
  SceneDef scene() const;
  Snapshot snapshot() const;

  // Types. Setting one again changes all that have it.

  void set_type(const std::string& name, const Material& material);
  void set_link_type(const std::string& name, const LinkType& link_type);
  const std::map<std::string, Material>& types() const;
  const std::map<std::string, LinkType>& link_types() const;

  // Objects. A call that moves rows costs one pass over them, so make many such edits in one batch.

  /// The new rows come after all others.
  Object add(const ObjectDef& def);
  /// Removes the object's bonds too.
  RowMoves remove(Object object);
  RowMoves remove(std::span<const Object> objects);
  /// Bonds stay on their segments, whose numbers rise by one when the minus end grows.
  RowMoves grow(const Growth& growth);
  RowMoves grow(std::span<const Growth> growths);
  /// Removes the segment at a tip, with its bonds. A filament keeps at least one segment.
  RowMoves shrink(const Tip& tip);
  RowMoves shrink(std::span<const Tip> tips);

  /// An unset filter goes back to the type's, or to the dialect's default.
  void set_filter(Object object, const Filter& filter);
  /// Changes anything but the kind and the number of vertices: pass what `get` returned, edited.
  void set(Object object, const ObjectDef& def);

  bool contains(Object object) const;
  ObjectDef get(Object object) const;
  /// The values in force, wherever they come from.
  Material material(Object object) const;
  std::optional<Object> find(std::string_view id) const;
  /// In the order of their rows.
  std::vector<Object> objects() const;

  // Bonds

  Bond add_bond(const BondDef& def);
  void remove(Bond bond);
  bool contains(Bond bond) const;
  BondDef get(Bond bond) const;
  /// The values in force, wherever they come from.
  LinkType link(Bond bond) const;
  /// In index order.
  std::vector<Bond> bonds() const;

  /// Whether two objects repel, and why. A `no_collide` bond between the whole of both shows as the rule `exclude`.
  Explanation explain(Object a, Object b) const;

  // Rows

  std::size_t row_count() const;
  Rows rows(Object object) const;
  /// Those last given, to `set_positions` or to `forces`. The span holds until the next edit.
  std::span<const Vec3> positions() const;
  void set_positions(std::span<const Vec3> positions);

  // Forces

  /// Moves the system to `positions`, writes minus the gradient of the energy to `forces`, and returns the energy.
  double forces(std::span<const Vec3> positions, std::span<Vec3> forces, ForceOptions options = {});
  /// At the present positions.
  double energy(Terms terms = Terms::collisions);
  /// The parts that may repel each other and whose surfaces are at most `margin` apart, in a fixed order.
  std::vector<NearPair> near_pairs(double margin = 0);
  /// How often the neighbour list has been built, to tune the skin by.
  std::size_t list_builds() const;

 private:
  friend struct Dynamics;

  Owned<SystemState> state_;
};

}  // namespace tamis::soft
