#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tamis/audit/setup.hpp"

namespace tamis::audit {

enum class Severity : std::uint8_t { note, warning, error };

std::string_view name(Severity severity);

struct Finding {
  std::string code{};
  Severity severity = Severity::note;
  std::vector<std::uint32_t> objects{};  ///< entries of the setup; the first is the one to look at
  Place place{};
  std::string message{};  ///< what is wrong, and its effect
  std::string fix{};
};

struct LintOptions {
  std::vector<std::string> ignore{};  ///< codes to silence; an unknown one is an error
};

/// Every code that a finding can have.
std::span<const std::string_view> lint_codes();

/// Errors first, then warnings, then notes; the setup's own notes come last, with the code `not-read`.
std::vector<Finding> lint(const Setup& setup, const LintOptions& options = {});

}  // namespace tamis::audit
