#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <tactus/time.hpp>

#include "platform/kernel_file.hpp"

namespace tactus {

// The process's CPU cgroup, of version 1 or 2, with all above it that can be seen: a quota on any of them binds it.
class Cgroup {
 public:
  // Tests give another root.
  explicit Cgroup(const std::filesystem::path& root = "/");

  // In processors. Nothing if there is no limit.
  [[nodiscard]] std::optional<double> quota() const noexcept { return quota_; }
  // In all. Nothing if the cgroups cannot be seen. It reads files, allocates nothing, and is safe from any thread.
  [[nodiscard]] std::optional<Duration> throttled() const noexcept;

 private:
  void add_level(const std::filesystem::path& folder);

  bool version_1_ = false;
  bool visible_ = false;
  std::optional<double> quota_;
  std::vector<KernelFile> statistics_;
};

// As many as the processors and the quota allow, less one for all else, and from 1 to 16.
[[nodiscard]] std::size_t default_tick_threads(std::size_t processors, std::optional<double> quota) noexcept;
// Those that this thread may run on.
[[nodiscard]] std::size_t usable_processors() noexcept;

}  // namespace tactus
