#include "tamis/io/load.hpp"

#include "io/scene/scene_json.hpp"

namespace tamis::io {

Input load(const std::string& path, const LoadOptions& options) {
  return load(Source::from_file(path, options.limits), options.limits);
}

Input load(const Source& source, const Limits& limits) {
  Input input{source.name()};
  std::visit([&](auto scene) { input.content = std::move(scene); }, read_scene(source, limits));
  return input;
}

audit::Setup to_setup(const Input& input) {
  if (const auto* scene = std::get_if<Scene2>(&input.content)) return to_setup(*scene);
  return to_setup(std::get<Scene3>(input.content));
}

AnyScene to_scene(Input input) {
  if (auto* scene = std::get_if<Scene2>(&input.content)) return std::move(*scene);
  return std::get<Scene3>(std::move(input.content));
}

}  // namespace tamis::io
