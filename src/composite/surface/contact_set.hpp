#pragma once

// The contacts between the elements of a scene, sorted onto the planes in which the two sides really meet. A contact
// with a normal of the whole surface founds a plane. A ghost joins a plane that its element lies flush with, is dropped
// if the element lies behind one, or else takes the normal of one of the element's exposed faces.

#include "composite/surface/scene.hpp"
#include "convex/inline_vector.hpp"

namespace tamis::surface {

/// The cosine above which two normals are the same.
inline constexpr double same_normal = 1 - 1e-9;

template <int D>
struct ContactPlane {
  Vec<D> normal;
  double level_a, level_b;  // how far its elements reach toward each other
  bool is_facet_face;       // it is the face of a facet of a

  double gap() const { return -level_a - level_b; }
};

/// Two elements that are near each other.
template <int D>
struct Touch {
  static constexpr std::uint32_t no_plane = UINT32_MAX;

  std::uint32_t a = 0, b = 0;
  Gap<D> own;  // of the two alone; only a lower bound unless `is_solved`
  double tolerance = 0;
  std::uint32_t plane = no_plane;
  Cover cover = Cover::none;
  bool is_solved = false;
  bool is_flush = false;   // with its plane, to whose manifold it then adds points
  bool is_mended = false;  // its plane is a face that was chosen for it

  bool is_real() const { return is_solved && cover == Cover::none; }
};

template <int D>
class ContactSet {
 public:
  /// Takes the pairs within a margin, which is zero or more.
  ContactSet(const Scene<D>& of_scene, double of_margin);

  /// A shape no further than this from a plane spares the facets behind it their own test.
  static double resting_distance(const Scene<D>& scene) { return 0.1 * scene.b.shape->size; }

  const Element<D>& a(const Touch<D>& touch) const { return of_a_[touch.a]; }
  const Element<D>& b(const Touch<D>& touch) const { return of_b_[touch.b]; }
  /// The touch with the least distance of its own, or null.
  const Touch<D>* deepest() const { return deepest_; }
  /// Whether `touches` holds every pair that could meet after b has moved this far.
  bool covers(double distance) const { return distance <= covered_; }

  /// Gives the ghosts their planes. Only manifolds, and contacts whose deepest touch is a ghost, need that.
  void mend();

  const Scene<D>& scene;
  const double margin, reach;
  convex::InlineVector<Touch<D>, 32> touches;  // in the order of their elements
  convex::InlineVector<ContactPlane<D>, 16> planes;

 private:
  struct Face {
    Vec<D> normal;
    double gap;
    std::uint32_t touch;
  };

  void gather();
  void gather_facets(const Aabb<D>& box);
  void solve(Touch<D>& touch);
  Cover cover_at(const Touch<D>& touch, const Vec<D>& normal, const Vec<D>& point_a, const Vec<D>& point_b) const;
  void place(Touch<D>& touch, const Vec<D>& normal);
  bool falls_behind(Touch<D>& touch, std::uint32_t plane, double tolerance, bool only_if_flush);
  bool falls_behind_any(Touch<D>& touch);

  bool is_exposed(const Touch<D>& touch, const Vec<D>& normal, double most_distance) const;
  bool is_exposed_elsewhere(const Touch<D>& touch) const;
  std::optional<Face> best_face(std::uint32_t index) const;
  void drop_buried_faces();
  void drop_if_only_ghosts(std::uint32_t plane);

  convex::InlineVector<Element<D>, 32> of_a_;
  convex::InlineVector<Element<D>, 4> of_b_;
  Surface<D> surface_a_, surface_b_;
  Touch<D>* deepest_ = nullptr;
  double covered_ = 0;
  bool is_mended_ = false;
};

}  // namespace tamis::surface
