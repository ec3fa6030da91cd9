#include "platform/signals.hpp"

#include <pthread.h>

namespace tactus {

Signals::Signals(const std::vector<int>& others) {
  sigemptyset(&taken_);
  sigaddset(&taken_, SIGINT);
  sigaddset(&taken_, SIGTERM);
  for (const int signal : others) sigaddset(&taken_, signal);
  auto blocked = taken_;
  sigaddset(&blocked, SIGCONT);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

std::optional<int> Signals::next(Duration timeout) {
  timespec span{};
  span.tv_sec = static_cast<time_t>(timeout / std::chrono::seconds{1});
  span.tv_nsec = static_cast<long>((timeout % std::chrono::seconds{1}).count());
  const int signal = sigtimedwait(&taken_, nullptr, &span);
  return signal > 0 ? std::optional{signal} : std::nullopt;
}

}  // namespace tactus
