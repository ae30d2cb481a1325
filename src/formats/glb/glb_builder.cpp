#include "formats/glb/glb_builder.hpp"

#include <fmt/ranges.h>

#include <array>
#include <bit>

#include "tamis/core/math.hpp"

namespace tamis::io {
namespace {

constexpr int gl_unsigned_int = 5125, gl_float = 5126, gl_array_buffer = 34962, gl_element_array_buffer = 34963;

void append_word(std::string& bytes, std::size_t word) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift & 0xff);
}

void append_chunk(std::string& bytes, std::string_view type, std::string_view content) {
  append_word(bytes, content.size());
  (bytes += type) += content;
}

/// glTF's colours are linear, and ours sRGB.
double linear(std::uint32_t channel) {
  const double share = (channel & 0xff) / 255.0;
  return share <= 0.04045 ? share / 12.92 : std::min(1.0, math::exp(2.4 * math::log((share + 0.055) / 1.055)));
}

}  // namespace

JsonWriter& GlbBuilder::List::add() {
  if (size++ == 0) json.begin_list();
  return json.begin_object();
}

std::size_t GlbBuilder::add_material(const arena::Material& material, bool two_sided) {
  const std::uint32_t color = material.color;
  JsonWriter& json = materials_.add().field("name", material.id).field("doubleSided", two_sided, false);
  if (material.opacity < 1) json.field("alphaMode", "BLEND");
  json.key("pbrMetallicRoughness").begin_object();
  json.field("baseColorFactor", std::array{linear(color >> 16), linear(color >> 8), linear(color), material.opacity});
  json.field("metallicFactor", material.metallic).field("roughnessFactor", material.roughness).end().end();
  return materials_.size - 1;
}

JsonWriter& GlbBuilder::begin_accessor(std::size_t first_byte, std::size_t count, int target) {
  views_.add().field("buffer", 0).field("byteOffset", first_byte).field("byteLength", binary_.size() - first_byte);
  views_.json.field("target", target).end();
  return accessors_.add().field("bufferView", views_.size - 1).field("count", count);
}

std::size_t GlbBuilder::add_vectors(const std::vector<Vec3>& vectors, bool with_bounds) {
  const std::size_t first_byte = binary_.size();
  std::array<float, 3> least{}, most{};
  for (const Vec3& vector : vectors) {
    for (int axis = 0; axis < 3; ++axis) {
      const float value = static_cast<float>(vector[axis]) + 0.0F;  // never -0
      const bool first = &vector == vectors.data();
      least[axis] = first ? value : std::min(least[axis], value);
      most[axis] = first ? value : std::max(most[axis], value);
      append_word(binary_, std::bit_cast<std::uint32_t>(value));
    }
  }
  JsonWriter& json = begin_accessor(first_byte, vectors.size(), gl_array_buffer);
  json.field("componentType", gl_float).field("type", "VEC3");
  if (with_bounds) json.field("min", least).field("max", most);
  json.end();
  return accessors_.size - 1;
}

std::size_t GlbBuilder::add_mesh(const Drawing& drawing, std::size_t material) {
  JsonWriter& json = meshes_.add().key("primitives").begin_list().begin_object();
  json.key("attributes").begin_object().field("POSITION", add_vectors(drawing.vertices, true));
  if (!drawing.normals.empty()) json.field("NORMAL", add_vectors(drawing.normals, false));
  const std::size_t first_byte = binary_.size();
  for (const std::uint32_t index : drawing.indices) append_word(binary_, index);
  begin_accessor(first_byte, drawing.indices.size(), gl_element_array_buffer).field("componentType", gl_unsigned_int);
  accessors_.json.field("type", "SCALAR").end();
  json.end().field("indices", accessors_.size - 1).field("material", material);
  json.field("mode", static_cast<int>(drawing.mode)).end().end().end();
  return meshes_.size - 1;
}

std::size_t GlbBuilder::add_node(const Node& node, bool is_root) {
  const Rotation3 turn = normalized(node.pose.rotation);
  JsonWriter& json = nodes_.add().field("name", node.name, "").field("mesh", node.mesh, std::nullopt);
  json.field("translation", node.pose.position, Vec3{}).field("scale", Vec3::all(node.scale), Vec3::all(1));
  if (turn != Rotation3{}) json.field("rotation", std::array{turn.x, turn.y, turn.z, turn.w});
  if (!node.children.empty()) json.field("children", node.children);
  if (node.solid) {
    json.key("extras").begin_object().field("solid", node.solid).field("kind", node.kind, "");
    json.field("state", node.state, "").end();
  }
  json.end();
  if (is_root) roots_.push_back(nodes_.size - 1);
  return nodes_.size - 1;
}

std::string GlbBuilder::finish() {
  std::string text = R"({"asset":{"version":"2.0","generator":"Tamis"},"scene":0,"scenes":[{)";
  // No list in a glTF file may be empty.
  text += roots_.empty() ? "}]" : fmt::format(R"("nodes":[{}]}}])", fmt::join(roots_, ","));
  const std::array<std::pair<std::string_view, List*>, 5> lists{{{"nodes", &nodes_},
                                                                 {"meshes", &meshes_},
                                                                 {"materials", &materials_},
                                                                 {"accessors", &accessors_},
                                                                 {"bufferViews", &views_}}};
  for (const auto& [key, list] : lists) {
    if (list->size == 0) continue;
    list->json.end();
    (text += fmt::format(",\"{}\":", key)) += list->output.text;
  }
  if (!binary_.empty()) text += fmt::format(R"(,"buffers":[{{"byteLength":{}}}])", binary_.size());
  text += '}';
  text.append((4 - text.size() % 4) % 4, ' ');

  const std::size_t size = 20 + text.size() + (binary_.empty() ? 0 : 8 + binary_.size());
  if (size > UINT32_MAX) fail(fmt::format("a .glb file holds at most 4 GB, and this one would be {} bytes", size));
  std::string bytes = "glTF";
  bytes.reserve(size);
  append_word(bytes, 2);
  append_word(bytes, size);
  append_chunk(bytes, "JSON", text);
  if (!binary_.empty()) append_chunk(bytes, std::string_view("BIN\0", 4), binary_);
  return bytes;
}

}  // namespace tamis::io
