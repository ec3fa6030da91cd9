#include "platform/thread.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <array>
#include <csignal>
#include <memory>
#include <stdexcept>

namespace tactus {
namespace {

struct ThreadTask {
  const char* name;
  std::function<void()> work;
  std::promise<void> done;
};

// So that a handler can run after a game has overflowed the thread's own stack. A sanitizer brings its own.
class SignalStack {
 public:
  SignalStack() noexcept {
    stack_t before{};
    const stack_t own{memory_.get(), 0, bytes};
    is_own_ = sigaltstack(nullptr, &before) == 0 && before.ss_flags == SS_DISABLE && sigaltstack(&own, nullptr) == 0;
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() {
    const stack_t none{nullptr, SS_DISABLE, 0};
    if (is_own_) sigaltstack(&none, nullptr);
  }

 private:
  static constexpr std::size_t bytes = std::size_t{64} << 10U;
  using Memory = std::array<char, bytes>;

  std::unique_ptr<Memory> memory_ = std::make_unique_for_overwrite<Memory>();
  bool is_own_ = false;
};

void* run_task(void* given) noexcept {
  const std::unique_ptr<ThreadTask> task{static_cast<ThreadTask*>(given)};
  pthread_setname_np(pthread_self(), task->name);
  const SignalStack signal_stack;
  task->work();
  task->done.set_value();
  return nullptr;
}

}  // namespace

Thread::Thread(const char* name, std::function<void()> work) {
  auto task = std::make_unique<ThreadTask>(ThreadTask{name, std::move(work)});
  done_ = task->done.get_future();

  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  const int error = pthread_create(&handle_, nullptr, run_task, task.get());
  pthread_sigmask(SIG_SETMASK, &before, nullptr);

  if (error != 0) {
    throw std::runtime_error{"cannot start the thread " + std::string{name} + ": " +
                             std::generic_category().message(error)};
  }
  static_cast<void>(task.release());  // the thread has it now
}

Thread::~Thread() {
  if (done_.valid()) pthread_detach(handle_);
}

std::error_code Thread::pin_to(std::size_t cpu) const noexcept {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(cpu, &only);
  return {pthread_setaffinity_np(handle_, sizeof only, &only), std::generic_category()};
}

std::error_code Thread::set_realtime_priority(int priority) const noexcept {
  const sched_param parameters{priority};
  return {pthread_setschedparam(handle_, SCHED_FIFO, &parameters), std::generic_category()};
}

bool Thread::join(TimePoint deadline) {
  if (done_.wait_until(deadline) != std::future_status::ready) return false;
  pthread_join(handle_, nullptr);
  done_ = {};
  return true;
}

// Clock is CLOCK_MONOTONIC.
void sleep_until(TimePoint deadline) noexcept {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(deadline.time_since_epoch());
  timespec time{};
  time.tv_sec = static_cast<std::time_t>(seconds.count());
  time.tv_nsec = static_cast<long>((deadline.time_since_epoch() - seconds).count());
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr);
}

void make_sleeps_exact() noexcept { prctl(PR_SET_TIMERSLACK, 1UL); }

// On Linux, this is the calling thread's niceness and not the process's.
void lower_thread_priority() noexcept { setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5); }

}  // namespace tactus
