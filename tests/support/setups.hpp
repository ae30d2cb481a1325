#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "tamis/audit/lint.hpp"

namespace tamis::test {

struct Bits {
  std::string name;
  std::uint64_t layers, mask;
  std::int64_t group = 0;
};

inline audit::Setup setup_of(const Scheme& scheme, std::initializer_list<Bits> entries) {
  audit::Setup setup(scheme);
  for (const Bits& entry : entries) {
    setup.add({entry.name}, {Filter::from_bits(scheme.dialect(), entry.layers, entry.mask, entry.group)});
  }
  return setup;
}

/// A letter for each response: b, o or a dot, with a space between rows.
inline std::string matrix_text(const audit::Setup& setup) {
  std::string text;
  for (std::uint32_t a = 0; a < setup.size(); ++a) {
    if (a != 0) text += ' ';
    for (const Response response : setup.row(a)) text += ".ob"[static_cast<int>(response)];
  }
  return text;
}

/// "code: first object" for each finding of this severity.
inline std::vector<std::string> findings_of(const audit::Setup& setup, audit::Severity severity) {
  std::vector<std::string> found;
  for (const audit::Finding& finding : audit::lint(setup)) {
    if (finding.severity != severity || finding.code == "not-read") continue;
    found.push_back(finding.code + ": " + (finding.objects.empty() ? "" : setup.name(finding.objects.front())));
  }
  return found;
}

using Texts = std::vector<std::string>;

inline testing::AssertionResult mentions(std::string_view text, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    if (text.find(word) == std::string_view::npos) return testing::AssertionFailure() << word << " is not in: " << text;
  }
  return testing::AssertionSuccess();
}

}  // namespace tamis::test
