// What a kernel reads and writes: a pair of posed shapes in each lane, and the place for its answer.

#if defined(TAMIS_LANES_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TAMIS_LANES_PAIRS_INL
#undef TAMIS_LANES_PAIRS_INL
#else
#define TAMIS_LANES_PAIRS_INL
#endif

#include <bit>
#include <cstddef>

#include "convex/lanes/kernel.hpp"
#include "convex/lanes/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::lanes::HWY_NAMESPACE {

/// One shape of each pair. All have the same core.
template <int D, class R>
struct Side {
  Each<const ShapeData<D>*, R> shapes;
  Each<const Pose<D>*, R> poses;

  HWY_INLINE Core core() const { return shapes[0]->core; }
  /// Whether every lane's is.
  HWY_INLINE bool is_centered() const {
    unsigned count = 0;
    visit_lanes<R>([&](std::size_t lane) { count += shapes[lane]->is_centered ? 1 : 0; });
    return count == width<R>;
  }
  HWY_INLINE Vector<D, R> position() const {
    return load<R>([&](std::size_t lane) { return &poses[lane]->position; });
  }
  HWY_INLINE Turn<D, R> rotation() const {
    return load<R>([&](std::size_t lane) { return &poses[lane]->rotation; });
  }
  /// A member of the shapes' data, such as `&BoxData<D>::half_extents`.
  template <class T, class Data>
  HWY_INLINE auto get(T Data::* member) const {
    return load<R>([&](std::size_t lane) { return &(static_cast<const Data*>(shapes[lane])->*member); });
  }
  HWY_INLINE R radius() const { return get(&ShapeData<D>::radius); }
  HWY_INLINE R size() const { return get(&ShapeData<D>::size); }
  /// As `tamis::rounding`.
  HWY_INLINE R rounding() const { return get(&ShapeData<D>::slack) + 0.5 * epsilon * max_abs(position()); }
};

/// A `ManifoldPoint`. Its features are whole numbers.
template <int D, class R>
struct Point {
  R distance;
  Vector<D, R> point_a, point_b;
  R feature_a = 0.0, feature_b = 0.0;
};

/// A pair in each lane. `a` has the earlier core or, where the cores are the same, `convex::precedes` b. Storing undoes
/// that order, so whatever a kernel finds mirrors to the bit. `Answer` is a `Manifold` or a `MaybeSeparation`.
template <int D, class R, class Answer>
struct Pairs {
  static constexpr bool wants_manifold = std::is_same_v<Answer, Manifold<D>>;

  Side<D, R> a, b;
  double margin;
  bool snaps;                // false for `Want::raw_contact`
  Each<PairHint*, R> hints;  // may be null
  Each<bool, R> is_swapped;
  Each<Answer*, R> answers;  // the last lanes of a batch may repeat a pair

  /// `distance`, or 0 where rounding cannot tell it from that. `leeway` is any cheap bound on that rounding.
  HWY_INLINE R snapped(R distance, R leeway) const {
    if (none(abs(distance) <= leeway) || !snaps) return distance;
    return where(abs(distance) > a.rounding() + b.rounding(), distance);
  }

  HWY_INLINE void store_misses() const {
    visit_lanes<R>([&](std::size_t lane) {
      if constexpr (wants_manifold) answers[lane]->count = 0;
      if constexpr (!wants_manifold) *answers[lane] = Answer();
    });
  }

