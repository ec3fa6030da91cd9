#pragma once

#include <pthread.h>

#include <csignal>
#include <future>
#include <thread>

#include <tactus/time.hpp>

namespace tactus {

// A named thread that takes no signals, and that can be given up on.
class Thread {
 public:
  // The work must own all that it uses, as it may outlive the worker.
  template <class Work>
  Thread(const char* name, Work work) {
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF}) sigdelset(&blocked, fault);

    std::promise<void> done;
    done_ = done.get_future();
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    thread_ = std::thread{[name, work = std::move(work), done = std::move(done)]() mutable {
      pthread_setname_np(pthread_self(), name);
      work();
      done.set_value();
    }};
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread() {
    if (thread_.joinable()) thread_.detach();
  }

  [[nodiscard]] pthread_t handle() { return thread_.native_handle(); }

  // False if the thread is still running at the deadline.
  [[nodiscard]] bool join(TimePoint deadline) {
    if (done_.wait_until(deadline) != std::future_status::ready) return false;
    thread_.join();
    return true;
  }

 private:
  std::future<void> done_;
  std::thread thread_;
};

}  // namespace tactus
