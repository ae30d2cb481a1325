// Pairs go through in batches: each is routed, the convex ones are tested together, and all are written in order.

#include "world/contacts/narrow_phase.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "composite/composite.hpp"
#include "composite/resting/facet_batch.hpp"
#include "tamis/core/interrupt.hpp"
#include "world/contacts/recycling.hpp"
#include "world/state.hpp"

namespace tamis {
namespace {

/// The answers of one batch, and the colliders that they are of, stay in the first two caches.
constexpr std::size_t batch_size = 128;
static_assert(batch_size <= pairs_in_batch);

/// Storage that is not set when it is made.
template <class T>
union Unset {
  Unset() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  std::array<T, batch_size> items;
};

/// A recycled contact is that of its deepest manifold. One in a crease or between walls is deeper than that.
template <int D>
bool is_told_by_manifolds(const Finding<D>& finding) {
  double least = infinity;
  for (const Manifold<D>& manifold : finding.manifolds) least = std::min(least, manifold.points[0].distance);
  return least == finding.contact->distance;
}

/// `Answer` is what the convex kernels give: a manifold, or a contact alone.
template <int D, class Answer>
class NarrowPhase {
 public:
  NarrowPhase(const NarrowPhaseInput<D>& input, std::uint64_t first_key, const NarrowPhaseOutput<D>& output)
      : world_(input.world),
        rules_(input.rules),
        old_(input.old),
        output_(output),
        writer_(old_, first_key, &world_.edits.colliders, output.table, output.events),
        margin_(std::max(world_.options.margin, 0.0)),
        recycles_(world_.options.recycle_distance > 0),
        may_recycle_(recycles_ && !old_.anchors.empty()),
        has_includes_(!world_.sieve().include_entries().empty()),
        has_revised_(!world_.edits.revised.empty()),
        in_old_(old_.find(first_key).manifold),
        old_hints_(std::ranges::lower_bound(input.hints, first_key, {}, &KeyedHint::key), input.hints.end()) {
    // An optional reads its own flag when it is set.
    if constexpr (!makes_manifolds) std::uninitialized_default_construct_n(answers_.items.data(), batch_size);
  }

  NarrowPhaseCounts run(std::span<const std::uint64_t> pairs, std::uint64_t end_key) {
    counts_.tested = pairs.size();
    std::size_t count = std::min(batch_size, pairs.size());
    for (std::size_t i = 0; i < count; ++i) look_up(pairs[i], items_[i]);
    for (; !pairs.empty(); count = std::min(batch_size, pairs.size())) {
      poll_interrupt();
      run_batch(pairs.first(count), pairs.subspan(count));
      pairs = pairs.subspan(count);
    }
    writer_.pass_to(end_key);
    return counts_;
  }

 private:
  static constexpr bool makes_manifolds = std::is_same_v<Answer, Manifold<D>>;

  /// Those up to `recycled`, which has one manifold, can be written in a run.
  enum class Route : std::uint8_t { convex, recycled, recycled_many, convex_with_rules, composite };
  struct Item {
    const Placed<D>*a, *b;
    PairHint* hint;
    std::uint32_t place;  ///< among the convex pairs or in `facets_`; where it is recycled, of its first old manifold
    Route route;
  };

  void look_up(std::uint64_t key, Item& item) const {
    item.a = &world_.placed[high_half(key)];
    item.b = &world_.placed[low_half(key)];
    // The pairs ascend by a, so only b is anywhere in memory.
    prefetch(*item.b);
  }

