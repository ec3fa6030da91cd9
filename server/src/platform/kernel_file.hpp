#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

namespace tactus {

// A small file of the kernel's, kept open so that reading it is one system call. Safe from any thread.
class KernelFile {
 public:
  explicit KernelFile(const std::filesystem::path& path) noexcept : file_{open(path.c_str(), O_RDONLY | O_CLOEXEC)} {}
  KernelFile(KernelFile&& other) noexcept : file_{std::exchange(other.file_, -1)} {}
  KernelFile& operator=(KernelFile&&) = delete;
  ~KernelFile() {
    if (file_ >= 0) close(file_);
  }

  [[nodiscard]] bool is_open() const noexcept { return file_ >= 0; }

  // The whole number that follows the first `label`. Nothing if there is none.
  [[nodiscard]] std::optional<std::int64_t> number_after(std::string_view label) const noexcept {
    std::array<char, 1024> buffer{};
    const auto size = is_open() ? pread(file_, buffer.data(), buffer.size(), 0) : -1;
    const std::string_view text{buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
    const auto at = text.find(label);
    std::int64_t value = 0;
    if (at == std::string_view::npos ||
        std::from_chars(text.data() + at + label.size(), text.end(), value).ec != std::errc{}) {
      return std::nullopt;
    }
    return value;
  }

 private:
  int file_;
};

}  // namespace tactus
