#include "engines/xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>

#include "engines/readers.hpp"
#include "engines/scanning.hpp"
#include "files/files.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::io {
namespace {

/// By its prefix, which is "xacro" or is bound to xacro's namespace. Early versions took some elements without one.
bool is_xacro(pugi::xml_node node) {
  const std::string_view tag = node.name();
  const std::size_t colon = tag.find(':');
  if (colon == std::string_view::npos) {
    return (tag == "macro" || tag == "include") && std::string_view(node.parent().name()) == "robot";
  }
  const std::string declaration = fmt::format("xmlns:{}", tag.substr(0, colon));
  while (!node.empty() && node.attribute(declaration.c_str()).empty()) node = node.parent();
  const std::string_view uri = node.attribute(declaration.c_str()).value();
  return tag.starts_with("xacro:") || uri.find("xacro") != std::string_view::npos;
}

class XmlCopier {
 public:
  XmlCopier(const Source& source, const Limits& limits)
      : text_(source.text()), file_(std::make_shared<const std::string>(source.name())), limits_(limits) {}

  /// Offsets must not go down from one call to the next.
  std::uint32_t line_at(std::ptrdiff_t offset) {
    const std::size_t end = std::clamp(static_cast<std::size_t>(offset), counted_, text_.size());
    line_ += static_cast<std::uint32_t>(std::ranges::count(text_.substr(counted_, end - counted_), '\n'));
    counted_ = end;
    return line_;
  }

  XmlElement copy(pugi::xml_node node, std::uint64_t depth) {
    XmlElement element{node.name(), {}, {}, file_, line_at(node.offset_debug())};
    refuse_at(element.place(), limits_.check(&Limits::nesting, depth));
    refuse_at(element.place(), limits_.check(&Limits::colliders, ++elements_));
    if (is_xacro(node)) refuse_xacro(element);
    if (elements_ % 1024 == 0) poll_interrupt();
    for (const pugi::xml_attribute attribute : node.attributes()) {
      element.attributes.emplace_back(attribute.name(), attribute.value());
    }
    for (const pugi::xml_node child : node.children()) {
      if (child.type() == pugi::node_element) element.children.push_back(copy(child, depth + 1));
    }
    return element;
  }

 private:
  std::string_view text_;
  std::shared_ptr<const std::string> file_;
  const Limits& limits_;
  std::size_t counted_ = 0, elements_ = 0;
  std::uint32_t line_ = 1;
};

}  // namespace

const std::string* XmlElement::find(std::string_view name) const {
  const auto found = std::ranges::find_if(attributes, [&](const auto& attribute) { return attribute.first == name; });
  return found == attributes.end() ? nullptr : &found->second;
}

std::string_view XmlElement::operator[](std::string_view name) const {
  const std::string* value = find(name);
  return value == nullptr ? std::string_view() : std::string_view(*value);
}

XmlElement parse_xml(const Source& source, const Limits& limits) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(source.text().data(), source.text().size(), pugi::parse_default, pugi::encoding_utf8);
  XmlCopier copier(source, limits);
  if (!result) {
    fail_at({source.name(), copier.line_at(result.offset)},
            fmt::format("this is not valid XML: {}", result.description()));
  }
  return copier.copy(document.document_element(), 1);
}

void refuse_xacro(const XmlElement& element) {
  const auto shell_word = [](std::string_view path) {
    std::string word = "'";
    for (const char c : path) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + "'";
  };
  std::filesystem::path expanded = to_path(*element.file);
  if (expanded.extension() == ".xacro") expanded.replace_extension();
  expanded.replace_extension(".expanded" + (expanded.has_extension() ? to_utf8(expanded.extension()) : ".srdf"));
  fail_at(element.place(),
          fmt::format("this is a xacro template; expand it with `xacro {} -o {}`, and give that file instead",
                      shell_word(*element.file), shell_word(to_utf8(expanded))));
}

audit::Setup read_robot_xml(const Source& source, const Limits& limits) {
  XmlElement root = parse_xml(source, limits);
  if (root.tag == "robot") return read_srdf(root);
  if (root.tag.starts_with("mujoco")) return read_mjcf(std::move(root), source, limits);
  fail_at(root.place(),
          fmt::format("the root element is <{}>, but MJCF's is <mujoco> and SRDF's is <robot>", root.tag));
}

}  // namespace tamis::io