  /// Stores a contact, or a manifold of one point, for the lanes in `is_found`, and a miss for the others. Here
  /// and below, `is_flipped` has the lanes that the kernel itself has solved with a and b exchanged.
  HWY_INLINE void store(Mask<R> is_found, const Vector<D, R>& normal, const Point<D, R>& point,
                        Mask<R> is_flipped = no_lanes<R>()) const {
    if constexpr (wants_manifold) {
      store_point(0, point, is_flipped);
      store_manifold(where(is_found, R(1.0)), normal, is_flipped);
    } else {
      unsigned swapped = bits(is_flipped);
      visit_lanes<R>([&](std::size_t lane) { swapped ^= static_cast<unsigned>(is_swapped[lane]) << lane; });
      // Indexing spares a branch that could not be predicted.
      static constexpr std::array<double, 2> signs{1, -1};
      static constexpr std::array places{&Separation<D>::point_a, &Separation<D>::point_b};
      const Each<Answer*, R> to = answers;
      store_misses();
      for (unsigned found = bits(is_found); found != 0; found &= found - 1) {
        const auto lane = width<R> == 1 ? 0 : static_cast<std::size_t>(std::countr_zero(found));
        const std::size_t first = swapped >> lane & 1;
        Separation<D>& answer = to[lane]->emplace(
            Separation<D>{to_lanes(point.distance)[lane], in_lane(normal, lane) * signs[first] + Vec<D>{}});
        answer.*places[first] = in_lane(point.point_a, lane);
        answer.*places[1 - first] = in_lane(point.point_b, lane);
      }
    }
  }

  /// Stores one point of each manifold. Points past a manifold's count may hold anything.
  HWY_INLINE void store_point(std::size_t index, const Point<D, R>& point, Mask<R> is_flipped = no_lanes<R>()) const {
    const Mask<R> swapped = exchanged(is_flipped);
    const Vector<D, R> on_a = select(swapped, point.point_b, point.point_a);
    const Vector<D, R> on_b = select(swapped, point.point_a, point.point_b);
    const R features =
        packed(select(swapped, point.feature_b, point.feature_a), select(swapped, point.feature_a, point.feature_b));
    const std::size_t at = offsetof(Manifold<D>, points) + index * sizeof(ManifoldPoint<D>);
    if constexpr (D == 2) write(answers, at, point.distance, on_a.x, on_a.y, on_b.x, on_b.y, features);
    if constexpr (D == 3) write(answers, at, point.distance, on_a.x, on_a.y, on_a.z, on_b.x, on_b.y, on_b.z, features);
  }

  /// Stores all of each manifold but its points. A count of 0 is a miss.
  HWY_INLINE void store_manifold(R count, const Vector<D, R>& normal, Mask<R> is_flipped = no_lanes<R>()) const {
    const Vector<D, R> unit = given(normal, exchanged(is_flipped));
    write(answers, 0, unit.x, unit.y);
    if constexpr (D == 3) write(answers, sizeof(double), unit.y, unit.z);
    static_assert(sizeof(Manifold<D>) == offsetof(Manifold<D>, count) + 16, "count, two parts and `converged`");
    write(answers, offsetof(Manifold<D>, count), packed(count, R(0.0)), packed(R(0.0), R(1.0)));
  }

 private:
  /// The lanes in which what is stored as a's is the caller's b's.
  HWY_INLINE Mask<R> exchanged(Mask<R> is_flipped) const {
    if constexpr (width<R> == 1) return is_swapped[0] != is_flipped;
    static constexpr std::array<double, 2> sign{1, -1};
    return (load<R>([&](std::size_t lane) { return &sign[is_swapped[lane] ? 1 : 0]; }) < 0.0) != is_flipped;
  }
  /// The normal in the caller's order, with no -0.
  HWY_INLINE static Vector<D, R> given(const Vector<D, R>& normal, Mask<R> swapped) {
    return times_sign(normal, where(swapped, R(-1.0))) + broadcast<R>(Vec<D>{});
  }
  /// Writes an even count of numbers in a row, `offset` bytes into each lane's struct.
  template <class T, class... Rest>
  HWY_INLINE static void write(const Each<T*, R>& to, std::size_t offset, R first, R second, Rest... rest) {
    scatter(first, second,
            for_lanes<R>([&](std::size_t lane) -> void* { return reinterpret_cast<char*>(to[lane]) + offset; }));
    if constexpr (sizeof...(rest) > 0) write(to, offset + 2 * sizeof(double), rest...);
  }
};

}  // namespace tamis::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