  /// Takes pairs that have been looked up, and looks up a batch of the later ones while it writes.
  void run_batch(std::span<const std::uint64_t> pairs, std::span<const std::uint64_t> later) {
    output_.hints.reserve(output_.hints.size() + pairs.size());
    std::uint32_t convex_count = 0;
    for (std::size_t i = 0; i < pairs.size(); ++i) route(pairs[i], items_[i], convex_count);
    if constexpr (makes_manifolds) {
      convex_manifolds<D>({convex_.data(), convex_count}, margin_, answers_.items.data());
    } else {
      convex_contacts<D>({convex_.data(), convex_count}, margin_, answers_.items.data());
    }
    for (std::size_t i = 0, listed = 0; i < pairs.size(); ++i) {
      if (items_[i].route <= Route::recycled)
        i = recycles_ ? write_lasting<true>(pairs, later, i) : write_lasting<false>(pairs, later, i);
      if (i == pairs.size()) break;
      if (items_[i].route == Route::convex || stands_as_found(pairs[i], items_[i])) {
        write_convex(pairs[i], items_[i]);
      } else if (items_[i].route == Route::recycled || items_[i].route == Route::recycled_many) {
        write_recycled(pairs[i], items_[i]);
      } else {
        if (i >= listed) listed = list_facets(i, pairs.size());
        write_any(pairs[i], items_[i]);
      }
      if (i < later.size()) look_up(later[i], items_[i]);
    }
  }

  /// Writes the convex and recycled pairs from `first` on while their contacts last, and returns how far it got.
  template <bool Recycles>
  std::size_t write_lasting(std::span<const std::uint64_t> pairs, std::span<const std::uint64_t> later,
                            std::size_t first) {
    if constexpr (makes_manifolds) {
      if (has_includes_) return first;
      typename ContactWriter<D>::Run run(writer_, pairs.size() - first, Recycles);
      std::size_t made = 0, recycled = 0;
      for (; first < pairs.size(); ++first) {
        Item& item = items_[first];
        if (Recycles && item.route == Route::recycled && run.is_at(item.place)) {
          run.carry(Recycler<D>(*item.a, *item.b), old_.anchors[item.place], false);
          ++recycled;
        } else if (item.route != Route::convex) {
          break;
        } else if (const Answer& answer = answers_.items[item.place]; answer.count > 0) {
          if (classes_of(item) != classes_ || !run.add(touch_like_last(pairs[first], item), answer)) break;
          if constexpr (Recycles) Recycler<D>(*item.a, *item.b).set_anchor(answer, run.add_anchor());
          ++made;
        }
        if (first < later.size()) look_up(later[first], item);
      }
      counts_.made += made;
      counts_.recycled += recycled;
    }
    return first;
  }

  static ShapePair<D> shapes_of(const Item& item) {
    return {&item.a->shape.data(), &item.a->pose, &item.b->shape.data(), &item.b->pose, item.hint};
  }

  void route(std::uint64_t key, Item& item, std::uint32_t& convex_count) {
    const bool has_rules = rules_.may_apply(high_half(key), low_half(key));
    if (makes_manifolds && may_recycle_ && !has_rules && can_recycle(key, item)) {
      item.place = static_cast<std::uint32_t>(in_old_++);
      item.route = old_key() == key ? Route::recycled_many : Route::recycled;
      --counts_.tested;
      return;
    }
    const ShapeData<D>&a = item.a->shape.data(), &b = item.b->shape.data();
    item.hint = takes_hint(a) || takes_hint(b) ? carry_hint(key) : nullptr;
    if (a.core == Core::composite || b.core == Core::composite) {
      item.route = Route::composite;
      return;
    }
    item.route = has_rules ? Route::convex_with_rules : Route::convex;
    item.place = convex_count;
    convex_[convex_count++] = shapes_of(item);
  }

  bool can_recycle(std::uint64_t key, const Item& item) {
    while (old_key() < key) ++in_old_;
    if (old_key() != key) return false;
    const std::size_t ahead = std::min(in_old_ + rows_ahead, old_.manifolds.size() - 1);
    prefetch_rows(&old_.manifolds[ahead]);
    prefetch_rows(&old_.anchors[ahead]);
    prefetch_rows(&old_.points[old_.manifolds[in_old_].first_point], Manifold<D>::max_points);
    return (!has_revised_ || !pairs::has_member(key, world_.edits.revised)) &&
           Recycler<D>(*item.a, *item.b).is_near(old_.anchors[in_old_], world_.options.recycle_distance);
  }
  std::uint64_t old_key() const {
    return in_old_ < old_.manifolds.size() ? key_of(old_.manifolds[in_old_]) : past_all_keys;
  }

