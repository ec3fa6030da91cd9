#pragma once

#include <pthread.h>

#include <functional>
#include <future>
#include <system_error>

#include <tactus/time.hpp>

namespace tactus {

// A named thread that takes no signals, and that can be given up on.
class Thread {
 public:
  // The work must own all that it uses, as it may outlive this object. Throws std::runtime_error, naming the thread.
  Thread(const char* name, std::function<void()> work);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

  [[nodiscard]] std::error_code pin_to(std::size_t cpu) const noexcept;
  [[nodiscard]] std::error_code set_realtime_priority(int priority) const noexcept;

  // False if the thread is still running at the deadline.
  [[nodiscard]] bool join(TimePoint deadline);

 private:
  std::future<void> done_;  // not valid once it is joined
  pthread_t handle_{};
};

// These three are for the calling thread.

// An absolute deadline cannot be stretched by a delay before the call.
void sleep_until(TimePoint deadline) noexcept;
// By default, the kernel lets every sleep end 50 µs late.
void make_sleeps_exact() noexcept;
// Where it shares a processor with a tick thread, it then gives way.
void lower_thread_priority() noexcept;

}  // namespace tactus
