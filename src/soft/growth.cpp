// Filaments grow and shrink at their tips.

#include "soft/state.hpp"

namespace tamis::soft {
namespace {

/// What a batch does to one filament. The arrays are by `End`.
struct TipEdits {
  std::uint32_t index = 0;
  std::array<std::size_t, 2> cut{};
  std::array<std::vector<Vec3>, 2> grown{};  // outward from the old tip
};

/// By each filament's first row, which puts the splices in order.
using EditsByRow = std::map<std::size_t, TipEdits>;

constexpr std::size_t minus_end = 0, plus_end = 1;

TipEdits& edits_of(EditsByRow& edits, const Model& model, Object filament) {
  return edits.try_emplace(model.objects[filament.index].rows.first, TipEdits{filament.index}).first->second;
}

std::vector<double>& rest_lengths_of(Model& model, Object filament) {
  return std::get<FilamentDef>(model.objects[filament.index].def).rest_lengths;
}

/// Keeps bonds on their segments, and removes those whose segment is gone.
void renumber_segments(Model& model, const TipEdits& edits) {
  const ObjectEntry& entry = model.objects[edits.index];
  std::vector<std::uint32_t> broken;
  for (const std::uint32_t bond : entry.bonds) {
    BondDef& def = model.bonds[bond].def;
    bool holds = true;
    for (Site* site : {&def.a, &def.b}) {
      if (site->object.index != edits.index || !site->segment) continue;
      const std::size_t segment = *site->segment + edits.grown[minus_end].size();
      holds = holds && segment >= edits.cut[minus_end] && segment - edits.cut[minus_end] < entry.rows.count - 1;
      site->segment = static_cast<std::uint32_t>(segment - edits.cut[minus_end]);
    }
    if (!holds) broken.push_back(bond);
  }
  for (const std::uint32_t bond : broken) model.remove_bond(bond);
}

RowMoves apply_edits(SystemState& state, const EditsByRow& all) {
  Model& model = state.model;
  RowMoves moves{model.positions.size()};
  if (all.empty()) return moves;
  for (const auto& [first, edits] : all) {
    Rows& rows = model.objects[edits.index].rows;
    const std::array<std::size_t, 2> starts{first, first + rows.count - edits.cut[plus_end]};
    for (const std::size_t end : {minus_end, plus_end}) {
      const Splice splice{starts[end], edits.cut[end], edits.grown[end].size()};
      if (splice.removed + splice.added > 0) moves.splices.push_back(splice);
      rows.count = rows.count + splice.added - splice.removed;
    }
    renumber_segments(model, edits);
  }
  model.move_rows(moves);
  for (const auto& [first, edits] : all) {
    const Rows rows = model.objects[edits.index].rows;
    Vec3* points = model.positions.data() + rows.first;
    std::ranges::reverse_copy(edits.grown[minus_end], points);
    std::ranges::copy_backward(edits.grown[plus_end], points + rows.count);
  }
  state.neighbours.forget_objects();
  return moves;
}

}  // namespace

RowMoves System::grow(const Growth& growth) { return grow(std::span(&growth, 1)); }

RowMoves System::grow(std::span<const Growth> growths) {
  refuse(check(growths));
  Model& model = state_->model;
  EditsByRow edits;
  for (const Growth& growth : growths) {
    const bool at_plus = growth.end == End::plus;
    const Rows old = rows(growth.filament);
    std::vector<Vec3>& grown = edits_of(edits, model, growth.filament).grown[at_plus ? plus_end : minus_end];
    const Vec3 tip = grown.empty() ? model.positions[old.first + (at_plus ? old.count - 1 : 0)] : grown.back();
    std::vector<double>& lengths = rest_lengths_of(model, growth.filament);
    lengths.insert(at_plus ? lengths.end() : lengths.begin(), growth.rest_length.value_or(length(growth.point - tip)));
    grown.push_back(growth.point);
  }
  return apply_edits(*state_, edits);
}

RowMoves System::shrink(const Tip& tip) { return shrink(std::span(&tip, 1)); }

RowMoves System::shrink(std::span<const Tip> tips) {
  refuse(check(tips));
  Model& model = state_->model;
  EditsByRow edits;
  for (const Tip& tip : tips) {
    const bool at_plus = tip.end == End::plus;
    ++edits_of(edits, model, tip.filament).cut[at_plus ? plus_end : minus_end];
    std::vector<double>& lengths = rest_lengths_of(model, tip.filament);
    lengths.erase(at_plus ? lengths.end() - 1 : lengths.begin());
  }
  return apply_edits(*state_, edits);
}

}  // namespace tamis::soft
