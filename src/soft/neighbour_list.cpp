#include "soft/neighbour_list.hpp"

#include <hwy/cache_control.h>

#include "soft/pipeline.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::soft {

void NeighbourList::Found::clear() {
  for (const PairKind kind : pair_kinds) {
    repelling[kind].clear();
    unrepelled[kind].clear();
  }
  rigid.clear();
}

std::size_t NeighbourList::Found::append(const Found& more) {
  std::size_t count = 0;
  const auto extend = [&](auto& list, const auto& by) {
    list.insert(list.end(), by.begin(), by.end());
    count += by.size();
  };
  for (const PairKind kind : pair_kinds) {
    extend(repelling[kind], more.repelling[kind]);
    extend(unrepelled[kind], more.unrepelled[kind]);
  }
  extend(rigid, more.rigid);
  return count;
}

bool NeighbourList::covers(std::span<const Vec3> positions, const Demand& demand, const Executor& executor) {
  if (!demand.moves.empty() && !(skins_.cover_moves(demand.moves) && lists_unrepelled_)) return false;
  return is_built_ && skins_.cover(positions, demand.margin, executor);
}

void NeighbourList::make_index(const Model& model, const Points& points, const SystemOptions& options,
                               const Demand& demand) {
  Index index{Exemptions(model), {}, {}, PairFinder<3>(model.scheme, {}, model.periodic)};
  index.elements.reserve(points.size());
  for (const std::uint32_t object : model.order) {
    poll_interrupt(object);
    append_elements(model.objects[object], index.elements);
  }
  for (std::uint32_t bond = 0; bond < model.bonds.size(); ++bond) {
    if (const auto joint = model.bonds.holds(bond) ? joint_of(model, model.bonds[bond]) : std::nullopt)
      index.elements.push_back(*joint);
  }
  skins_.plan(model, points, index.elements, options, demand);

  std::uint32_t owner = UINT32_MAX;
  Traits traits;
  for (const Element& element : index.elements) {
    poll_interrupt(index.finder.sieve().size());
    if (const std::uint32_t next = index.exemptions.owner(element.rows[0]); std::exchange(owner, next) != next)
      traits.filter = model.material_of(model.objects[owner].def).filter;
    index.finder.add(bounds_of(element, points, 0), traits);
  }
  for (const std::uint32_t object : model.extended) {
    if (model.objects[object].kind() != Kind::rigid) continue;
    traits = {.filter = model.material_of(model.objects[object].def).filter, .body = 0};
    for (const Aabb3& box : PlacedSolid(model, object).boxes()) {
      index.finder.add(box, traits);
      index.rigids.push_back(object);
    }
  }
  index_ = std::move(index);
}

std::span<const Pair> NeighbourList::find_elements(const Points& points, const SystemOptions& options) {
  auto& [exemptions, elements, rigids, finder] = *index_;
  std::array<Aabb3, 256> boxes;
  for (std::size_t first = 0; first < elements.size(); first += boxes.size()) {
    const std::size_t count = std::min(boxes.size(), elements.size() - first);
    for (std::size_t i = 0; i < count; ++i)
      boxes[i] = bounds_of(elements[first + i], points, skins_.slack(elements[first + i].rows));
    finder.set_boxes(std::span(boxes).first(count), static_cast<std::uint32_t>(first));
  }
  finder.set_executor(options.executor);
  finder.set_max_pairs(options.max_pairs);
  return finder.find();
}

