#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tamis/arena/arena.hpp"

namespace tamis::arena {

struct RegionVisits {
  std::string region{};
  double time = 0;                      ///< `dt` for each step that ended there
  std::uint64_t entries = 0;            ///< starting there counts as one
  std::optional<double> first_entry{};  ///< its time
};

struct AgentSummary {
  std::string id{};
  Vec3 position{};  ///< the last
  double distance = 0;
  std::uint64_t hits = 0;               ///< steps in which it was blocked
  std::vector<RegionVisits> regions{};  ///< of every layout so far, in the order in which they appeared
};

/// The totals of a run, in memory that does not grow with its length.
class Summary {
 public:
  /// Call it at the start and after every step, whoever steers. A second call in one step only takes the end reason.
  void add(const Arena& arena);

  std::uint64_t steps = 0, seed = 0, events = 0;
  double time = 0;
  std::optional<std::string> end_reason{};
  std::vector<AgentSummary> agents{};
  std::vector<std::string> not_solid{};  ///< the scenery, and the doors that were open at the start

 private:
  std::size_t column(const std::string& region);
  void count(const Arena& arena, const Event& event);

  std::shared_ptr<const Layout> layout_;
  std::map<std::string, std::size_t> columns_;           // of `AgentSummary::regions`, by id
  std::vector<std::size_t> column_of_;                   // by the layout's region
  std::vector<std::vector<std::uint64_t>> steps_spent_;  // by agent, then column
};

}  // namespace tamis::arena
