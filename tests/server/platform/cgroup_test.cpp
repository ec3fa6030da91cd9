#include "platform/cgroup.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "scratch_folder.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

struct Cgroups : ::testing::Test {
  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream{root / path} << text;
  }

  testing::ScratchFolder folder;
  std::filesystem::path root = folder.path();
};

TEST_F(Cgroups, OfVersionTwoAreBoundAndThrottledByAnyLevelAbove) {
  write("proc/self/cgroup", "0::/pod/game/threads\n");
  write("proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/pod/cpu.stat", "usage_usec 9\nnr_periods 4\nnr_throttled 1\nthrottled_usec 2000\n");
  write("sys/fs/cgroup/pod/game/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/pod/game/cpu.stat", "usage_usec 9\nnr_throttled 0\nthrottled_usec 0\n");
  write("sys/fs/cgroup/pod/game/threads/cpu.stat", "usage_usec 9\n");
  const Cgroup cgroup{root};
  EXPECT_EQ(cgroup.quota(), 2.5);
  EXPECT_EQ(cgroup.throttled(), 2ms);

  write("sys/fs/cgroup/pod/game/cpu.stat", "usage_usec 9\nnr_throttled 1\nthrottled_usec 3000\n");
  EXPECT_EQ(cgroup.throttled(), 5ms);
}

TEST_F(Cgroups, OfVersionOneAreFoundInAContainerThatMountsOnlyItsOwn) {
  write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n0::/docker/abc\n");
  write("proc/self/mountinfo",
        "1 1 0:1 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
        "2 1 0:2 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "20000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.stat", "nr_periods 9\nnr_throttled 3\nthrottled_time 7000000\n");
  EXPECT_EQ(Cgroup{root}.quota(), 0.2);
  EXPECT_EQ(Cgroup{root}.throttled(), 7ms);

  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(Cgroup{root}.quota(), std::nullopt);
}

TEST_F(Cgroups, ThatCannotBeSeenGiveNoEvidence) {
  EXPECT_EQ(Cgroup{root}.throttled(), std::nullopt);
  write("proc/self/cgroup", "0::/gone\n");
  write("proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n");
  EXPECT_EQ(Cgroup{root}.throttled(), std::nullopt);
}

TEST(DefaultThreads, RespectTheQuotaAndLeaveACoreFree) {
  EXPECT_EQ(default_tick_threads(1, std::nullopt), 1U);
  EXPECT_EQ(default_tick_threads(2, std::nullopt), 1U);
  EXPECT_EQ(default_tick_threads(8, std::nullopt), 7U);
  EXPECT_EQ(default_tick_threads(64, 0.2), 1U);
  EXPECT_EQ(default_tick_threads(64, 4.5), 3U);
  EXPECT_EQ(default_tick_threads(4, 16), 3U);
  EXPECT_EQ(default_tick_threads(192, std::nullopt), 16U);
}

}  // namespace
}  // namespace tactus
