#include "support/answer.hpp"

#include <fmt/core.h>

namespace tamis::bench {

Problem compare(const Answer& found, const Answer& reference) {
  if (reference.count == 0) return "the reference has no results to compare with";
  if (found.count != reference.count) {
    return fmt::format("wrong answer: {} results, where the reference has {}", found.count, reference.count);
  }
  if (found.hash != reference.hash) return fmt::format("wrong answer: {} results, but other ones", found.count);
  return {};
}

}  // namespace tamis::bench
