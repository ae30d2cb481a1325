#pragma once

#include <unordered_map>

#include "formats/glb/drawing.hpp"
#include "page/document.hpp"

namespace tamis::io::page {

/// Breaks shapes into placed copies of a few unit forms and of shared meshes, which the page draws by instancing.
class Parts {
 public:
  /// A heightfield with more is drawn from every second, third or further row and column.
  static constexpr std::size_t most_samples = 1'100'000;

  /// `origin` is subtracted from every position. Halfspaces are drawn as far as `extent` reaches.
  explicit Parts(const Extent& extent = {}, const Vec3& origin = {}) : extent_(extent), origin_(origin) {}

  /// A shape must outlive this object, as its mesh is known by its address.
  template <int D>
  void add(const Shape<D>& shape, const Pose<D>& pose, std::uint32_t owner);
  void write(JsonWriter& json, std::string_view key) const;
  /// Whether a heightfield had more than `most_samples`.
  bool thinned() const { return thinned_; }

 private:
  /// As in viewer/src/stage/forms.ts. Round forms have radius 1, long ones run from y = -1 to 1, flat ones face +z.
  enum Form : std::uint32_t { sphere, capsule, box, cylinder, cone, disc, stadium, rectangle, first_mesh = 16 };

  void place(std::uint32_t form, const Pose3& pose, const Vec3& scale, std::uint32_t owner);
  void place_between(Form form, const Vec3& from, const Vec3& to, double radius, std::uint32_t owner);
  void add_halfspace(const Vec3& point, const Vec3& normal, bool flat, std::uint32_t owner);
  void add_chain(const Shape2& chain, const Pose2& pose, std::uint32_t owner);
  template <int D>
  void add_surface(const Shape<D>& shape, const Pose<D>& pose, std::uint32_t owner);
  void add_heightfield(const Shape3& field, const Pose3& pose, std::uint32_t owner);
  /// Returns the new form.
  std::uint32_t add_mesh(const Drawing& drawing, const Vec3& anchor);

  Extent extent_;
  Vec3 origin_;
  Words forms_, owners_, corners_, mesh_ends_;
  Floats placements_, vertices_;
  std::unordered_map<const void*, std::uint32_t> mesh_forms_;
  bool thinned_ = false;
};

}  // namespace tamis::io::page
