#include "platform/network_thread.hpp"

#ifdef _WIN32
#include <windows.h>
#undef near
#undef far
#endif

#include <memory>

namespace tactus {
namespace {

#ifdef _WIN32

// An ordinary sleep lasts until the system's next tick, of 15.6 ms. That is left only for a Windows before 10's 1803.
class IntervalTimer {
 public:
  void wait() const {
    using Units = std::chrono::duration<LONGLONG, std::ratio<1, 10'000'000>>;
    LARGE_INTEGER from_now{};
    from_now.QuadPart = -std::chrono::duration_cast<Units>(network_thread_interval).count();
    if (timer_ && SetWaitableTimer(timer_.get(), &from_now, 0, nullptr, nullptr, FALSE)) {
      WaitForSingleObject(timer_.get(), INFINITE);
    } else {
      std::this_thread::sleep_for(network_thread_interval);
    }
  }

 private:
  static constexpr DWORD high_resolution = 2;  // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older headers lack

  std::unique_ptr<void, decltype(&CloseHandle)> timer_{
      CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS), &CloseHandle};
};

#else

struct IntervalTimer {
  static void wait() { std::this_thread::sleep_for(network_thread_interval); }
};

#endif

}  // namespace

NetworkThread::NetworkThread(std::function<bool()> turn)
    : thread_{[this, turn = std::move(turn)] {
        for (const IntervalTimer timer; !is_stopping_ && turn();) timer.wait();
      }} {}

}  // namespace tactus
