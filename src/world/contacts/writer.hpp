#pragma once

#include <cassert>
#include <cstdint>
#include <span>
#include <vector>

#include "core/id_set.hpp"
#include "world/contacts/table.hpp"

namespace tamis {

struct Events {
  std::vector<Touch> began, ended;
};

/// Writes the table that follows an old one, contact by contact in the order of their keys. On the way it lists the
/// events, finds each point's place in the old table, and keeps the old contacts that no edit has touched.
template <int D>
class ContactWriter {
 public:
  using Position = typename ContactTable<D>::Position;

  /// It starts at the old contacts from `first_key` on. Without `edited`, it keeps none.
  ContactWriter(const ContactTable<D>& old, std::uint64_t first_key, const IdSet* edited, ContactTable<D>& table,
                Events& events)
      : old_(old), edited_(edited), table_(table), events_(events), at_(old.find(first_key)), key_(old.key_at(at_)) {}

  /// Starts the next contact, whose rows the caller then appends to the table.
  void open(const Touch& touch) {
    const std::uint64_t key = key_of(touch);
    assert(touch.a.index < touch.b.index);
    if (key_ < key) pass_to(key);
    ++table_.count;
    old_manifolds_ = {};
    if (key_ != key) return events_.began.push_back(touch);
    const Touch& before = *old_.touch_at(at_);
    const Position next = old_.advance(at_, key + 1);
    if (before.a == touch.a && before.b == touch.b) {
      old_manifolds_ = old_.manifolds.slice(at_.manifold, next.manifold);
    } else {
      events_.ended.push_back(before);
      events_.began.push_back(touch);
    }
    move_to(next);
  }

  /// Appends a manifold of the open contact, and returns where its points go. It has room for the most there can be.
  ManifoldPoint<D>* add_manifold(const Touch& touch, const Manifold<D>& like) {
    assert(like.count >= 1 && like.count <= Manifold<D>::max_points);
    ContactManifold<D>& row = *table_.manifolds.extend(1);
    static_cast<Touch&>(row) = touch;
    row.point_count = static_cast<std::uint8_t>(like.count);
    row.converged = like.converged;
    row.first_point = static_cast<std::uint32_t>(table_.points.size());
    row.part_a = like.part_a;
    row.part_b = like.part_b;
    row.normal = like.normal;
    table_.points.reserve(table_.points.size() + Manifold<D>::max_points);
    return table_.points.extend(like.count);
  }

  /// Ends a contact whose manifolds are the last `count` of the table, by matching its points with the old ones.
  void link_points(std::size_t count) {
    const std::size_t first_point = table_.previous.size();
    std::uint32_t* previous = table_.previous.extend(table_.points.size() - first_point);
    if (count != 1 || old_manifolds_.size() != 1) return link_many(count);
    const ContactManifold<D>& before = old_manifolds_[0];
    const ContactManifold<D>& now = table_.manifolds.end()[-1];
    if (before.part_a != now.part_a || before.part_b != now.part_b) return link_many(count);
    for (const ManifoldPoint<D>& point : table_.points.slice(first_point, table_.points.size())) {
      *previous++ = place_in(before, point);
    }
  }

  /// Asks for the next old rows. Between slow tests they are read too seldom for the CPU to fetch them by itself.
  void prefetch_old() const;
  /// Writes a contact that has these rows in another table.
  void copy(const ContactTable<D>& from, Position begin, Position end);
  /// Deals with the old contacts before this key. Call it last, with the key at which the next writer starts.
  void pass_to(std::uint64_t key);

 private:
  void move_to(Position position) {
    at_ = position;
    key_ = old_.key_at(at_);
  }
  std::uint32_t place_in(const ContactManifold<D>& before, const ManifoldPoint<D>& point) const {
    const std::uint64_t features = pack(point.feature_b, point.feature_a);
    std::uint32_t found = new_point;
    for (std::uint32_t place = before.first_point; place < before.first_point + before.point_count; ++place) {
      found = pack(old_.points[place].feature_b, old_.points[place].feature_a) == features ? place : found;
    }
    return found;
  }
  void link_many(std::size_t count);

  const ContactTable<D>& old_;
  const IdSet* edited_;
  ContactTable<D>& table_;
  Events& events_;
  Position at_;
  std::uint64_t key_;                                  ///< at `at_`
  std::span<const ContactManifold<D>> old_manifolds_;  ///< of the open contact
  std::vector<std::uint8_t> taken_;                    ///< by point of those
};

}  // namespace tamis
