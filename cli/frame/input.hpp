#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frame/command.hpp"
#include "tamis/io/load.hpp"

namespace tamis::cli {

/// 2 or 3, from --space.
std::optional<int> chosen_space(const Call& call);

/// Reads FILE under --limit and --space, prints the reader's notes, and protects the files that it names.
io::Input load_input(Call& call);
/// Prints any further notes.
audit::Setup setup_of(Call& call, const io::Input& input);
audit::Setup load_setup(Call& call);

/// An arena's pieces that stop no agent, which every listing of an arena names. It says nothing of other inputs.
class NotSolid {
 public:
  explicit NotSolid(const io::Input& input);

  /// The field "not_solid".
  void write(io::JsonWriter& json) const;
  void print(Printer& out) const;

 private:
  std::optional<std::vector<std::string>> ids_;
};

/// So that a collider without a shape is not taken for one that touches nothing.
template <int D>
void note_shapeless(Call& call, const io::Scene<D>& scene) {
  std::vector<std::string> ids;
  for (const io::SceneCollider<D>& collider : scene.colliders) {
    if (!collider.shape) ids.push_back(collider.id);
  }
  if (!ids.empty()) call.note("without a shape, these can touch nothing: " + listed(ids));
}

}  // namespace tamis::cli
