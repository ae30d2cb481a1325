#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "core/id_set.hpp"
#include "world/contacts/table.hpp"

namespace tamis {

struct Events {
  std::vector<Touch> began, ended;

  void clear() {
    began.clear();
    ended.clear();
  }
  void append(const Events& later) {
    began.insert(began.end(), later.began.begin(), later.began.end());
    ended.insert(ended.end(), later.ended.begin(), later.ended.end());
  }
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

  /// Appends the open contact's own row.
  void add_contact(const Touch& touch, const Separation<D>& separation) {
    old_.contacts.prefetch(at_.contact + rows_ahead);
    // A row that was first put together on the stack would have to wait there for its parts.
    Contact<D>& row = *table_.contacts.extend(1);
    static_cast<Touch&>(row) = touch;
    static_cast<Separation<D>&>(row) = separation;
  }

  /// Appends a manifold of the open contact.
  void add_manifold(const Touch& touch, const Manifold<D>& manifold) {
    assert(manifold.count >= 1 && manifold.count <= max_points);
    old_.manifolds.prefetch(at_.manifold + rows_ahead);
    table_.prefetch_room();
    const auto first_point = static_cast<std::uint32_t>(table_.points.size());
    table_.points.reserve(first_point + max_points);
    set_rows(touch, manifold, first_point, *table_.manifolds.extend(1), table_.points.extend(manifold.count));
  }

  /// Ends a contact whose manifolds are the last `count` of the table, by matching its points with the old ones.
  void link_points(std::size_t count);
  /// The same in less time, for a contact that has just this manifold.
  void link_points(const Manifold<D>& manifold) {
    if (!is_only_old(manifold.part_a, manifold.part_b)) return link_points(1);
    table_.previous.reserve(table_.previous.size() + max_points);
    std::uint32_t* previous = table_.previous.extend(manifold.count);
    old_.prefetch_points_after(old_manifolds_[0]);
    OldPoints(old_.points.begin(), old_manifolds_[0]).link(manifold, previous);
  }

  class Run;

  /// Writes a contact that has these rows in another table.
  void copy(const ContactTable<D>& from, Position begin, Position end);
  /// Deals with the old contacts before this key. Call it last, with the key at which the next writer starts.
  void pass_to(std::uint64_t key);

 private:
  static constexpr std::size_t max_points = Manifold<D>::max_points;

  /// The points of an old manifold. The last fills any spare places, so that no loop depends on their number.
  class OldPoints {
   public:
    OldPoints(const ManifoldPoint<D>* points, const ContactManifold<D>& manifold) {
      for (std::uint32_t i = 0; i < max_points; ++i) {
        places_[i] = manifold.first_point + std::min<std::uint32_t>(i, manifold.point_count - 1);
        features_[i] = features_of(points[places_[i]]);
      }
    }
    /// That of the one with the same features, or `new_point`.
    std::uint32_t place_of(const ManifoldPoint<D>& point) const {
      std::uint32_t found = new_point;
      // All bits are set where the features differ, and `new_point` has them all.
      for (std::size_t i = 0; i < max_points; ++i)
        found &= places_[i] | -std::uint32_t{features_[i] != features_of(point)};
      return found;
    }
    /// Sets `max_points` places, of which the manifold's own come first.
    void link(const Manifold<D>& manifold, std::uint32_t* previous) const {
      for (std::size_t i = 0; i < max_points; ++i) previous[i] = place_of(manifold.points[i < manifold.count ? i : 0]);
    }

   private:
    static std::uint64_t features_of(const ManifoldPoint<D>& point) { return pack(point.feature_b, point.feature_a); }

    std::array<std::uint32_t, max_points> places_;
    std::array<std::uint64_t, max_points> features_;
  };

  /// `points` has room for `max_points`.
  static void set_rows(const Touch& touch, const Manifold<D>& manifold, std::uint32_t first_point,
                       ContactManifold<D>& row, ManifoldPoint<D>* points) {
    static_cast<Touch&>(row) = touch;
    row.point_count = static_cast<std::uint8_t>(manifold.count);
    row.converged = manifold.converged;
    row.first_point = first_point;
    row.part_a = manifold.part_a;
    row.part_b = manifold.part_b;
    row.normal = manifold.normal;
    // Copying the unused points too spares a loop whose length could not be predicted.
    std::memcpy(points, manifold.points.data(), sizeof manifold.points);
  }

  void move_to(Position position) {
    at_ = position;
    key_ = old_.key_at(at_);
  }
  /// Whether the open contact had one manifold, between these parts.
  bool is_only_old(std::uint32_t part_a, std::uint32_t part_b) const {
    return old_manifolds_.size() == 1 && old_manifolds_[0].part_a == part_a && old_manifolds_[0].part_b == part_b;
  }

