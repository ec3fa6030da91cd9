#pragma once

#include <semaphore.h>

#include <tactus/time.hpp>

namespace tactus {

// Posting never takes a lock, which std::counting_semaphore does not promise.
class Semaphore {
 public:
  Semaphore() noexcept { sem_init(&count_, 0, 0); }
  Semaphore(const Semaphore&) = delete;
  Semaphore& operator=(const Semaphore&) = delete;
  ~Semaphore() { sem_destroy(&count_); }

  void post() noexcept { sem_post(&count_); }
  [[nodiscard]] bool try_wait() noexcept { return sem_trywait(&count_) == 0; }
  // It may return sooner.
  void wait_for(Duration span) noexcept {
    const auto until = (Clock::now() + span).time_since_epoch();
    const timespec time{until / std::chrono::seconds{1}, (until % std::chrono::seconds{1}).count()};
    sem_clockwait(&count_, CLOCK_MONOTONIC, &time);
  }
  void wait() noexcept {
    while (sem_wait(&count_) != 0) {
    }
  }

 private:
  sem_t count_{};
};

}  // namespace tactus
