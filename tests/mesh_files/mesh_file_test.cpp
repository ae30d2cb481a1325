#include "tamis/io/mesh_file.hpp"

#include <bit>
#include <initializer_list>

#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace tamis::test {
namespace {

using Triangles = std::vector<Triangle>;

testing::AssertionResult is_refused(std::string_view bytes, const std::string& name, std::string_view place,
                                    std::string_view cause, const io::Limits& limits = {}) {
  return refuses([&] { io::parse_mesh(bytes, name, limits); }, {name, place, cause});
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string word_bytes(std::size_t word) {
  std::string bytes;
  for (int i = 0; i < 4; ++i) bytes += static_cast<char>(word >> 8 * i & 0xff);
  return bytes;
}

std::string float_bytes(std::initializer_list<float> values) {
  std::string bytes;
  for (const float value : values) bytes += word_bytes(std::bit_cast<std::uint32_t>(value));
  return bytes;
}

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

const std::vector<Vec3> square = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};

void expect_square(const io::MeshFile& mesh) {
  EXPECT_EQ(mesh.vertices, square);
  EXPECT_EQ(mesh.triangles, (Triangles{{0, 1, 2}, {0, 2, 3}}));
}

TEST(ObjFile, ReadsEveryWayOfWritingASquare) {
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
  for (const std::string& text :
       {corners + "f 1 2 3 4", corners + "f -4 -3 -2\nf -4 -2 -1\n", "f 1 2 3 4\n" + corners,
        "mtllib absent.mtl\no é\n" + corners + "vt 0 0\nvn 0 0 1\nusemtl a\ns off\nf 1/1/1 2//1 3/1 4 # quad\nl 1 2\n",
        corners + "f 1 2 \\\n 3 4\n", as_utf16(corners + "f 1 2 3 4\r\n"),
        std::string(
            "\xef\xbb\xbfv +0 0. .0 1\r\n\tv 1e0\t0 0 0.5 0.5 0.5\r\nv 1 1 0\r\nv 0 1 0\r\n\r\nf 1 2 3 4\r\n")}) {
    SCOPED_TRACE(text);
    expect_square(io::parse_mesh(text, "square.OBJ"));
  }
  EXPECT_EQ(io::parse_mesh("v 0.3 123456.789012345 1e-300", "a.obj").vertices[0], Vec3(0.3, 123456.789012345, 1e-300));
}

double area_of(const io::MeshFile& mesh) {
  double area = 0;
  for (const auto [a, b, c] : mesh.triangles) {
    area += length(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])) / 2;
  }
  return area;
}

TEST(ObjFile, AConcaveFaceKeepsItsOutline) {
  const std::string dart = "v 0 0 0\nv 1 9 0\nv 2 0 0\nv 1 10 0\n";
  for (const std::string face : {"f 1 2 3 4", "f 2 3 4 1", "f 4 3 2 1"}) {
    EXPECT_EQ(area_of(io::parse_mesh(dart + face, "dart.obj")), 1) << face;
  }
}

TEST(ObjFile, ALongCombIsCutIntoItsOwnArea) {
  std::string text = "v 0 -1 0\nv 1000 -1 0\n", face = "f 1 2";
  for (int x = 1000; x >= 0; --x) {
    text += "v " + std::to_string(x) + (x % 2 == 0 ? " 0 0\n" : " 4 0\n");
    face += " " + std::to_string(1003 - x);
  }
  EXPECT_EQ(area_of(io::parse_mesh(text + face, "comb.obj")), 3000);
}

