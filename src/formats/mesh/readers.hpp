#pragma once

// Assimp reads Collada, PLY and binary STL. It cannot stand in for the other readers, because scenes that name such
// files must keep their meshes: it rounds OBJ and text STL to floats and renumbers OBJ's vertices, and of glTF it takes
// quantised positions for floats, renumbers vertices (version 6) and drops faces whose indices are out of range.
// tinyobjloader reads 1,5 as 1 and rounds 0.3 wrongly even in doubles, and conda-forge has neither cgltf nor TinyGLTF.

#include <string_view>

#include "formats/mesh/builder.hpp"

namespace tamis::io::mesh {

void read_obj(std::string_view bytes, Builder& out);
void read_stl(std::string_view bytes, Builder& out);
void read_ply(std::string_view bytes, Builder& out);
void read_collada(std::string_view bytes, Builder& out);
void read_gltf(std::string_view bytes, Builder& out);

struct AssimpImport {
  const char* extension;  // picks the one importer that runs
  bool weld;              // for an importer that gives each face its own vertices
  bool rounds;            // whether the file may hold more digits than Assimp's floats
  double unit = 1;
};

/// Assimp trusts its input, so `bytes` must be well formed, within the limits, and name no other file.
void import_with_assimp(std::string_view bytes, const AssimpImport& how, Builder& out);

}  // namespace tamis::io::mesh
