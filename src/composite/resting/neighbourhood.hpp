#pragma once

#include "composite/resting/near_facets.hpp"
#include "composite/resting/resting.hpp"

namespace tamis::resting {

/// A body and the facets around it. It solves a facet only when asked.
class Neighbourhood {
 public:
  /// Holds all that is within `margin`, which is zero or more.
  Neighbourhood(const surface::Scene<3>& of_scene, const Body& of_body, double margin);

  /// Up to this distance, the contact is found here.
  static double contact_range(const surface::Scene<3>& scene) { return 0.1 * scene.b.shape->size; }

  /// The box whose facets count. It is the same for all margins up to `contact_range`, so that they give up on the same
  /// scenes.
  static Aabb3 box_of(const surface::Scene<3>& scene, double margin);

  /// The contact, if there is one within the margin. Call it first. `listed` are the facets for a margin of zero.
  Answer find_contact(composite::Listed listed);
  /// The facet whose own gap the contact is.
  NearFacet& deepest() const { return *deepest_; }

  /// Those that may be within `reach`, in order of their bounds.
  std::span<NearFacet* const> facets() const { return {order_.begin(), order_.size()}; }
  const convex::Gap<3>& gap_of(NearFacet& facet) const;
  /// Whether the contact of a facet at this point with this normal is a ghost.
  bool is_hidden(const NearFacet& facet, const Vec3& point, const Vec3& normal) const;

  const surface::Scene<3>& scene;
  const Body& body;
  const double reach;

 private:
  composite::Listed list_facets();
  bool find_facets(double covered);
  void find_deepest();
  bool is_plain_touch() const;
  bool is_freed_by(const Vec3& normal, double depth);

  const double margin_, max_depth_;
  double covered_ = 0;  // `near_` has all that is this near
  std::span<const composite::Facet> in_box_;
  composite::FacetList own_list_;
  NearFacets near_;
  convex::InlineVector<NearFacet*, 24> order_;
  NearFacet* deepest_ = nullptr;
};

/// Sorts by a number, and then by facets' ranks, which all differ. Counting each item's place takes no branch, which
/// for a handful is quickest.
template <class T, std::size_t Capacity, class Key>
[[gnu::always_inline]] inline void sort_few(convex::InlineVector<T, Capacity>& items, const Key& key) {
  if (items.size() < 2) return;
  struct Keyed {
    std::int64_t number;
    std::uint64_t rank;
    T item;
  };
  convex::InlineVector<Keyed, Capacity> all;
  for (const T& item : items) {
    Keyed& keyed = all.append();
    std::tie(keyed.number, keyed.rank) = key(item);
    keyed.item = item;
  }
  for (const Keyed& one : all) {
    std::size_t place = 0;
    for (const Keyed& other : all) place += other.number < one.number + (other.rank < one.rank ? 1 : 0) ? 1 : 0;
    items[place] = one.item;
  }
}

template <class Facets, class Key>
void sort_facets(Facets& facets, const Key& key) {
  sort_few(facets, [&](const NearFacet* facet) {
    // Without its sign, a double's bits are in the order of its value.
    const auto size = std::bit_cast<std::int64_t>(std::abs(key(facet)));
    return std::pair(std::signbit(key(facet)) ? -size : size, facet->rank);
  });
}

/// Two facets whose normals have a lesser cosine are a wall and a floor, rather than parts of one ground.
inline constexpr double least_ground_cosine = 0.7;

}  // namespace tamis::resting
