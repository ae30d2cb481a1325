#include "world/contacts/table.hpp"

#include <cassert>
#include <cmath>
#include <numeric>

namespace tamis {
namespace {

/// Calls `visit(column)` with a pointer to each array of a table.
template <int D, class Visit>
void for_each_column(const Visit& visit) {
  using Table = ContactTable<D>;
  visit(&Table::contacts);
  visit(&Table::manifolds);
  visit(&Table::anchors);
  visit(&Table::points);
  visit(&Table::previous);
}

/// It has a unit normal, the deepest point first, and no pair of features twice.
template <int D>
bool is_valid_manifold(const ContactManifold<D>& manifold, std::span<const ManifoldPoint<D>> points) {
  if (points.empty() || points.size() > Manifold<D>::max_points) return false;
  if (std::abs(length_squared(manifold.normal) - 1) > 1e-9) return false;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto is_same = [&](const ManifoldPoint<D>& other) {
      return other.feature_a == points[i].feature_a && other.feature_b == points[i].feature_b;
    };
    if (points[i].distance < points[0].distance || std::ranges::any_of(points.first(i), is_same)) return false;
  }
  return true;
}

}  // namespace

template <int D>
bool ContactTable<D>::is_valid() const {
  std::size_t next_point = 0;
  for (const ContactManifold<D>& manifold : manifolds) {
    if (manifold.first_point != next_point) return false;
    next_point += manifold.point_count;
    if (next_point > points.size()) return false;
    if (!is_valid_manifold(manifold, points.slice(manifold.first_point, next_point))) return false;
  }
  return next_point == points.size() && previous.size() == points.size() &&
         (anchors.empty() || anchors.size() == manifolds.size()) && std::ranges::is_sorted(manifolds, {}, key_of) &&
         std::ranges::adjacent_find(contacts, std::greater_equal(), key_of) == contacts.end();
}

template <int D>
void ContactTable<D>::clear() {
  for_each_column<D>([this](auto column) { (this->*column).clear(); });
  count = 0;
}

template <int D>
void ContactTable<D>::reserve_like(const ContactTable& other) {
  for_each_column<D>([&](auto column) { (this->*column).reserve((other.*column).size()); });
}

template <int D>
void ContactTable<D>::append(const ContactTable& from, Position begin, Position end, std::size_t first_previous) {
  assert(begin.contact <= end.contact && end.contact <= from.contacts.size());
  assert(begin.manifold <= end.manifold && end.manifold <= from.manifolds.size());
  contacts.append(from.contacts.slice(begin.contact, end.contact));
  if (begin.manifold == end.manifold) {
    count += end.contact - begin.contact;
    return;
  }
  const std::size_t first_point = from.point_at(begin), end_point = from.point_at(end);
  const auto shift = static_cast<std::uint32_t>(points.size() - first_point);
  ContactManifold<D>* out = manifolds.extend(end.manifold - begin.manifold);
  std::uint64_t last_key = past_all_keys;
  std::size_t added = 0;
  for (const ContactManifold<D>& manifold : from.manifolds.slice(begin.manifold, end.manifold)) {
    *out = manifold;
    (out++)->first_point = manifold.first_point + shift;
    added += std::exchange(last_key, key_of(manifold)) != key_of(manifold) ? 1 : 0;
  }
  count += added;
  if (!from.anchors.empty()) anchors.append(from.anchors.slice(begin.manifold, end.manifold));
  points.append(from.points.slice(first_point, end_point));
  std::uint32_t* places = previous.extend(end_point - first_point);
  std::iota(places, previous.end(), static_cast<std::uint32_t>(first_previous));
}

template <int D>
bool ContactTable<D>::has_room_for(const ContactTable& part) const {
  bool has_room = true;
  for_each_column<D>([&](auto column) { has_room &= (this->*column).spare() >= (part.*column).size(); });
  return has_room;
}

template <int D>
auto ContactTable<D>::extend_for(const ContactTable& part) -> Start {
  const Start start{contacts.size(), manifolds.size(), anchors.size(), points.size()};
  for_each_column<D>([&](auto column) { (this->*column).extend((part.*column).size()); });
  count += part.count;
  return start;
}

template <int D>
void ContactTable<D>::put(const ContactTable& part, Start start) {
  std::ranges::copy(part.contacts, contacts.begin() + start.contact);
  std::ranges::transform(part.manifolds, manifolds.begin() + start.manifold, [&](ContactManifold<D> manifold) {
    manifold.first_point += static_cast<std::uint32_t>(start.point);
    return manifold;
  });
  std::ranges::copy(part.anchors, anchors.begin() + start.anchor);
  std::ranges::copy(part.points, points.begin() + start.point);
  std::ranges::copy(part.previous, previous.begin() + start.point);
}

template <int D>
void ContactTable<D>::list_contacts(Buffer<Contact<D>>& all) const {
  all.clear();
  all.reserve(count);
  const auto depth = [this](const ContactManifold<D>& manifold) { return points[manifold.first_point].distance; };
  for (Position at; key_at(at) != past_all_keys;) {
    const Position next = advance(at, key_at(at) + 1);
    if (next.contact > at.contact) {
      all.push_back(contacts[at.contact]);
    } else {
      const ContactManifold<D>& deepest =
          *std::ranges::min_element(manifolds.slice(at.manifold, next.manifold), {}, depth);
      const ManifoldPoint<D>& point = points[deepest.first_point];
      all.push_back({deepest,
                     {point.distance, deepest.normal, point.point_a, point.point_b, deepest.part_a, deepest.part_b,
                      deepest.converged}});
    }
    at = next;
  }
}

template struct ContactTable<2>;
template struct ContactTable<3>;

}  // namespace tamis