TEST(ObjFile, NamesTheLineAndTheCause) {
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\n";
  for (const auto& [line, cause] :
       std::initializer_list<std::pair<std::string, std::string>>{{"f 1 2 4\n", "out of range"},
                                                                  {"f 0 1 2", "out of range"},
                                                                  {"f 1 2 -4", "out of range"},
                                                                  {"f 1 2 4294967297", "out of range"},
                                                                  {"f 1 2 3.5", "not an index"},
                                                                  {"f 1 2", "cut off"},
                                                                  {"f", "cut off"},
                                                                  {"v 1 2", "cut off"},
                                                                  {"v", "cut off"},
                                                                  {"v 1 nan 0", "NaN"},
                                                                  {"v 1 1e999 0", "finite"},
                                                                  {"v 1,5 0 0", "decimal mark"}}) {
    EXPECT_TRUE(is_refused(corners + line, "bad.obj", ":4:", cause)) << line;
  }
  EXPECT_TRUE(is_refused("# nothing\n", "bad.obj", "", "no vertices"));
  EXPECT_TRUE(is_refused("\n", "bad.obj", "", "no vertices"));
  EXPECT_TRUE(is_refused(corners, "bad.ply", "", ".obj"));
  EXPECT_TRUE(is_refused(corners + "f 1 2 3\nf 1 2 3\n", "big.obj", "", "triangles", {.triangles = 1}));
}

TEST(StlFile, ReadsTextAndWeldsCorners) {
  const std::string text =
      "solid a facet\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nendloop\nendfacet\n"
      "endsolid a\nSOLID\n FACET NORMAL nan nan nan\n OUTER LOOP\n VERTEX -0 0 0\n VERTEX 1E0 1 0\n VERTEX 0 1 0\n"
      " ENDLOOP\n ENDFACET\nENDSOLID";
  expect_square(io::parse_mesh(text, "square.stl"));
  expect_square(io::parse_mesh(as_utf16(text), "square.stl"));
  EXPECT_TRUE(is_refused(text.substr(0, text.find("ENDSOLID")), "bad.stl", ":17:", "cut off"));
  EXPECT_TRUE(is_refused(replaced(text, "1 1 0", "1 NaN 0"), "bad.stl", ":6:", "NaN"));
  EXPECT_TRUE(is_refused(replaced(text, "vertex 1 1 0\n", ""), "bad.stl", ":6:", "expected 'vertex'"));
}

TEST(StlFile, ReadsBinaryThatBeginsLikeText) {
  const std::string header = "solid" + std::string(75, ' ') + word_bytes(2), padding(2, '\0');
  const std::string first = float_bytes({0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0}) + padding;
  const std::string bytes = header + first + float_bytes({0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0}) + padding;
  expect_square(io::parse_mesh(bytes, "square.stl"));
  EXPECT_TRUE(is_refused(header + first, "bad.stl", "2 triangles", "cut off"));
  EXPECT_TRUE(is_refused(bytes + first, "bad.stl", "2 triangles", "too long"));
  EXPECT_TRUE(is_refused(replaced(bytes, float_bytes({1, 1}), float_bytes({1, std::nanf("")})), "bad.stl", "triangle 0",
                         "NaN"));
}

/// The square's corners, then the bytes 0 1 2 0 2 3 (a list), 0 1 2 3 (a fan) and 1 2 0 3 (a strip).
const std::string square_buffer =
    float_bytes({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}) + std::string("\0\1\2\0\2\3\0\1\2\3\1\2\0\3\0\0", 16);

const std::string square_json = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}], "images": [{"uri": "absent.png"}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
    {"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 6},
    {"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 4, "byteOffset": 6},
    {"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 4, "byteOffset": 10}],
  "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 14}],
  "buffers": [{"byteLength": 64}]})";

std::string as_glb(std::string json, const std::string& buffer = square_buffer) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::string chunks =
      word_bytes(json.size()) + "JSON" + json + word_bytes(buffer.size()) + std::string("BIN\0", 4) + buffer;
  return "glTF" + word_bytes(2) + word_bytes(12 + chunks.size()) + chunks;
}

io::MeshFile changed_square(std::string_view from, std::string_view to) {
  return io::parse_mesh(as_glb(replaced(square_json, from, to)), "square.glb");
}

TEST(GltfFile, ReadsListsFansStripsAndSparseData) {
  expect_square(io::parse_mesh(as_glb(square_json), "square.glb"));
  expect_square(changed_square(R"("indices": 1)", R"("indices": 2, "mode": 6)"));
  expect_square(changed_square(R"("indices": 1)", R"("mode": 6)"));
  EXPECT_EQ(changed_square(R"("indices": 1)", R"("indices": 3, "mode": 5)").triangles,
            (Triangles{{1, 2, 0}, {2, 3, 0}}));
  EXPECT_EQ(changed_square(R"("indices": 1)", R"("mode": 0)").triangles, Triangles{});
  const io::MeshFile sparse = changed_square(R"("count": 4})", R"("count": 4, "sparse": {"count": 1,
    "indices": {"bufferView": 1, "byteOffset": 5, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 12}}})");
  EXPECT_EQ(sparse.vertices[3], square[1]);
}

