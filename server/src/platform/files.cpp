#include "platform/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace tactus {
namespace {

std::error_code last_error() noexcept { return {errno, std::generic_category()}; }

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
  if (file < 0) return last_error();
  std::error_code error;
  while (!bytes.empty() && !error) {
    const auto written = write(file, bytes.data(), bytes.size());
    if (written > 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    } else {
      error = written < 0 ? last_error() : std::make_error_code(std::errc::io_error);
    }
  }
  return close(file) != 0 && !error ? last_error() : error;
}

}  // namespace tactus
