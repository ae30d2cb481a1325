#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tamis/io/limits.hpp"

namespace tamis::fuzz {

/// Takes any bytes. It may throw `Error`; anything else that it throws is a find. `folder` is its own, for files.
struct Target {
  std::string_view name;  ///< also its folder in corpus/
  void (*run)(std::string_view bytes, const std::string& folder);
};

std::span<const Target> targets();

/// Whether the target took the input, and did not refuse it.
bool accepts(const Target& target, std::string_view bytes, const std::string& folder);

/// Low, so that an input that is merely large is refused and not reported as slow.
inline constexpr io::Limits small_limits{.file_bytes = 1 << 20,
                                         .colliders = 2000,
                                         .triangles = 20'000,
                                         .pairs = 20'000,
                                         .steps = 100'000,
                                         .expansion = 2000,
                                         .classes = 64};

/// Throws std::logic_error, which no target may.
void require(bool holds, const char* what);

void run_world_calls(std::string_view bytes, const std::string& folder);

}  // namespace tamis::fuzz
