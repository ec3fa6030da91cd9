#include "platform/cgroup.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

namespace tactus {
namespace {

using std::filesystem::path;

constexpr double most_default_threads = 16;

bool names_cpu(const std::string& list) { return (',' + list + ',').find(",cpu,") != std::string::npos; }

struct Membership {
  bool version_1 = false;
  path group;
};

// Each line is ID:CONTROLLERS:PATH. Where both versions are mounted, the first has the controller if it names it.
std::optional<Membership> read_membership(const path& root) {
  std::optional<Membership> found;
  std::ifstream file{root / "proc/self/cgroup"};
  for (std::string id, controllers, group;
       std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, group);) {
    if (names_cpu(controllers)) return Membership{true, group};
    if (id == "0") found = Membership{false, group};
  }
  return found;
}

struct Mount {
  path top;  // the group that is mounted, which in a container is often the container's own
  path point;
};

std::optional<Mount> find_mount(const path& root, bool version_1) {
  std::ifstream file{root / "proc/self/mountinfo"};
  for (std::string line; std::getline(file, line);) {
    std::string skipped, top, point, type, options;
    std::istringstream{line} >> skipped >> skipped >> skipped >> top >> point;
    std::istringstream{line.substr(std::min(line.find(" - "), line.size()))} >> skipped >> type >> skipped >> options;
    if (version_1 ? type == "cgroup" && names_cpu(options) : type == "cgroup2") return Mount{top, point};
  }
  return std::nullopt;
}

}  // namespace

Cgroup::Cgroup(const path& root) {
  const auto membership = read_membership(root);
  const auto mount = membership ? find_mount(root, membership->version_1) : std::nullopt;
  if (!mount) return;
  version_1_ = membership->version_1;
  const auto below = membership->group.lexically_relative(mount->top);
  if (below.empty() || *below.begin() == "..") return;

  auto folder = root / mount->point.relative_path();
  add_level(folder);
  for (const auto& name : below) {
    if (name != ".") add_level(folder /= name);
  }
}

void Cgroup::add_level(const path& folder) {
  KernelFile statistics{folder / "cpu.stat"};
  visible_ = statistics.is_open();
  // Version 2 has this line only where the controller is on.
  if (statistics.number_after("nr_throttled ")) statistics_.push_back(std::move(statistics));

  const auto allowed = KernelFile{folder / (version_1_ ? "cpu.cfs_quota_us" : "cpu.max")}.number_after("");
  const auto period =
      KernelFile{folder / (version_1_ ? "cpu.cfs_period_us" : "cpu.max")}.number_after(version_1_ ? "" : " ");
  if (allowed <= 0 || period <= 0) return;
  const auto share = static_cast<double>(*allowed) / static_cast<double>(*period);
  quota_ = std::min(quota_.value_or(share), share);
}

std::optional<Duration> Cgroup::throttled() const noexcept {
  if (!visible_) return std::nullopt;
  Duration total{};
  for (const auto& file : statistics_) {
    const auto value = file.number_after(version_1_ ? "throttled_time " : "throttled_usec ");
    if (!value) return std::nullopt;
    total += Duration{*value} * (version_1_ ? 1 : 1000);
  }
  return total;
}

std::size_t default_tick_threads(std::size_t processors, std::optional<double> quota) noexcept {
  const auto whole = std::floor(std::min(static_cast<double>(processors), quota.value_or(HUGE_VAL)));
  return static_cast<std::size_t>(std::clamp(whole - 1, 1.0, most_default_threads));
}

std::size_t usable_processors() noexcept {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<std::size_t>(CPU_COUNT(&allowed))
                                                             : CPU_SETSIZE;
}

}  // namespace tactus
