#include "frame/parse.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>

#include "tamis/core/text.hpp"

namespace tamis::cli {
namespace {

constexpr std::array<Argument, 4> common_options{{
    {"--json", "print the result as JSON"},
    {"--threads", "threads to use (default: one a core); the result is the same", "N"},
    {"--limit", "raise or lower a limit on the input's size; may be repeated", "NAME=N"},
    {"--color", "auto (on a terminal), always or never", "WHEN"},
}};

std::vector<Argument> arguments_of(const Command& command) {
  std::vector<Argument> arguments = command.arguments;
  arguments.insert(arguments.end(), common_options.begin(), common_options.end());
  return arguments;
}

std::string spelling(const Argument& argument, std::string_view name) {
  return fmt::format("{}{}{}", name, argument.value.empty() ? "" : " ", argument.value);
}

std::string usage(const Command& command) {
  std::string text = fmt::format("usage: tamis {}", command.name);
  for (const Argument& argument : command.arguments) {
    const std::string shown = spelling(argument, argument.name.substr(0, argument.name.find(',')));
    text += argument.by_position() || argument.required ? " " + shown : " [" + shown + "]";
  }
  return text;
}

CLI::Option* declare(CLI::App& app, const Argument& argument) {
  const std::string name(argument.name);
  if (argument.by_position()) return app.add_option(name);
  if (argument.value.empty()) return app.add_flag(name)->disable_flag_override();
  return app.add_option(name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

std::string surplus_message(const std::string& word, const std::vector<Argument>& arguments) {
  if (!word.starts_with('-')) return fmt::format("'{}' is one argument too many", word);
  std::vector<std::string_view> known;
  for (const Argument& argument : arguments) {
    if (!argument.by_position()) known.push_back(argument.key());
  }
  return unknown_word_message("option", word.substr(0, word.find('=')), known);
}

}  // namespace

Values parse_arguments(const Command& command, const std::vector<std::string>& words) {
  const auto misuse = [&](std::string_view cause) { fail(fmt::format("{}; {}", cause, usage(command))); };
  const std::vector<Argument> arguments = arguments_of(command);
  CLI::App app;
  app.allow_extras();
  std::vector<const CLI::Option*> options;
  options.reserve(arguments.size());
  for (const Argument& argument : arguments) options.push_back(declare(app, argument));
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return {{"--help", {}}};
  } catch (const CLI::ParseError& error) {
    misuse(error.what());
  }
  for (const std::string& word : app.remaining()) {
    if (word != "--") misuse(surplus_message(word, arguments));
  }

  Values values;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    if (options[i]->count() > 0) {
      values.emplace(argument.key(), options[i]->results());
    } else if (argument.required || argument.by_position()) {
      misuse(fmt::format("{} is required", argument.key()));
    }
  }
  return values;
}

bool takes_next_word(std::string_view word) {
  const auto option = std::ranges::find(common_options, word, &Argument::name);
  return option != common_options.end() && !option->value.empty();
}

void print_help(Printer& out, const Command& command) {
  out.line(command.summary).line().line(usage(command), Style::bold).line();
  std::vector<Row> rows;
  for (const Argument& argument : arguments_of(command)) {
    rows.push_back({{"  " + spelling(argument, argument.name)}, {std::string(argument.help)}});
  }
  out.table({}, rows);
  out.line().line("example:").text("  ").line(command.example);
}

void print_overview(Printer& out, const std::vector<Command>& commands) {
  out.line("Tamis decides who may collide, then finds who does.").line();
  out.line("usage: tamis COMMAND FILE [options]", Style::bold).line();
  std::vector<Row> rows;
  rows.reserve(commands.size());
  for (const Command& command : commands) {
    rows.push_back({{fmt::format("  {}", command.name)}, {std::string(command.summary)}});
  }
  out.table({}, rows);
  out.line().line("`tamis COMMAND --help` gives the options and an example; `tamis --version` the version.");
  out.line("Exit status: 0 done, 1 a negative answer, 2 bad input or usage.");
}

}  // namespace tamis::cli
