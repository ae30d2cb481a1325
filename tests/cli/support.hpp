#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "support/program.hpp"
#include "support/scratch.hpp"

namespace tamis::test {

/// Runs `command FILE more...` on a file with this text.
inline Outcome run_on(const std::string& command, std::string_view text, std::vector<std::string> more = {"--json"}) {
  const Scratch scratch;
  more.insert(more.begin(), {command, scratch.write("input.json", text)});
  return run_tamis(more);
}

inline std::string scene_of(std::string_view colliders, std::string_view top = "") {
  return fmt::format(R"({{{} "colliders": [{}]}})", top, colliders);
}

/// "a-b c-d", from the JSON of `contacts`.
inline std::string pairs_of(const Outcome& outcome) {
  std::string pairs;
  for (const io::Json contact : outcome.json()["contacts"].required().items()) {
    pairs += fmt::format("{}{}-{}", pairs.empty() ? "" : " ", contact["a"].text(), contact["b"].text());
  }
  return pairs;
}

/// "bi ii": the first letter of each response, row by row, from the JSON of `matrix`.
inline std::string rows_of(const Outcome& outcome) {
  std::string rows;
  for (const io::Json row : outcome.json()["rows"].required().items()) {
    if (!rows.empty()) rows += ' ';
    for (const io::Json cell : row.items()) rows += cell.text().front();
  }
  return rows;
}

}  // namespace tamis::test
