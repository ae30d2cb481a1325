#include "engines/unity/assets.hpp"

#include <fmt/core.h>

#include "engines/scanning.hpp"
#include "files/files.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::io::unity {

bool is_model(std::string_view path) {
  return has_any_extension(path,
                           {".fbx", ".obj", ".blend", ".dae", ".3ds", ".dxf", ".ma", ".mb", ".max", ".glb", ".gltf"});
}

Assets::Assets(const UnityFiles& files) : files_(files) {
  constexpr std::string_view meta = ".meta", guid_key = "guid:";
  for (const std::string& path : files.paths) {
    if (!path.ends_with(meta)) continue;
    const std::string asset = path.substr(0, path.size() - meta.size());
    if (!has_extension(asset, ".prefab") && !has_extension(asset, ".cs") && !is_model(asset)) continue;
    try_read(path, [&](std::string bytes) {
      const Source source = Source::from_text(std::move(bytes), path);
      std::string_view guid;
      for (std::string_view text = source.text(); !text.empty();) {
        const std::string_view line = take_until(text, '\n');
        if (line.starts_with(guid_key)) guid = trimmed(line.substr(guid_key.size()));
        if (trimmed(line) == "addColliders: 1") models_with_colliders_.insert(asset);
      }
      if (guid.empty()) fail("it has no guid");
      paths_by_guid_.try_emplace(std::string(guid), asset);
    });
  }
}

std::string_view Assets::path_of(const std::string& guid) const {
  const auto found = paths_by_guid_.find(guid);
  return found == paths_by_guid_.end() ? std::string_view() : found->second;
}

bool Assets::generates_colliders(std::string_view model) const { return models_with_colliders_.contains(model); }

bool Assets::try_read(const std::string& path, const std::function<void(std::string bytes)>& use) {
  poll_interrupt();
  try {
    use(files_.read_bytes(path));
    return true;
  } catch (const NotTextError& error) {
    note(error.is_lfs_pointer         ? "not read, as they are Git LFS pointers (run `git lfs pull`)"
         : has_extension(path, ".cs") ? "not read, as these scripts are not text"
                                      : "not read, as they are binary (set Editor > Asset Serialization to Force Text)",
         path);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::limit_exceeded || error.code() == ErrorCode::interrupted) throw;
    note(fmt::format("not read, as {}", error.cause()),
         std::string(error.place().starts_with(path) ? error.place() : path));
  }
  return false;
}

void Assets::note(const std::string& topic, std::string item) { notes_[topic].insert(std::move(item)); }

std::vector<std::string> Assets::notes() const {
  constexpr std::size_t most_named = 20;
  std::vector<std::string> notes;
  notes.reserve(notes_.size());
  for (const auto& [topic, items] : notes_) {
    notes.push_back(fmt::format("{}: {}", first_few(std::vector(items.begin(), items.end()), most_named), topic));
  }
  return notes;
}

}  // namespace tamis::io::unity