  PairHint* carry_hint(std::uint64_t key) {
    while (!old_hints_.empty() && old_hints_.front().key < key) old_hints_ = old_hints_.subspan(1);
    KeyedHint* carried = output_.hints.extend(1);
    *carried = !old_hints_.empty() && old_hints_.front().key == key ? old_hints_.front() : KeyedHint{key, {}};
    return &carried->hint;
  }

  static std::uint64_t classes_of(const Item& item) { return pack(item.a->class_id, item.b->class_id); }

  Touch touch_like_last(std::uint64_t key, const Item& item) const {
    return {{high_half(key), item.a->generation},
            {low_half(key), item.b->generation},
            item.a->user_data,
            item.b->user_data,
            like_.response_a,
            like_.response_b};
  }

  Touch open(std::uint64_t key, const Item& item) {
    // But for `include`, the responses of a cached pair follow from its classes, and most pairs have the last one's.
    if (has_includes_ || classes_of(item) != classes_) [[unlikely]] {
      like_ = touch_of(world_, high_half(key), low_half(key));
      classes_ = classes_of(item);
    }
    const Touch touch = touch_like_last(key, item);
    writer_.open(touch);
    return touch;
  }

  void add_manifold(const Touch& touch, const Item& item, const Manifold<D>& manifold, bool may_recycle) {
    writer_.add_manifold(touch, manifold);
    ++counts_.made;
    if (!recycles_) return;
    output_.table.anchors.prefetch(output_.table.anchors.size() + rows_ahead);
    ManifoldAnchor<D>& anchor = *output_.table.anchors.extend(1);
    if (may_recycle) {
      Recycler<D>(*item.a, *item.b).set_anchor(manifold, anchor);
    } else {
      anchor = no_anchor<D>;
    }
  }

  /// Whether a convex pair with rules can be written like one without.
  bool stands_as_found(std::uint64_t key, const Item& item) const {
    if (item.route != Route::convex_with_rules) return false;
    const Answer& answer = answers_.items[item.place];
    if constexpr (makes_manifolds) {
      return answer.count == 0 || !rules_.may_change(high_half(key), low_half(key), answer);
    } else {
      return !answer;
    }
  }

  void write_convex(std::uint64_t key, const Item& item) {
    const Answer& answer = answers_.items[item.place];
    if constexpr (makes_manifolds) {
      if (answer.count == 0) return;
      add_manifold(open(key, item), item, answer, item.route == Route::convex);
      writer_.link_points(answer);
    } else if (answer) {
      writer_.add_contact(open(key, item), *answer);
    }
  }

  /// Takes the next few composite pairs among the items from `first` to `end`, and returns how far it got.
  std::size_t list_facets(std::size_t first, std::size_t end) {
    if constexpr (D == 3) {
      std::array<ShapePair<3>, resting::FacetBatch::size> some;
      std::uint32_t count = 0;
      for (; first < end && count < some.size(); ++first) {
        if (items_[first].route == Route::composite) some[items_[first].place = count++] = shapes_of(items_[first]);
      }
      facets_.list({some.data(), count});
      return first;
    }
    return end;
  }

  void find_any(const Item& item) {
    finding_.manifolds.clear();
    if (item.route == Route::composite) {
      const composite::Listed listed = D == 3 ? facets_.of(item.place) : std::nullopt;
      finding_.contact = makes_manifolds ? composite_manifolds(shapes_of(item), margin_, finding_.manifolds, listed)
                                         : composite_contact(shapes_of(item), margin_, listed);
    } else if constexpr (makes_manifolds) {
      const Manifold<D>& manifold = answers_.items[item.place];
      const ManifoldPoint<D>& deepest = manifold.points[0];
      finding_.contact = {deepest.distance,  manifold.normal, deepest.point_a, deepest.point_b, 0, 0,
                          manifold.converged};
      finding_.manifolds.push_back(manifold);
    } else {
      finding_.contact = answers_.items[item.place];
    }
  }

