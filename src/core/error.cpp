#include "tamis/core/error.hpp"

namespace tamis {

void fail(const std::string& message) { throw Error(message); }

void refuse(const Problem& problem, std::string_view place) {
  if (problem) fail(place.empty() ? *problem : std::string(place) + ": " + *problem);
}

}  // namespace tamis
