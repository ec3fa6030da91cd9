#include "platform/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace tactus {
namespace {

std::error_code last_error() noexcept { return {errno, std::generic_category()}; }

std::error_code write_all(int file, Bytes bytes) noexcept {
  while (!bytes.empty()) {
    const auto written = write(file, bytes.data(), bytes.size());
    if (written <= 0) return written < 0 ? last_error() : std::make_error_code(std::errc::io_error);
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
  return {};
}

std::error_code close_after(std::error_code error, int file) noexcept {
  return close(file) != 0 && !error ? last_error() : error;
}

std::error_code flush_to_disk(int file) noexcept { return fsync(file) != 0 ? last_error() : std::error_code{}; }

std::error_code flush_folder_of(const std::filesystem::path& path) {
  const int folder = open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return folder < 0 ? last_error() : close_after(flush_to_disk(folder), folder);
}

}  // namespace

std::error_code prepare_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  return error || access(folder.c_str(), W_OK | X_OK) == 0 ? error : last_error();
}

std::error_code create_file(const std::filesystem::path& path) noexcept {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
  return file < 0 || close(file) != 0 ? last_error() : std::error_code{};
}

std::error_code append_to_file(const std::filesystem::path& path, Bytes bytes) noexcept {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  return file < 0 ? last_error() : close_after(write_all(file, bytes), file);
}

std::error_code replace_private_file(const std::filesystem::path& path, Bytes bytes) {
  auto draft = path.string() + ".part-XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return last_error();
  auto error = write_all(file, bytes);
  error = close_after(error ? error : flush_to_disk(file), file);
  if (!error) std::filesystem::rename(draft, path, error);
  if (!error) return flush_folder_of(path);
  unlink(draft.c_str());
  return error;
}

std::error_code remove_for_good(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::remove(path, error) ? flush_folder_of(path) : error;
}

}  // namespace tactus