  const ContactTable<D>& old_;
  const IdSet* edited_;
  ContactTable<D>& table_;
  Events& events_;
  Position at_;
  std::uint64_t key_;                                  ///< at `at_`
  std::span<const ContactManifold<D>> old_manifolds_;  ///< of the open contact
  std::vector<std::size_t> taken_by_;  ///< by point of those: the number of the last contact that has linked one there
};

/// Writes the usual stretch of a table: manifolds, new or recycled, that stand one for one with the old ones. It
/// keeps its places in registers, which the writer cannot, and hands them back when it ends.
template <int D>
class ContactWriter<D>::Run {
 public:
  /// For at most `most` manifolds.
  Run(ContactWriter& writer, std::size_t most, bool has_anchors) : writer_(writer) {
    ContactTable<D>& table = writer.table_;
    if (has_anchors) table.anchors.reserve(table.anchors.size() + most + rows_ahead);
    anchor_ = table.anchors.end();
    first_point_ = static_cast<std::uint32_t>(table.points.size());
    table.manifolds.reserve(table.manifolds.size() + most + rows_ahead);
    table.points.reserve(first_point_ + (most + rows_ahead) * max_points);
    table.previous.reserve(first_point_ + most * max_points);
    row_ = table.manifolds.end();
    points_ = table.points.begin();
    previous_ = table.previous.begin();
    const ContactTable<D>& old = writer.old_;
    old_row_ = old.manifolds.begin() + writer.at_.manifold;
    // The last rows are left to the writer, so that looking ahead needs no check.
    old_end_ = old.manifolds.end() - std::min(rows_ahead, old.manifolds.size());
    old_points_ = old.points.begin();
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    ContactTable<D>& table = writer_.table_;
    const auto count = static_cast<std::size_t>(row_ - table.manifolds.end());
    if (count == 0) return;
    table.count += count - repeats_;
    table.anchors.resize(static_cast<std::size_t>(anchor_ - table.anchors.begin()));
    table.manifolds.extend(count);
    table.points.resize(first_point_);
    table.previous.resize(first_point_);
    writer_.move_to(writer_.old_.advance({writer_.at_.contact, writer_.at_.manifold + count}, key_of(row_[-1]) + 1));
  }

  /// Returns false, and writes nothing, if the next old contact is not this one with these parts alone.
  [[gnu::always_inline]] bool add(const Touch& touch, const Manifold<D>& manifold) {
    if (old_row_ >= old_end_) return false;
    const ContactManifold<D>& before = *old_row_;
    if (before.a != touch.a || before.b != touch.b || before.part_a != manifold.part_a ||
        before.part_b != manifold.part_b || key_of(old_row_[1]) == key_of(touch)) {
      return false;
    }
    prefetch_rows(old_row_ + rows_ahead);
    prefetch_rows(old_points_ + old_row_[rows_ahead / 2].first_point, max_points);
    prefetch_rows(row_ + rows_ahead);
    prefetch_rows(points_ + first_point_ + rows_ahead * max_points, max_points);
    OldPoints(old_points_, before).link(manifold, previous_ + first_point_);
    set_rows(touch, manifold, first_point_, *row_++, points_ + first_point_);
    first_point_ += manifold.count;
    ++old_row_;
    return true;
  }

  /// That of the manifold just added.
  ManifoldAnchor<D>& add_anchor() { return *anchor_++; }

  /// Whether the next old manifold is in this row.
  bool is_at(std::size_t row) const { return old_row_ == &writer_.old_.manifolds[row]; }
  /// Copies the next old manifold, and lets a `Recycler` move it. With `is_repeat` it is of the last one's contact.
  template <class Recycler>
  [[gnu::always_inline]] void carry(const Recycler& recycler, const ManifoldAnchor<D>& old_anchor, bool is_repeat) {
    const ContactManifold<D>& before = *old_row_++;
    prefetch_rows(row_ + rows_ahead);
    prefetch_rows(anchor_ + rows_ahead);
    prefetch_rows(points_ + first_point_ + rows_ahead * max_points, max_points);
    ManifoldPoint<D>* points = points_ + first_point_;
    std::uint32_t* previous = previous_ + first_point_;
    for (std::uint32_t i = 0; i < max_points; ++i) {
      previous[i] = before.first_point + std::min<std::uint32_t>(i, before.point_count - 1);
      points[i].feature_a = old_points_[previous[i]].feature_a;
      points[i].feature_b = old_points_[previous[i]].feature_b;
    }
    ContactManifold<D>& row = *row_++ = before;
    row.first_point = std::exchange(first_point_, first_point_ + before.point_count);
    repeats_ += is_repeat ? 1 : 0;
    ManifoldAnchor<D>& anchor = add_anchor() = old_anchor;
    const std::size_t deepest = recycler.carry(old_anchor, before.point_count, row.normal, points);
    if (deepest == 0) return;
    std::swap(points[0], points[deepest]);
    std::swap(previous[0], previous[deepest]);
    std::swap(anchor.points[0], anchor.points[deepest]);
    std::swap(anchor.levels[0], anchor.levels[deepest]);
  }

 private:
  ContactWriter& writer_;
  const ContactManifold<D>*old_row_, *old_end_;
  const ManifoldPoint<D>* old_points_;
  ContactManifold<D>* row_;
  ManifoldAnchor<D>* anchor_;
  ManifoldPoint<D>* points_;
  std::uint32_t* previous_;
  std::uint32_t first_point_;
  std::size_t repeats_ = 0;  ///< manifolds that are not their contact's first
};

}  // namespace tamis
