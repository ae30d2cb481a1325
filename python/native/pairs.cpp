#include <algorithm>

#include "filters.hpp"
#include "periodic.hpp"
#include "tamis/pairs/pair_finder.hpp"

namespace tamis::python {
namespace {

using Room = nb::ndarray<double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// Puts each box's two corners side by side. `boxes` is NumPy's, which asks for huge pages where an array is large.
template <int D>
void join_corners(const Numbers& lo, const Numbers& hi, const Room& boxes) {
  const auto lows = rows_of<Vec<D>>(lo);
  const auto highs = rows_of<Vec<D>>(hi);
  if (lows.size() != highs.size() || boxes.size() != lows.size() * 2 * D) fail("lo and hi differ in length");
  auto* const joined = reinterpret_cast<Aabb<D>*>(boxes.data());
  for (std::size_t i = 0; i < lows.size(); ++i) joined[i] = {lows[i], highs[i]};
}

/// As NumPy's own index type, so that the result indexes arrays with no conversion.
Array<std::int64_t> index_array(std::span<const Pair> pairs) {
  std::vector<std::array<std::int64_t, 2>> rows;
  rows.reserve(pairs.size());
  for (const auto [a, b] : pairs) rows.push_back({a, b});
  return to_array<std::int64_t>(std::move(rows));
}

/// Checks the whole batch, so that none of it is refused halfway.
class CheckedTraits {
 public:
  CheckedTraits(const Sieve& sieve, const TraitsBatch& batch, std::size_t count) : batch_(batch) {
    batch.require_size(count);
    for (std::size_t i = 0; i < count; ++i) {
      poll_interrupt();
      if (const Problem problem = sieve.check((*this)[i])) refuse(problem, "box " + std::to_string(i));
    }
  }

  Traits operator[](std::size_t i) const {
    Traits traits = batch_.at(i);
    traits.body = to_optional(batch_.body_at(i), "body");
    return traits;
  }

 private:
  const TraitsBatch& batch_;
};

template <int D>
std::vector<std::uint32_t> known_ids(const PairFinder<D>& finder, const Column<std::int64_t>& given) {
  std::vector<std::uint32_t> ids(given.shape(0));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    poll_interrupt(i);
    if (given(i) < 0 || given(i) >= UINT32_MAX) fail("no box has the id " + std::to_string(given(i)));
    finder.box(ids[i] = static_cast<std::uint32_t>(given(i)));
  }
  return ids;
}

template <int D>
std::vector<std::int64_t> add_boxes(PairFinder<D>& finder, const Numbers& rows, const TraitsBatch& batch) {
  const auto boxes = rows_of<Aabb<D>>(rows);
  const CheckedTraits traits(finder.sieve(), batch, boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    poll_interrupt(i);
    if (const Problem problem = PairFinder<D>::check(boxes[i], finder.periodic()))
      refuse(problem, "box " + std::to_string(i));
  }
  std::vector<std::int64_t> ids(boxes.size());
  // An interrupt would lose the ids, so a long batch goes to a copy, which costs a tenth as much for each box.
  const bool is_long = boxes.size() > std::max<std::size_t>(1 << 15, finder.sieve().size() / 10);
  std::optional<PairFinder<D>> copy = is_long ? std::optional(finder) : std::nullopt;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (copy) poll_interrupt(i);
    ids[i] = (copy ? *copy : finder).add(boxes[i], traits[i]);
  }
  if (copy) finder = std::move(*copy);
  return ids;
}

template <int D>
void remove_boxes(PairFinder<D>& finder, const Column<std::int64_t>& given) {
  const std::vector<std::uint32_t> ids = known_ids(finder, given);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    poll_interrupt(i);
    if (finder.sieve().contains(ids[i])) finder.remove(ids[i]);
  }
}

template <int D>
void set_box_traits(PairFinder<D>& finder, const Column<std::int64_t>& given, const TraitsBatch& batch) {
  const std::vector<std::uint32_t> ids = known_ids(finder, given);
  const CheckedTraits traits(finder.sieve(), batch, ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    poll_interrupt(i);
    finder.set_traits(ids[i], traits[i]);
  }
}

template <int D>
void bind_finder(nb::module_& module) {
  using Finder = PairFinder<D>;
  using Ids = Column<std::int64_t>;
  nb::class_<Finder>(module, class_name<D>("PairFinder").c_str())
      .def("__init__",
           [](Finder* self, const Scheme& scheme, unsigned threads, std::size_t max_pairs,
              const GivenPeriodic& periodic) {
             (new (self) Finder(scheme, Executor(threads), to_periodic<D>(periodic)))->set_max_pairs(max_pairs);
           })
      .def("copy", [](const Finder& self) { return self; })
      .def_static("join_corners", &join_corners<D>, nb::arg(), nb::arg(), nb::arg().noconvert(), ReleaseGil())
      .def("add",
           [](Finder& self, const Numbers& rows, const TraitsBatch& batch) {
             return to_array<std::int64_t>(without_gil([&] { return add_boxes(self, rows, batch); }));
           })
      .def("remove", &remove_boxes<D>, ReleaseGil())
      .def("set_traits", &set_box_traits<D>, ReleaseGil())
      .def(
          "set_all_boxes", [](Finder& self, const Numbers& rows) { self.set_boxes(rows_of<Aabb<D>>(rows)); },
          ReleaseGil())
      .def("set_boxes", [](Finder& self, const Ids& ids,
                           const Numbers& rows) { self.set_boxes(known_ids(self, ids), rows_of<Aabb<D>>(rows)); })
      .def("include", &Finder::include)
      .def("exclude", [](Finder& self, std::uint32_t a, std::uint32_t b,
                         bool listed) { self.exclude(Party::member(a), Party::member(b), listed); })
      .def("find", [](Finder& self) { return index_array(without_gil([&] { return self.find(); })); })
      .def_static("find_once",
                  [](const Numbers& rows, const TraitsBatch& batch, const Scheme& scheme, unsigned threads,
                     const GivenPeriodic& periodic) {
                    return index_array(without_gil([&] {
                      return find_pairs(rows_of<Aabb<D>>(rows), batch.filters, scheme, Executor(threads),
                                        to_periodic<D>(periodic));
                    }));
                  })
      .def_static("find_balls", [](const Numbers& centers, const Column<double>& radii, const TraitsBatch& batch,
                                   const Scheme& scheme, unsigned threads, const GivenPeriodic& periodic) {
        return index_array(without_gil([&] {
          return find_ball_pairs(rows_of<Vec<D>>(centers), {radii.data(), radii.shape(0)}, batch.filters, scheme,
                                 Executor(threads), to_periodic<D>(periodic));
        }));
      });
}

}  // namespace

void bind_pairs(nb::module_& module) {
  bind_finder<2>(module);
  bind_finder<3>(module);
}

}  // namespace tamis::python
