#include "world/contacts/writer.hpp"

#include <algorithm>

#include "pairs/incidence.hpp"

namespace tamis {

template <int D>
void ContactWriter<D>::pass_to(std::uint64_t key) {
  const auto lasts = [this] { return edited_ != nullptr && !pairs::has_member(key_, *edited_); };
  while (key_ < key) {
    const Position first = at_;
    const bool kept = lasts();
    if (!kept) events_.ended.push_back(*old_.touch_at(at_));
    do {
      move_to(old_.advance(at_, key_ + 1));
    } while (kept && key_ < key && lasts());
    if (kept) table_.append(old_, first, at_, old_.point_at(first));
  }
}

template <int D>
void ContactWriter<D>::copy(const ContactTable<D>& from, Position begin, Position end) {
  open(*from.touch_at(begin));
  --table_.count;  // appending counts it again
  table_.append(from, begin, end, 0);
  if (end.manifold > begin.manifold) link_points(end.manifold - begin.manifold);
}

template <int D>
void ContactWriter<D>::link_points(std::size_t count) {
  table_.previous.reserve(table_.points.size() + max_points);
  table_.previous.resize(table_.points.size());
  const std::span<const ContactManifold<D>> now =
      table_.manifolds.slice(table_.manifolds.size() - count, table_.manifolds.size());
  // What `memset` writes cannot be read back at once, so neither array here is cleared by it.
  for (const ContactManifold<D>& manifold : now)
    std::fill_n(&table_.previous[manifold.first_point], max_points, new_point);
  if (old_manifolds_.empty()) return;

  for (const ContactManifold<D>& before : old_manifolds_) old_.prefetch_points_after(before);
  // An old point goes to one new point at most, or its impulse would count twice.
  const std::uint32_t first_old = old_manifolds_.front().first_point;
  const std::size_t old_count = old_manifolds_.back().first_point + old_manifolds_.back().point_count - first_old;
  if (taken_by_.size() <= old_count) taken_by_.resize(old_count + 1);
  const std::size_t contact = table_.count;
  taken_by_[old_count] = contact;  // stands for no point
  const auto link = [&](const ContactManifold<D>& manifold, const ContactManifold<D>& before) {
    const OldPoints old_points(old_.points.begin(), before);
    for (std::uint32_t i = manifold.first_point; i < manifold.first_point + manifold.point_count; ++i) {
      const std::uint32_t place = old_points.place_of(table_.points[i]);
      std::size_t& taker = taken_by_[std::min<std::size_t>(place - first_old, old_count)];
      // Indexing spares a branch that could not be predicted.
      const std::size_t links = std::size_t{table_.previous[i] == new_point} & std::size_t{taker != contact};
      table_.previous[i] = std::array{table_.previous[i], place}[links];
      taker = std::array{taker, contact}[links];
    }
  };
  if (count == 1 && is_only_old(now[0].part_a, now[0].part_b)) return link(now[0], old_manifolds_[0]);
  constexpr double least_cosine = 0.95;
  const auto link_if_parallel = [&](const ContactManifold<D>& manifold, const ContactManifold<D>& before) {
    if (dot(manifold.normal, before.normal) > least_cosine) link(manifold, before);
  };
  const auto parts = [](const ContactManifold<D>& manifold) { return pack(manifold.part_a, manifold.part_b); };
  // Both lists ascend by their parts.
  const auto for_each_with_same_parts = [&](const auto& visit) {
    auto first = old_manifolds_.begin();
    for (const ContactManifold<D>& manifold : now) {
      while (first != old_manifolds_.end() && parts(*first) < parts(manifold)) ++first;
      auto end = first;
      while (end != old_manifolds_.end() && parts(*end) == parts(manifold)) ++end;
      visit(manifold, std::span(first, end));
    }
  };
  bool has_new_parts = false;
  for_each_with_same_parts([&](const ContactManifold<D>& manifold, std::span<const ContactManifold<D>> same) {
    for (const ContactManifold<D>& before : same) link_if_parallel(manifold, before);
    has_new_parts |= same.empty();
  });
  if (!has_new_parts) return;
  // A shape that slides along a surface passes from part to part, and keeps its points.
  for_each_with_same_parts([&](const ContactManifold<D>& manifold, std::span<const ContactManifold<D>> same) {
    if (!same.empty()) return;
    for (const ContactManifold<D>& before : old_manifolds_) link_if_parallel(manifold, before);
  });
}

template class ContactWriter<2>;
template class ContactWriter<3>;

}  // namespace tamis
