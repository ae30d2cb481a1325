#include <assimp/config.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <vector>

#include "formats/mesh/readers.hpp"

namespace tamis::io::mesh {
namespace {

/// Puts a scene's meshes into one, applying the nodes' transforms in doubles.
struct AssimpScene {
  const aiScene& scene;
  bool weld;
  Builder& out;
  double reach = 0;  // the largest length that has been a float

  void add_node(const aiNode& node, const Affine& parent) {
    const aiMatrix4x4& m = node.mTransformation;
    const Affine placed = parent * Affine{{Vec3{m.a1, m.b1, m.c1}, Vec3{m.a2, m.b2, m.c2}, Vec3{m.a3, m.b3, m.c3}},
                                          Vec3{m.a4, m.b4, m.c4}};
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) add_mesh(*scene.mMeshes[index], placed);
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) add_node(*child, placed);
  }

  void add_mesh(const aiMesh& mesh, const Affine& placed) {
    std::vector<std::uint32_t> indices, corners;
    for (const aiVector3D& v : std::span(mesh.mVertices, mesh.mNumVertices)) {
      const Vec3 turned = placed.turn({v.x, v.y, v.z});
      reach = std::max({reach, max_component(abs(turned)), max_component(abs(placed.shift))});
      indices.push_back(weld ? out.weld_vertex(turned + placed.shift) : out.add_vertex(turned + placed.shift));
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      corners.clear();
      for (const unsigned i : std::span(face.mIndices, face.mNumIndices)) {
        corners.push_back(i < indices.size() ? indices[i] : i);  // the builder refuses the rest
      }
      if (placed.mirrors()) std::ranges::reverse(corners);
      out.add_face(corners);
    }
  }
};

}  // namespace

void import_with_assimp(std::string_view bytes, const AssimpImport& how, Builder& out) {
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, how.extension);
  if (scene == nullptr) fail_at(out.path, std::string_view(importer.GetErrorString()).substr(0, 300));
  AssimpScene flat{*scene, how.weld, out};
  flat.add_node(*scene->mRootNode, {{Vec3{how.unit, 0, 0}, Vec3{0, how.unit, 0}, Vec3{0, 0, how.unit}}});

  // From 8192 on, floats lie a thousandth apart.
  if (!how.rounds || flat.reach < 8192) return;
  double size = 0;
  for (const Vec3& vertex : out.mesh.vertices) size = std::max(size, max_component(abs(vertex - out.mesh.vertices[0])));
  if (flat.reach < 100 * size) return;
  fail_at(out.path, fmt::format("the mesh lies {:.0f} from its origin, too far for the 7 digits that are read of this "
                                "format; move it to the origin, or save it as OBJ",
                                flat.reach));
}

}  // namespace tamis::io::mesh