void NeighbourList::expand(const Model& model, std::span<const Pair> pairs, std::size_t begin, std::size_t end,
                           const Points& points, Found& found) const {
  // A pair's second element lies anywhere in memory, and so do the positions that `keep_near` will need for it.
  constexpr std::size_t lookahead = 32;
  const std::vector<Element>& elements = index_->elements;
  const std::size_t count = elements.size();
  for (std::size_t i = begin; i < end; ++i) {
    if (i + lookahead < end) hwy::Prefetch(&elements[std::min<std::size_t>(pairs[i + lookahead].b, count - 1)]);
    const auto [a, b] = pairs[i];
    if (b < count && elements[b].is_joint) {
      if (lists_unrepelled_) expand_joint(model, elements[a], elements[b], found);
      continue;
    }
    if (b < count) {
      hwy::Prefetch(&points[elements[b].rows[0]]);
      hwy::Prefetch(&points[elements[b].rows[1]].z);
      append_part_pairs(elements[a], elements[b], found.repelling);
      continue;
    }
    const std::uint32_t rigid = index_->rigids[b - count];
    const Pair before = i > 0 ? pairs[i - 1] : Pair{};
    if (a >= count || elements[a].is_joint) continue;
    if (before.a == a && before.b >= count && index_->rigids[before.b - count] == rigid) continue;
    append_rigid_pairs(model, index_->exemptions, points, elements[a], rigid, skins_.slack(elements[a].rows),
                       found.rigid);
  }
}

void NeighbourList::expand_joint(const Model& model, const Element& a, const Element& joint, Found& found) const {
  const auto frees = [&](std::size_t tip) {
    return index_->exemptions.frees(model, rows_of(a).first(a.is_joint ? 1 : corner_count(a.kind)),
                                    {&joint.rows[tip], 1});
  };
  if (!frees(0) && !frees(1)) append_joint_pairs(a, joint, found.unrepelled);
}

void NeighbourList::keep_near(const Model& model, const Points& points, PairKind kind, Found& found) const {
  ClosestBlock closest;
  std::vector<PartPair>& list = found.repelling[kind];
  std::size_t kept = 0;
  for (std::size_t first = 0; first < list.size(); first += block_size) {
    const std::size_t count = std::min(block_size, list.size() - first);
    find_closest(kind, {&list[first], count}, points, closest);
    for (std::size_t i = 0; i < count; ++i) {
      const PartPair& pair = list[first + i];
      const double gap = skins_.slack(first_rows(kind, pair)) + skins_.slack(second_rows(kind, pair));
      const double limit = pair.reach * (1 + 1e-6) + gap;
      list[kept] = pair;
      kept += closest.distance_squared.at[i] <= limit * limit ? 1 : 0;
    }
  }
  list.resize(kept);
  std::erase_if(list, [&](const PartPair& pair) {
    if (index_->exemptions.frees(model, first_rows(kind, pair), second_rows(kind, pair))) return true;
    if (!index_->exemptions.are_close_at_rest(model, kind, pair)) return false;
    if (lists_unrepelled_) found.unrepelled[kind].push_back(pair);
    return true;
  });
}

void NeighbourList::build(const Model& model, std::span<const Vec3> positions, const SystemOptions& options,
                          const Demand& demand) {
  is_built_ = false;
  lists_unrepelled_ |= !demand.moves.empty();
  const Points points(positions, box_in(model.periodic));
  if (index_) {
    skins_.plan(model, points, index_->elements, options, demand);
  } else {
    make_index(model, points, options, demand);
  }
  index_->exemptions.read_bonds(model);
  const std::span<const Pair> pairs = find_elements(points, options);

  found_.clear();
  std::size_t total = 0;
  in_stages(
      options.executor, pairs.size(), 1024, buffers_,
      [&](std::size_t begin, std::size_t end, Found& buffer) {
        poll_interrupt();
        buffer.clear();
        expand(model, pairs, begin, end, points, buffer);
        for (const PairKind kind : pair_kinds) keep_near(model, points, kind, buffer);
      },
      [&](std::size_t /*begin*/, std::size_t /*end*/, const Found& buffer) {
        limit_pairs(total += found_.append(buffer), options.max_pairs);
      });
  walls_.build(model, index_->exemptions, points, skins_, options.max_pairs);
  is_built_ = true;
  ++builds_;
}

void NeighbourList::for_each_element_pair(FunctionRef<void(const Element&, const Element&)> visit) {
  const std::vector<Element>& elements = index_->elements;
  for (const auto [a, b] : index_->finder.find()) {
    if (b < elements.size() && !elements[b].is_joint) visit(elements[a], elements[b]);
  }
}

}  // namespace tamis::soft