TEST(GltfFile, AppliesTheNodesTransforms) {
  const io::MeshFile mesh = changed_square(R"([{"mesh": 0}])", R"([
    {"translation": [10, 0, 0], "rotation": [0, 0, 1, 0], "scale": [2, 3, 1], "mesh": 0, "children": [1]},
    {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 1, 0, 5, 1], "mesh": 0}, {"mesh": 0}])");
  ASSERT_EQ(mesh.vertices.size(), 8U) << "the third node is in no scene";
  EXPECT_EQ(mesh.vertices[2], Vec3(8, -3, 0));
  EXPECT_EQ(mesh.vertices[6], Vec3(6, -3, 5));
  EXPECT_EQ(mesh.triangles[2], (Triangle{4, 6, 5})) << "a mirror turns the winding round";
}

TEST(GltfFile, FindsItsBufferBesideIt) {
  const Scratch folder;
  const std::string json = replaced(square_json, R"("byteLength": 64)", R"("byteLength": 64, "uri": "the%20data.bin")");
  const std::string path = folder.write("square.gltf", "\xef\xbb\xbf" + json);
  EXPECT_TRUE(refuses([&] { io::read_mesh(path); }, {"square.gltf", "the data.bin"}));
  folder.write("the data.bin", square_buffer);
  expect_square(io::read_mesh(path));
}

TEST(GltfFile, NamesTheCause) {
  const auto change_is_refused = [](std::string_view from, std::string_view to, std::string_view cause) {
    return is_refused(as_glb(replaced(square_json, from, to)), "bad.glb", "", cause);
  };
  EXPECT_TRUE(change_is_refused(R"("count": 4})", R"("count": 3})", "index 3 is out of range"));
  EXPECT_TRUE(change_is_refused(R"("count": 4})", R"("count": 5})", "cut off"));
  EXPECT_TRUE(change_is_refused(R"("count": 6)", R"("count": 5)", "whole triangles"));
  EXPECT_TRUE(change_is_refused(R"("POSITION": 0)", R"("POSITION": 9)", "out of range"));
  EXPECT_TRUE(change_is_refused(R"({"mesh": 0})", R"({"mesh": 1})", "out of range"));
  EXPECT_TRUE(change_is_refused(R"({"mesh": 0})", R"({"mesh": 0, "children": [0]})", "its own ancestor"));
  EXPECT_TRUE(change_is_refused(R"("scenes")", R"("extensionsRequired": ["KHR_draco_mesh_compression"], "scenes")",
                                "compression"));
  EXPECT_TRUE(change_is_refused(R"({"mesh": 0})", std::string(100000, '['), "nesting"));
  EXPECT_TRUE(is_refused(as_glb(square_json, float_bytes({std::nanf("")}) + square_buffer.substr(4)), "bad.glb",
                         "vertex 0", "NaN"));
  const std::string whole = as_glb(square_json);
  for (std::size_t size = 4; size < whole.size(); ++size)
    EXPECT_TRUE(is_refused(whole.substr(0, size), "bad.glb", "", "cut off"));
}

}  // namespace
}  // namespace tamis::test
