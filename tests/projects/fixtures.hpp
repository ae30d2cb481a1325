#pragma once

#include <string>

#include "support/refusal.hpp"
#include "support/scratch.hpp"
#include "support/setups.hpp"
#include "tamis/io/project.hpp"

namespace tamis::test {

inline std::string fixture(std::string_view name) { return "tests/projects/fixtures/" + std::string(name); }

inline Explanation why(const audit::Setup& setup, std::string_view a, std::string_view b) {
  const std::uint32_t first = setup.find(a);
  return setup.explain(first, setup.find(b));
}

inline Texts names_of(const audit::Setup& setup) {
  Texts names;
  for (const audit::Entry& entry : setup.entries()) names.push_back(entry.name);
  return names;
}

inline std::string notes_of(const audit::Setup& setup) {
  std::string text;
  for (const std::string& note : setup.notes()) text += note + "\n";
  return text;
}

inline constexpr std::string_view lfs_pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

}  // namespace tamis::test
