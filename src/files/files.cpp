#include "files/files.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "tamis/core/interrupt.hpp"
#include "tamis/core/text.hpp"

namespace tamis::io {
namespace {

[[noreturn]] void fail_to_read(const std::string& path) {
  const int code = errno;
  fail_at(path, "cannot be read: " + std::generic_category().message(code), ErrorCode::file_access);
}

}  // namespace

void refuse_lfs_pointer(std::string_view bytes, std::string_view name) {
  if (bytes.starts_with("version ") && bytes.substr(0, 64).find("git-lfs") != std::string_view::npos) {
    throw NotTextError("this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`", name, true);
  }
}

std::filesystem::path to_path(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() && same_word(path.substr(path.size() - extension.size()), extension);
}

bool has_any_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::any_of(extensions, [&](std::string_view extension) { return has_extension(path, extension); });
}

bool same_file(std::string_view a, std::string_view b) {
  std::error_code ignored;
  return std::filesystem::equivalent(to_path(a), to_path(b), ignored);
}

File open_file(const std::filesystem::path& path, std::string_view mode) {
  const std::filesystem::path::string_type native_mode(mode.begin(), mode.end());
#ifdef _WIN32
  return File(_wfopen(path.c_str(), native_mode.c_str()));
#else
  return File(std::fopen(path.c_str(), native_mode.c_str()));
#endif
}

std::string read_bytes(const std::string& path, const Limits& limits) {
  const std::filesystem::path location = to_path(path);
  std::error_code error;
  if (std::filesystem::is_directory(location, error))
    fail_at(path, "this is a folder, not a file", ErrorCode::file_access);
  const File file = open_file(location, "rb");
  if (!file) fail_to_read(path);

  std::string bytes;
  if (const auto size = std::filesystem::file_size(location, error); !error) {
    refuse(limits.check(&Limits::file_bytes, size), path);
    bytes.reserve(size);
  }
  // A pipe has no size, and may have no end.
  std::string block(std::size_t{1} << 16, '\0');
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    refuse(limits.check(&Limits::file_bytes, bytes.size() + count), path);
    bytes.append(block, 0, count);
    poll_interrupt();
  }
  if (std::ferror(file.get()) != 0) fail_to_read(path);
  refuse_lfs_pointer(bytes, path);
  return bytes;
}

}  // namespace tamis::io
