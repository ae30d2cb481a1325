#include "tamis/io/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <system_error>
#include <utility>

#ifndef _WIN32
#include <unistd.h>
#endif

#include "files/files.hpp"

namespace tamis::io {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_.empty()) fail("the name of the file to write is empty");
  fs::path target = to_path(path_);
  std::error_code error, ignored;
  const fs::file_status earlier = fs::status(target, error);
  if (!fs::status_known(earlier)) fail_to_write(error.default_error_condition().value());  // as for a loop of links
  if (fs::is_directory(earlier) || !target.has_filename()) fail_to_write(EISDIR);
  if (fs::is_other(earlier)) {
    file_ = open_file(target, "wb").release();
    if (file_ == nullptr) fail_to_write(errno);
    return;
  }
  // `weakly_canonical` would stop at a link whose target is not there yet.
  target = fs::absolute(target, error);
  while (!error && fs::is_symlink(target, ignored)) target = target.parent_path() / fs::read_symlink(target, error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) fail_to_write(error.default_error_condition().value());
  target_ = to_utf8(target);
  for (int attempt = 0; file_ == nullptr; ++attempt) {
    temporary_ = to_utf8(target.replace_filename(fmt::format(".tamis-{}.tmp", attempt)));
    file_ = open_file(target, "wbx").release();
    if (file_ == nullptr && errno != EEXIST) fail_to_write(errno);
  }
  if (fs::exists(earlier)) fs::permissions(target, earlier.permissions(), ignored);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) CloseFile{}(file_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(to_path(temporary_), ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (file_ == nullptr) fail_to_write(EBADF);
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail_to_write(errno);
}

void OutputFile::flush() {
  if (file_ == nullptr) fail_to_write(EBADF);
  if (std::fflush(file_) != 0) fail_to_write(errno);
  if (std::ferror(file_) != 0) fail_to_write(EIO);
#ifndef _WIN32
  // Some file systems report a full disk only here; those that cannot sync say EINVAL.
  if (!target_.empty() && fsync(fileno(file_)) != 0 && errno != EINVAL) fail_to_write(errno);
#endif
}

void OutputFile::commit() {
  flush();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail_to_write(errno);
  std::error_code error;
  if (!target_.empty()) fs::rename(to_path(temporary_), to_path(target_), error);
  if (error) fail_to_write(error.default_error_condition().value());
  temporary_.clear();
}

void OutputFile::fail_to_write(int error_number) const {
  fail_at(path_, "cannot be written: " + std::generic_category().message(error_number), ErrorCode::file_access);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void require_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  if (!to_path(path).has_extension() || has_any_extension(path, extensions)) return;
  fail_at(path, fmt::format("the name must end in {}, as that is what is written", fmt::join(extensions, " or ")));
}

}  // namespace tamis::io
