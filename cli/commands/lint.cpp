#include "tamis/audit/lint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "frame/input.hpp"
#include "tamis/io/project.hpp"

namespace tamis::cli {
namespace {

struct LintResult {
  const audit::Setup* setup;
  audit::Finding finding;
};

/// Without --space, both of a project's spaces.
std::vector<audit::Setup> setups_to_lint(Call& call) {
  const std::string& path = call.text("FILE");
  const std::optional<int> space = chosen_space(call);
  if (io::is_project(path) && !space) return io::read_project_spaces(path, call.limits());
  return {io::to_setup(io::load(path, {call.limits(), space}))};
}

audit::LintOptions lint_options(const Call& call) {
  audit::LintOptions options;
  for (const std::string& list : call.all("--ignore")) {
    for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
      end = std::min(list.find_first_of(", ", start), list.size());
      if (end > start) options.ignore.push_back(list.substr(start, end - start));
    }
  }
  return options;
}

void write_findings(io::JsonWriter& json, const std::vector<LintResult>& results) {
  json.begin_object().key("findings").begin_list();
  for (const auto& [setup, finding] : results) {
    json.begin_object().field("code", finding.code).field("severity", name(finding.severity));
    json.key("objects").begin_list(io::Layout::line);
    for (const std::uint32_t entry : finding.objects) json.value(setup->name(entry));
    json.end().field("file", finding.place.file, "").field("line", finding.place.line, 0U);
    json.field("message", finding.message).field("fix", finding.fix).end();
  }
  json.end().end();
}

/// In the form that editors and CI logs turn into links.
void print_findings(Printer& out, const std::vector<LintResult>& results) {
  constexpr std::array styles{Style::dim, Style::yellow, Style::red};
  std::array<std::size_t, 3> counts{};
  for (const auto& [setup, finding] : results) {
    const auto level = static_cast<std::size_t>(finding.severity);
    ++counts.at(level);
    const audit::Place& place = finding.place;
    if (!place.file.empty()) {
      out.text(place.line == 0 ? place.file + ": " : fmt::format("{}:{}: ", place.file, place.line), Style::bold);
    }
    out.text(name(finding.severity), styles.at(level)).text(": ").text(finding.message);
    out.line(fmt::format(" [{}]", finding.code), Style::dim);
    if (finding.code != "not-read") out.text("  fix: ", Style::green).line(finding.fix);
  }
  out.line(fmt::format("{}, {}, {}", counted(counts[2], "error"), counted(counts[1], "warning"),
                       counted(counts[0], "note")));
}

Status run_lint(Call& call) {
  const audit::LintOptions options = lint_options(call);
  const std::vector<audit::Setup> setups = setups_to_lint(call);
  std::vector<LintResult> results;
  std::set<std::string> said;
  for (const audit::Setup& setup : setups) {
    for (audit::Finding& finding : audit::lint(setup, options)) {
      if (finding.code != "not-read" || said.insert(finding.message).second)
        results.push_back({&setup, std::move(finding)});
    }
  }
  std::ranges::stable_sort(results, std::greater{}, [](const LintResult& result) { return result.finding.severity; });
  if (call.wants_json()) {
    write_findings(call.json(), results);
  } else {
    print_findings(call.out(), results);
  }
  const bool is_clean = results.empty() || results.front().finding.severity == audit::Severity::note;
  return is_clean ? Status::done : Status::negative_answer;
}

}  // namespace

Command lint_command() {
  return {"lint",
          "Find mistakes in a collision setup; a warning or error gives the status 1",
          "tamis lint examples/medyan.json",
          {{"FILE", "a scene, soft scene or arena, or another engine's project"},
           {"--ignore", "silence the findings with these codes", "CODE,..."},
           space_option},
          run_lint};
}

}  // namespace tamis::cli
