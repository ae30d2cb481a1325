#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "tamis/io/limits.hpp"
#include "tamis/io/output.hpp"

namespace tamis::io {

// Tamis holds paths as UTF-8, which std::filesystem assumes of a std::string only outside Windows.
std::filesystem::path to_path(std::string_view utf8);
/// With forward slashes.
std::string to_utf8(const std::filesystem::path& path);
bool has_any_extension(std::string_view path, std::initializer_list<std::string_view> extensions);

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;
/// Null, with `errno` set, where it fails.
File open_file(const std::filesystem::path& path, std::string_view mode);

/// For a binary file or a Git LFS pointer, which a reader of many files may pass over.
struct NotTextError : Error {
  NotTextError(std::string_view why, std::string_view where, bool pointer)
      : Error(why, where), is_lfs_pointer(pointer) {}

  bool is_lfs_pointer;
};
void refuse_lfs_pointer(std::string_view bytes, std::string_view name);

/// A file's bytes as they are. A missing or too large file, a folder and a Git LFS pointer are errors.
std::string read_bytes(const std::string& path, const Limits& limits);

}  // namespace tamis::io
