#pragma once

#include <semaphore.h>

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
  void wait() noexcept {
    while (sem_wait(&count_) != 0) {
    }
  }

 private:
  sem_t count_{};
};

}  // namespace tactus
