#include "engines/unity/unity_yaml.hpp"

#include <algorithm>

#include "engines/scanning.hpp"
#include "tamis/core/interrupt.hpp"
#include "tamis/core/text.hpp"

namespace tamis::io {
namespace {

audit::Place place_below(audit::Place place, const YAML::Mark& mark) {
  place.line += static_cast<std::uint32_t>(std::max(mark.line, 0));
  return place;
}

/// yaml-cpp takes no limits, so they are checked on the text: a value ends at a comma or a line's end.
void check_yaml_size(const UnityObject& object, const Limits& limits) {
  std::uint64_t values = 0, depth = 0, deepest = 0;
  for (const char c : object.body) {
    if (c == ',' || c == '\n') ++values;
    if (c == '[' || c == '{') deepest = std::max(deepest, ++depth);
    if ((c == ']' || c == '}') && depth > 0) --depth;
  }
  refuse_at(object.body_place, limits.check(&Limits::values, values));
  refuse_at(object.body_place, limits.check(&Limits::nesting, deepest));
}

/// Takes off `text` a line and those that continue it: all that are indented more, or are items of its list.
/// Unity also ends a quoted text in the first column.
std::string_view take_block(std::string_view& text) {
  const std::string_view start = text;
  const std::size_t indent = std::min(text.find_first_not_of(' '), text.size());
  const bool is_item = text.substr(indent).starts_with('-');
  take_until(text, '\n');
  while (!text.empty()) {
    const std::size_t next = std::min(text.find_first_not_of(' '), text.size() - 1);
    const char first = text[next];
    const bool continues = next > indent || first == '\n' || (next == indent && first == '-' && !is_item) ||
                           (next == 0 && (first == '\'' || first == '"'));
    if (!continues) break;
    take_until(text, '\n');
  }
  return start.substr(0, start.size() - text.size());
}

void keep_wanted(std::string_view text, const UnityObject::Wants& wants, int depth, std::string& kept) {
  while (!text.empty()) {
    std::string_view block = take_block(text), rest = trimmed(block);
    std::string_view key = rest.substr(0, rest.find_first_of(":\n"));
    const bool is_field = rest.substr(key.size()).starts_with(':');  // anything else is left for YAML to refuse
    if (constexpr std::string_view path = "propertyPath:"; key == "- target" && rest.find(path) != std::string::npos) {
      rest.remove_prefix(rest.find(path) + path.size());
      key = trimmed(take_until(rest, '\n'));
    }
    if ((depth == 0 && key == "m_Modification") || (depth == 1 && key == "m_Modifications")) {
      kept.append(take_until(block, '\n')).push_back('\n');
      keep_wanted(block, wants, depth + 1, kept);
    } else if (!is_field || wants(key)) {
      kept += block;
    } else {
      for (auto at = block.find('\n'); at != std::string::npos; at = block.find('\n', at + 1)) kept += '\n';
    }
  }
}

}  // namespace

std::string_view UnityObject::type() const {
  const std::string_view text = trimmed(body);
  return text.substr(0, text.find_first_of(":\n"));
}

UnityObject UnityObject::narrowed(const Wants& wants, std::string& storage) const {
  std::string_view rest = body;
  storage.clear();
  for (bool has_type = false; !rest.empty() && (!has_type || rest.starts_with('\n'));) {
    const std::string_view line = take_until(rest, '\n');
    storage.append(line).push_back('\n');
    has_type = has_type || !trimmed(line).empty();
  }
  keep_wanted(rest, wants, 0, storage);
  return {class_id, file_id, storage, body_place};
}

YAML::Node UnityObject::fields(const Limits& limits) const {
  poll_interrupt();
  check_yaml_size(*this, limits);
  try {
    const YAML::Node root = YAML::Load(std::string(body));
    const YAML::Node map = class_id != 0 && root.IsMap() && root.size() == 1 ? root.begin()->second : root;
    if (!map.IsMap() && !map.IsNull())
      fail_at(place_of(map), "expected `key: value`, with a plain space after the colon");
    return map;
  } catch (const YAML::Exception& error) {
    fail_at(place_below(body_place, error.mark), "this is not valid YAML: " + error.msg);
  }
}

audit::Place UnityObject::place_of(const YAML::Node& node) const { return place_below(body_place, node.Mark()); }

std::string UnityObject::text_of(const YAML::Node& node) const {
  if (node.IsScalar()) return node.Scalar();
  if (!node.IsNull()) fail_at(place_of(node), "this must be text, not a list or a map");
  // Unity writes a name such as Null without quotes, which YAML takes for no value.
  std::string_view rest = body.substr(std::min(static_cast<std::size_t>(node.Mark().pos), body.size()));
  const std::string_view word = trimmed(take_until(rest, '\n'));
  return std::string(same_word(word, "null") || word == "~" ? word : "");
}

// The headings are read here, since the word `stripped` in some is not YAML and yaml-cpp's nodes do not keep an
// anchor's name.
std::vector<UnityObject> unity_objects(const Source& source, const Limits& limits) {
  std::string_view rest = source.text();
  if (!rest.starts_with("%YAML") && rest.find("\n%YAML") == std::string_view::npos) {
    tamis::fail_at(source.name(),
                   "this has no %YAML header, so it is a binary asset or none at all; in Unity set Editor > Asset "
                   "Serialization to Force Text");
  }
  std::vector<UnityObject> objects;
  for (std::uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_until(rest, '\n');
    if (line.starts_with("<<<<<<< ")) fail_at({source.name(), number}, "this is an unresolved merge conflict");
    const bool is_heading = line.starts_with("--- ") || line == "---";
    if (!is_heading && !line.starts_with('%')) {
      if (!objects.empty()) objects.back().body = {objects.back().body.begin(), rest.begin()};
      continue;
    }
    if (!objects.empty() && trimmed(objects.back().body).empty()) objects.pop_back();
    UnityObject& object = objects.emplace_back();
    refuse(limits.check(&Limits::values, objects.size()), source.name());
    poll_interrupt();
    object.body = rest.substr(0, 0);
    object.body_place = {source.name(), number + 1};
    for (std::string_view words = is_heading ? line : ""; !words.empty();) {
      const std::string_view word = take_until(words, ' ');
      if (word.starts_with("!u!")) object.class_id = parse_whole(word.substr(3)).value_or(0);
      if (word.starts_with('&')) object.file_id = parse_whole(word.substr(1)).value_or(0);
    }
  }
  return objects;
}

}  // namespace tamis::io
