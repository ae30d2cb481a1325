// Many copies of one arena, each with one steered agent, stepped in one call.

#include <algorithm>

#include "arrays.hpp"
#include "tamis/arena/arena.hpp"
#include "tamis/core/math.hpp"

namespace tamis::python {
namespace {

class ArenaBatch {
 public:
  ArenaBatch(const arena::Arena& first, std::size_t count, std::size_t agent, unsigned threads)
      : arenas_(count, first), agent_(agent), rays_(first.sense(agent).size()), executor_(threads) {
    for (const arena::RegionDef& region : first.layout().def.regions) regions_.push_back(region.id);
  }

  arena::Arena& member(std::size_t i) { return arenas_.at(i); }

  /// Copies with a seed of 0 or more start again with it.
  void reset(const Column<std::int64_t>& given) {
    const Spread seeds(given, arenas_.size());
    for_each([&](std::size_t i) {
      if (seeds[i] >= 0) arenas_[i].reset(static_cast<std::uint64_t>(seeds[i]));
    });
  }

  /// A row of `controls` has the forward speed and the turn in degrees. Only `active` copies step.
  void step(const Numbers& controls, const Column<bool>& given) {
    const Spread control(rows_of<Vec2>(controls), arenas_.size());
    const Spread active(given, arenas_.size());
    for_each([&](std::size_t i) {
      if (!active[i]) return;
      const double heading = arenas_[i].agents()[agent_].heading + control[i].y;
      const math::SinCos along = math::sin_cos_degrees(heading);
      arenas_[i].steer(agent_, control[i].x * Vec2(along.cos, along.sin), heading);
      arenas_[i].step();
    });
  }

  void act(std::string_view door, std::uint8_t action, const Column<bool>& given) {
    const Spread chosen(given, arenas_.size());
    for (std::size_t i = 0; i < arenas_.size(); ++i) {
      if (chosen[i]) arenas_[i].door_index(door);  // refused before any copy changes
    }
    for_each([&](std::size_t i) {
      if (chosen[i]) arenas_[i].act(arenas_[i].door_index(door), static_cast<arena::DoorAction>(action));
    });
  }

  /// `ranges` and `inside` come flat, a copy after another.
  nb::dict observe() const {
    using arena::Arena;
    std::vector<double> ranges(arenas_.size() * rays_);
    std::vector<std::uint8_t> inside(arenas_.size() * regions_.size());
    without_gil([&] {
      for_each([&](std::size_t i) {
        arenas_[i].sense(agent_, std::span(ranges).subspan(i * rays_, rays_));
        for (const std::uint32_t region : arenas_[i].agents()[agent_].regions) {
          const auto known = std::ranges::find(regions_, arenas_[i].layout().def.regions[region].id);
          if (known != regions_.end()) inside[i * regions_.size() + (known - regions_.begin())] = 1;
        }
      });
    });
    const auto agent = [this](const Arena& arena) -> const arena::Agent& { return arena.agents()[agent_]; };
    Columns<Arena> columns(arenas_);
    columns.add("position", [&](const Arena& arena) { return Vec2(agent(arena).position.x, agent(arena).position.z); })
        .add("heading", [&](const Arena& arena) { return agent(arena).heading; })
        .add("hit", [&](const Arena& arena) { return !agent(arena).hit.empty(); })
        .add("step", [](const Arena& arena) { return static_cast<std::int64_t>(arena.step_count()); })
        .add("ended", [](const Arena& arena) { return arena.end_reason().has_value(); })
        .add("finished", &Arena::finished);
    columns.dict["ranges"] = to_array<double>(std::move(ranges));
    columns.dict["inside"] = to_array<bool>(std::move(inside));
    return columns.dict;
  }

 private:
  template <class Work>
  void for_each(const Work& work) const {
    executor_.parallel_for(arenas_.size(), 64, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
      for (std::size_t i = begin; i < end; ++i) work(i);
    });
  }

  std::vector<arena::Arena> arenas_;
  std::size_t agent_, rays_;
  std::vector<std::string> regions_;  ///< of the first layout
  Executor executor_;
};

}  // namespace

void bind_arena_batch(nb::module_& module) {
  nb::class_<ArenaBatch>(module, "ArenaBatch")
      .def(nb::init<const arena::Arena&, std::size_t, std::size_t, unsigned>())
      .def("member", &ArenaBatch::member, nb::rv_policy::reference_internal)
      .def("reset", &ArenaBatch::reset, ReleaseGil())
      .def("step", &ArenaBatch::step, ReleaseGil())
      .def("act", &ArenaBatch::act, ReleaseGil())
      .def("observe", &ArenaBatch::observe);
}

}  // namespace tamis::python
