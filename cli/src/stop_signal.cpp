#include "stop_signal.hpp"

#include <pthread.h>

namespace tactus {

StopSignal::StopSignal() {
  sigemptyset(&stops_);
  sigaddset(&stops_, SIGINT);
  sigaddset(&stops_, SIGTERM);
  auto blocked = stops_;
  sigaddset(&blocked, SIGCONT);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

bool StopSignal::wait(Duration timeout) {
  timespec span{};
  span.tv_sec = static_cast<time_t>(timeout / std::chrono::seconds{1});
  span.tv_nsec = static_cast<long>((timeout % std::chrono::seconds{1}).count());
  received_ = received_ || sigtimedwait(&stops_, nullptr, &span) > 0;
  return received_;
}

}  // namespace tactus
