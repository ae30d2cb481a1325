// Tells which engine a path belongs to, and gathers that engine's files.

#include "tamis/io/project.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engines/readers.hpp"
#include "engines/scanning.hpp"
#include "files/files.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view godot_settings = "project.godot";
constexpr std::string_view unity_tags = "ProjectSettings/TagManager.asset";
constexpr std::string_view unreal_config = "Config/DefaultEngine.ini";
constexpr int folders_searched_down = 3;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

struct Listing {
  std::vector<fs::path> files, folders;
};

/// Sorted, without hidden names. A link to a folder is listed; callers bound their depth or watch for repeats.
Listing list_folder(const fs::path& folder) {
  poll_interrupt();
  Listing listing;
  std::error_code error, ignored;
  for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator(); it.increment(error)) {
    if (to_utf8(it->path().filename()).starts_with('.')) continue;
    if (it->is_directory(ignored)) listing.folders.push_back(it->path());
    if (it->is_regular_file(ignored)) listing.files.push_back(it->path());
  }
  std::ranges::sort(listing.folders);
  return listing;
}

bool is_project_folder(const fs::path& folder) {
  return is_file(folder / godot_settings) || is_file(folder / unity_tags) || is_file(folder / unreal_config) ||
         std::ranges::any_of(list_folder(folder).files,
                             [](const fs::path& file) { return file.extension() == ".uproject"; });
}

void find_project_folders(const fs::path& folder, int depth, std::vector<std::string>& found) {
  if (is_project_folder(folder)) {
    found.push_back(to_utf8(folder));
  } else if (depth > 0) {
    for (const fs::path& inner : list_folder(folder).folders) find_project_folders(inner, depth - 1, found);
  }
}

/// The project that a path lies in, or the only one that lies below it.
fs::path project_folder(const std::string& path) {
  std::error_code ignored;
  const fs::path given = to_path(path);
  if (!fs::exists(given, ignored)) refuse("there is no such file or folder", path, ErrorCode::file_access);
  std::vector<std::string> found;
  if (is_folder(given)) find_project_folders(given, folders_searched_down, found);
  if (found.size() == 1) return to_path(found.front());
  if (!found.empty()) refuse(fmt::format("this folder holds several projects; name one: {}", first_few(found)), path);
  if (!is_folder(given) || given.filename() == "ProjectSettings" || given.filename() == "Config") {
    for (fs::path up = fs::absolute(given, ignored); up.has_relative_path(); up = up.parent_path()) {
      if (is_project_folder(up)) return up;
    }
  }
  tamis::fail_at(
      path,
      fmt::format("no project was found: Godot's has {}, Unity's {} and Unreal's {}; for MJCF or SRDF, name the file",
                  godot_settings, unity_tags, unreal_config));
}

/// The files' paths from `root`, sorted. `skips` takes a folder and its path from `root`.
template <typename Skips>
std::vector<std::string> files_under(const fs::path& root, const Skips& skips) {
  std::vector<std::string> paths;
  std::vector<std::pair<fs::path, std::string>> waiting{{root, ""}};
  std::vector<fs::path> followed_links;
  std::error_code ignored;
  const auto is_new = [&](const fs::path& folder) {
    if (!fs::is_symlink(folder, ignored)) return true;
    const fs::path target = fs::canonical(folder, ignored);
    if (std::ranges::find(followed_links, target) != followed_links.end()) return false;
    followed_links.push_back(target);
    return true;
  };
  while (!waiting.empty()) {
    const auto [folder, prefix] = std::move(waiting.back());
    waiting.pop_back();
    const Listing listing = list_folder(folder);
    for (const fs::path& file : listing.files) paths.push_back(prefix + to_utf8(file.filename()));
    for (const fs::path& inner : listing.folders) {
      const std::string path = prefix + to_utf8(inner.filename()) + "/";
      if (!skips(inner, path) && is_new(inner)) waiting.emplace_back(inner, path);
    }
  }
  std::ranges::sort(paths);
  return paths;
}

/// As Godot does, this skips folders with a .gdignore and those of other projects.
std::vector<std::string> godot_paths(const fs::path& root) {
  return files_under(root, [](const fs::path& folder, std::string_view /*path*/) {
    return is_file(folder / ".gdignore") || is_file(folder / godot_settings);
  });
}

bool starts_like_xml(const std::string& path) {
  if (!is_file(to_path(path))) return false;
  const File file = open_file(to_path(path), "rb");
  std::array<char, 256> head{};
  if (!file || std::fread(head.data(), 1, head.size(), file.get()) == 0) return false;
  // Byte order marks, and the zero bytes of UTF-16, are skipped with the white space.
  const auto* first = std::find_if(head.data(), head.data() + head.size(), [](char c) { return c > ' ' && c < 0x7f; });
  return first != head.data() + head.size() && *first == '<';
}

bool is_robot_xml(const std::string& path) {
  return starts_like_xml(path) ||
         (!is_folder(to_path(path)) && has_any_extension(path, {".xml", ".mjcf", ".srdf", ".xacro"}));
}

