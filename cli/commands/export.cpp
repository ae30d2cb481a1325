#include "frame/input.hpp"
#include "io/text/files.hpp"
#include "tamis/io/glb.hpp"

namespace tamis::cli {
namespace {

void export_glb(const io::Input& input, const std::string& path, const io::Limits& limits) {
  if (std::holds_alternative<arena::ArenaDef>(input.content)) {
    io::write_file(path, io::arena_glb(io::to_arena(input)));
  } else {
    std::visit([&](const auto& scene) { io::write_file(path, io::scene_glb(scene, limits)); }, io::to_scene(input));
  }
}

Status run_export(Call& call) {
  const io::Input input = load_input(call);
  const std::string& path = call.output("--output");
  const NotSolid not_solid(input);
  std::string_view format;
  if (io::has_extension(path, ".glb")) {
    format = "glb";
    export_glb(input, path, call.limits());
  } else if (io::has_extension(path, ".json")) {
    format = "scene";
    std::visit([&](const auto& scene) { io::write_scene(scene, path); }, io::to_scene(input));
  } else {
    fail(path + ": the name must end in .glb (what is seen) or .json (the colliders, as a scene)");
  }

  if (call.wants_json()) {
    not_solid.write(call.json().begin_object().field("output", path).field("format", format));
    call.json().end();
  } else {
    call.out().line("Wrote " + path);
    not_solid.print(call.out());
  }
  return Status::done;
}

}  // namespace

Command export_command() {
  return {"export",
          "Write what is seen as glTF, or the colliders as a scene",
          "tamis export examples/arenas/bridge.json -o out/bridge.glb",
          {{"FILE", "an arena or a scene"}, {"-o,--output", "a name that ends in .glb or .json", "OUT", true}, overwrite_flag},
          run_export};
}

}  // namespace tamis::cli