  [[gnu::noinline]] void write_any(std::uint64_t key, const Item& item) {
    poll_interrupt();
    find_any(item);
    const bool has_rules = finding_.contact && rules_.may_apply(high_half(key), low_half(key));
    if (has_rules) rules_.apply(high_half(key), low_half(key), finding_);
    if (!finding_.contact) return;
    const Touch touch = open(key, item);
    if (!makes_manifolds || item.route == Route::composite) writer_.add_contact(touch, *finding_.contact);
    if constexpr (makes_manifolds) {
      const bool may_recycle = recycles_ && !has_rules && is_told_by_manifolds(finding_);
      for (const Manifold<D>& manifold : finding_.manifolds) add_manifold(touch, item, manifold, may_recycle);
      writer_.link_points(finding_.manifolds.size());
    }
  }

  void write_recycled(std::uint64_t key, const Item& item) {
    const std::size_t first = item.place, end = old_.advance({old_.contacts.size(), first}, key + 1).manifold;
    writer_.pass_to(key);
    typename ContactWriter<D>::Run run(writer_, end - first, true);
    for (std::size_t row = first; row < end; ++row)
      run.carry(Recycler<D>(*item.a, *item.b), old_.anchors[row], row > first);
    counts_.recycled += end - first;
  }

  const WorldState<D>& world_;
  const PairRules<D>& rules_;
  const ContactTable<D>& old_;
  NarrowPhaseOutput<D> output_;
  ContactWriter<D> writer_;
  const double margin_;
  const bool recycles_, may_recycle_, has_includes_, has_revised_;
  std::size_t in_old_;                     ///< among its manifolds, as far as pairs have been routed
  std::span<const KeyedHint> old_hints_;   ///< those still ahead
  std::uint64_t classes_ = past_all_keys;  ///< of the pair `like_`
  Touch like_;
  NarrowPhaseCounts counts_;
  Finding<D> finding_;
  resting::FacetBatch facets_;
  std::array<Item, batch_size> items_;
  std::array<ShapePair<D>, batch_size> convex_;
  Unset<Answer> answers_;
};

}  // namespace

template <int D>
Touch touch_of(const WorldState<D>& world, std::uint32_t a, std::uint32_t b) {
  const Placed<D>&first = world.placed[a], &second = world.placed[b];
  const Response response = cached_response(world, a, b);
  const bool one_way = world.sieve().scheme().info().pair_rule == MaskRule::one_way;
  return {{a, first.generation},
          {b, second.generation},
          first.user_data,
          second.user_data,
          response,
          one_way ? cached_response(world, b, a) : response};
}

template <int D>
NarrowPhaseCounts run_narrow_phase(const NarrowPhaseInput<D>& input, std::span<const std::uint64_t> pairs,
                                   std::uint64_t first_key, std::uint64_t end_key, const NarrowPhaseOutput<D>& output) {
  if (input.world.options.manifolds) return NarrowPhase<D, Manifold<D>>(input, first_key, output).run(pairs, end_key);
  return NarrowPhase<D, std::optional<Separation<D>>>(input, first_key, output).run(pairs, end_key);
}

template Touch touch_of(const WorldState<2>&, std::uint32_t, std::uint32_t);
template Touch touch_of(const WorldState<3>&, std::uint32_t, std::uint32_t);
template NarrowPhaseCounts run_narrow_phase(const NarrowPhaseInput<2>&, std::span<const std::uint64_t>, std::uint64_t,
                                            std::uint64_t, const NarrowPhaseOutput<2>&);
template NarrowPhaseCounts run_narrow_phase(const NarrowPhaseInput<3>&, std::span<const std::uint64_t>, std::uint64_t,
                                            std::uint64_t, const NarrowPhaseOutput<3>&);

}  // namespace tamis