Source read_unity_asset(const fs::path& file, const Limits& limits) {
  try {
    return Source::from_file(to_utf8(file), limits);
  } catch (const NotTextError& error) {
    if (error.is_lfs_pointer) throw;
    tamis::fail_at(to_utf8(file),
                   "this is a binary asset; in Unity set Editor > Asset Serialization to Force Text, and save");
  }
}

std::vector<SpaceSetup> read_unity_folder(const fs::path& folder, const std::string& given, std::optional<int> space,
                                          const Limits& limits) {
  UnityFiles files{read_unity_asset(folder / unity_tags, limits)};
  const fs::path flat = folder / "ProjectSettings/Physics2DSettings.asset";
  const fs::path solid = folder / "ProjectSettings/DynamicsManager.asset";
  if (space == 2 || (!space && is_file(flat))) files.physics_2d = read_unity_asset(flat, limits);
  if (space == 3 || !files.physics_2d || (!space && is_file(solid))) files.physics_3d = read_unity_asset(solid, limits);
  files.paths = files_under(folder, [](const fs::path& /*inner*/, std::string_view path) {
    return path.ends_with("~/") || !(path.starts_with("Assets/") || path.starts_with("Packages/"));
  });
  files.read_bytes = [&](const std::string& path) { return read_bytes(to_utf8(folder / to_path(path)), limits); };
  if (is_file(to_path(given)) && has_any_extension(given, {".unity", ".prefab"})) {
    const auto is_given = [&](const std::string& path) { return same_file(to_utf8(folder / to_path(path)), given); };
    const auto chosen = std::ranges::find_if(files.paths, is_given);
    if (chosen == files.paths.end()) tamis::fail_at(given, "Unity does not import this file: move it into Assets");
    files.chosen = *chosen;
  }
  return read_unity(files, space, limits);
}

std::vector<std::string> unreal_assets(const fs::path& folder) {
  std::vector<std::string> paths = files_under(folder, [](const fs::path& /*inner*/, std::string_view path) {
    return !path.starts_with("Content/") && !path.starts_with("Plugins/");
  });
  std::erase_if(paths, [](const std::string& path) { return !has_any_extension(path, {".uasset", ".umap"}); });
  return paths;
}

std::vector<SpaceSetup> read_spaces(const std::string& path, std::optional<int> space, const Limits& limits) {
  if (space && space != 2 && space != 3) fail(fmt::format("a space has 2 or 3 dimensions, not {}", *space));
  const auto only = [](audit::Setup setup) {
    std::vector<SpaceSetup> spaces(1);
    spaces.front().setup = std::move(setup);
    return spaces;
  };
  if (path.starts_with("res://")) return read_spaces("./" + path.substr(6), space, limits);
  if (is_robot_xml(path)) return only(read_robot_xml(Source::from_file(path, limits), limits));
  if (has_extension(path, ".ini")) return only(read_unreal(Source::from_file(path, limits), {}, limits));
  if (has_any_extension(path, {".scn", ".uasset", ".umap"}))
    refuse("this is a binary asset, which cannot be read", path);

  const fs::path folder = project_folder(path);
  const auto read = [&](std::string_view file) { return Source::from_file(to_utf8(folder / to_path(file)), limits); };
  if (is_file(folder / godot_settings)) {
    const auto read_inside = [&](const std::string& file) {
      return Source::from_text(read_bytes(to_utf8(folder / to_path(file)), limits), file);
    };
    GodotFiles files{read(godot_settings), godot_paths(folder), read_inside};
    if (has_extension(path, ".tscn") && is_file(to_path(path))) {
      files.scene =
          to_utf8(fs::absolute(to_path(path)).lexically_normal().lexically_relative(folder.lexically_normal()));
    }
    return read_godot(files, space, limits);
  }
  if (is_file(folder / unity_tags)) return read_unity_folder(folder, path, space, limits);
  return only(
      read_unreal(is_file(folder / unreal_config) ? read(unreal_config) : Source(), unreal_assets(folder), limits));
}

}  // namespace

bool is_project(const std::string& path) {
  return is_folder(to_path(path)) || is_robot_xml(path) ||
         has_any_extension(
             path, {".godot", ".tscn", ".scn", ".asset", ".ini", ".uproject", ".uasset", ".umap", ".unity", ".prefab"});
}

audit::Setup read_project(const std::string& path, std::optional<int> space, const Limits& limits) {
  std::vector<SpaceSetup> spaces = read_spaces(path, space, limits);
  if (spaces.size() > 1) {
    spaces.front().setup.add_note(fmt::format("this is the project's {}D physics; --space {}d reads the other",
                                              spaces.front().space, spaces.back().space));
  }
  return std::move(spaces.front().setup);
}

std::vector<audit::Setup> read_project_spaces(const std::string& path, const Limits& limits) {
  std::vector<audit::Setup> setups;
  for (SpaceSetup& space : read_spaces(path, std::nullopt, limits)) setups.push_back(std::move(space.setup));
  return setups;
}

}  // namespace tamis::io
