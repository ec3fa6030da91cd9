// Preloaded into a server, it makes each flush to the disk take 2 s while the file $STALL_WHILE exists.
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace {

int flush(long call, int file) {
  const char* flag = std::getenv("STALL_WHILE");  // NOLINT(concurrency-mt-unsafe): nothing sets any
  if (flag != nullptr && access(flag, F_OK) == 0) std::this_thread::sleep_for(std::chrono::seconds{2});
  return static_cast<int>(syscall(call, file));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int file) { return flush(SYS_fsync, file); }
extern "C" int fdatasync(int file) { return flush(SYS_fdatasync, file); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
