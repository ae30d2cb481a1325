#include "world/contacts/splice.hpp"

#include <cassert>
#include <cstring>
#include <functional>
#include <numeric>
#include <ranges>
#include <vector>

namespace tamis {
namespace {

/// A place in each of a table's arrays.
struct Rows {
  std::size_t contact = 0, manifold = 0, point = 0;

  friend Rows operator+(Rows a, Rows b) { return {a.contact + b.contact, a.manifold + b.manifold, a.point + b.point}; }
  friend Rows operator-(Rows a, Rows b) { return {a.contact - b.contact, a.manifold - b.manifold, a.point - b.point}; }
  friend bool operator==(Rows, Rows) = default;
};

template <int D>
Rows rows_at(const ContactTable<D>& table, typename ContactTable<D>::Position at) {
  return {at.contact, at.manifold, table.point_at(at)};
}

/// The rows from `begin` to `end`, and where they go.
struct Run {
  Rows begin, end, to;
};

struct Plan {
  /// A new contact's rows, and what turns a point's place in `old` into its place in the whole.
  struct Insert : Run {
    std::uint32_t previous_shift;
  };

  /// The runs of the whole that stay together. A contact that keeps its number of rows does not end one.
  std::vector<Run> moves;
  std::vector<Insert> inserts;
  Rows size;
};

template <int D>
Plan plan_splice(const ContactTable<D>& all, const ContactTable<D>& old, const ContactTable<D>& now) {
  Plan plan;
  plan.inserts.reserve(now.count);
  typename ContactTable<D>::Position in_all, in_old, in_now;
  Run run;
  const auto next_key = [&] { return std::min(old.key_at(in_old), now.key_at(in_now)); };
  for (std::uint64_t key = next_key(); key != past_all_keys; key = next_key()) {
    in_all = all.advance(in_all, key);
    const Rows place = rows_at(all, in_all), to = run.to + (place - run.begin);
    const Rows old_begin = rows_at(old, in_old), begin = rows_at(now, in_now);
    in_old = old.advance(in_old, key + 1);
    in_now = now.advance(in_now, key + 1);
    const Rows end = rows_at(now, in_now), replaced = rows_at(old, in_old) - old_begin;
    if (end != begin)
      plan.inserts.push_back({{begin, end, to}, static_cast<std::uint32_t>(place.point - old_begin.point)});
    if (replaced == end - begin) continue;
    plan.moves.push_back({run.begin, place, run.to});
    run = {.begin = place + replaced, .to = to + (end - begin)};
  }
  run.end = rows_at(all, all.end());
  plan.moves.push_back(run);
  plan.size = run.to + (run.end - run.begin);
  return plan;
}

/// Moves the runs of one array. Where it can, it leaves the longest where it is in memory, and moves the array's start.
template <class T>
void move_runs(Buffer<T>& array, const Plan& plan, std::size_t Rows::* row) {
  const auto length = [row](const Run& run) { return run.end.*row - run.begin.*row; };
  const Run& longest = *std::ranges::max_element(plan.moves, {}, length);
  const std::size_t size = plan.size.*row, lead = array.lead() + longest.begin.*row - longest.to.*row;
  const std::size_t most_lead = size / 16;  // a lead below zero has wrapped, and is above this too
  const T* before = array.slide(lead <= most_lead ? lead : most_lead / 2, size);
  const auto move_if = [&](const Run& run, const auto& goes) {
    T* to = array.begin() + run.to.*row;
    if (goes(to, before + run.begin.*row)) std::memmove(to, before + run.begin.*row, length(run) * sizeof(T));
  };
  // In this order, no run is overwritten before it has moved.
  for (const Run& run : plan.moves) move_if(run, std::less<const T*>());
  for (const Run& run : plan.moves | std::views::reverse) move_if(run, std::greater<const T*>());
}

/// Makes the manifolds of a run that has been put in place refer to its points.
template <int D>
void follow_points(ContactTable<D>& all, const Run& run) {
  const auto shift = static_cast<std::uint32_t>(run.to.point - run.begin.point);
  if (shift == 0) return;
  for (ContactManifold<D>& manifold : std::span(all.manifolds).subspan(run.to.manifold, (run.end - run.begin).manifold))
    manifold.first_point += shift;
}

}  // namespace

template <int D>
void splice(ContactTable<D>& all, const ContactTable<D>& old, const ContactTable<D>& now) {
  const Plan plan = plan_splice(all, old, now);
  all.anchors.clear();
  move_runs(all.contacts, plan, &Rows::contact);
  move_runs(all.manifolds, plan, &Rows::manifold);
  move_runs(all.points, plan, &Rows::point);
  all.previous.resize(plan.size.point);
  all.count = all.count - old.count + now.count;
  for (const Run& run : plan.moves) {
    follow_points(all, run);
    std::uint32_t* previous = all.previous.begin() + run.to.point;
    std::iota(previous, previous + (run.end - run.begin).point, static_cast<std::uint32_t>(run.begin.point));
  }
  for (const Plan::Insert& insert : plan.inserts) {
    const auto& [begin, end, to] = static_cast<const Run&>(insert);
    std::ranges::copy(now.contacts.slice(begin.contact, end.contact), all.contacts.begin() + to.contact);
    std::ranges::copy(now.manifolds.slice(begin.manifold, end.manifold), all.manifolds.begin() + to.manifold);
    std::ranges::copy(now.points.slice(begin.point, end.point), all.points.begin() + to.point);
    std::ranges::transform(
        now.previous.slice(begin.point, end.point), all.previous.begin() + to.point,
        [&](std::uint32_t place) { return place == new_point ? place : place + insert.previous_shift; });
    follow_points(all, insert);
  }
  assert(all.is_valid());
}

template void splice(ContactTable<2>&, const ContactTable<2>&, const ContactTable<2>&);
template void splice(ContactTable<3>&, const ContactTable<3>&, const ContactTable<3>&);

}  // namespace tamis
