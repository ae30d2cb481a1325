#pragma once

#include <algorithm>
#include <cstdint>

#include "core/buffer.hpp"
#include "core/sort.hpp"
#include "tamis/world/snapshot.hpp"

namespace tamis {

/// Contacts are in the order of this number, which is also their pair as the pair cache packs it.
inline std::uint64_t key_of(const Touch& touch) { return pack(touch.a.index, touch.b.index); }
inline constexpr std::uint64_t past_all_keys = UINT64_MAX;
/// How far ahead a step fetches rows. Its tables outgrow the nearer caches, and are too many arrays for the CPU to
/// follow by itself.
inline constexpr std::size_t rows_ahead = 16;

/// Contacts in the order of their keys, as flat arrays. Without manifolds each has a row of `contacts`. With them, each
/// has rows of `manifolds`, and one of `contacts` only where its deepest point would not give that row.
template <int D>
struct ContactTable {
  /// The first rows of a contact, or the end.
  struct Position {
    std::size_t contact = 0, manifold = 0;
  };
  /// A place in each array.
  struct Start {
    std::size_t contact = 0, manifold = 0, anchor = 0, point = 0;
  };

  Buffer<Contact<D>> contacts;
  Buffer<ContactManifold<D>> manifolds;
  Buffer<ManifoldAnchor<D>> anchors;  ///< one for each manifold, or none
  Buffer<ManifoldPoint<D>> points;
  Buffer<std::uint32_t> previous;  ///< for each point, its place in the table that this one follows
  std::size_t count = 0;           ///< of the pairs

  Position end() const { return {contacts.size(), manifolds.size()}; }
  /// Null at the end.
  const Touch* touch_at(Position at) const {
    if (!manifolds.empty()) return at.manifold < manifolds.size() ? &manifolds[at.manifold] : nullptr;
    return at.contact < contacts.size() ? &contacts[at.contact] : nullptr;
  }
  std::uint64_t key_at(Position at) const {
    const Touch* touch = touch_at(at);
    return touch != nullptr ? key_of(*touch) : past_all_keys;
  }
  std::size_t point_at(Position at) const {
    return at.manifold < manifolds.size() ? manifolds[at.manifold].first_point : points.size();
  }
  /// The first contact whose key is not less.
  Position find(std::uint64_t key) const {
    const auto place = [key](const auto& rows) {
      return static_cast<std::size_t>(std::ranges::lower_bound(rows, key, {}, key_of) - rows.begin());
    };
    return {place(contacts), place(manifolds)};
  }
  /// The same, for one that is soon after `from`.
  Position advance(Position from, std::uint64_t key) const {
    while (from.contact < contacts.size() && key_of(contacts[from.contact]) < key) ++from.contact;
    while (from.manifold < manifolds.size() && key_of(manifolds[from.manifold]) < key) ++from.manifold;
    return from;
  }

  [[gnu::always_inline]] void prefetch_points_after(const ContactManifold<D>& manifold) const {
    points.prefetch(manifold.first_point + rows_ahead * Manifold<D>::max_points, Manifold<D>::max_points);
  }
  /// Asks for the memory of a manifold that will soon be appended.
  [[gnu::always_inline]] void prefetch_room() const {
    manifolds.prefetch(manifolds.size() + rows_ahead);
    points.prefetch(points.size() + rows_ahead * Manifold<D>::max_points, Manifold<D>::max_points);
  }

  /// For assertions: the rows are in order, each manifold's points follow the last one's, and each manifold is sound.
  bool is_valid() const;
  void clear();
  /// Makes room for as many rows as the other has.
  void reserve_like(const ContactTable& other);
  /// Appends a range of another table. Its points follow on from the place `first_previous` in the table before.
  void append(const ContactTable& from, Position begin, Position end, std::size_t first_previous);
  /// Whether `extend_for` would leave its arrays where they are in memory.
  bool has_room_for(const ContactTable& part) const;
  /// Appends unset rows for all of another table, and returns where they start.
  Start extend_for(const ContactTable& part);
  /// Sets those rows. Threads may do so at once, for different parts.
  void put(const ContactTable& part, Start start);
  /// Sets `all` to a row for every contact.
  void list_contacts(Buffer<Contact<D>>& all) const;
};

}  // namespace tamis
