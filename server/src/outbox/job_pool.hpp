#pragma once

#include <semaphore.h>

#include <deque>
#include <memory>
#include <mutex>

#include "outbox/job.hpp"
#include "util/spsc_queue.hpp"

namespace tactus {

// Takes jobs from the tick threads to the workers. A tick thread neither waits nor touches the workers' lock.
class JobPool {
 public:
  explicit JobPool(std::size_t tick_threads) {
    sem_init(&waiting_, 0, 0);
    while (queues_.size() < tick_threads) queues_.emplace_back(queue_size);
  }
  JobPool(const JobPool&) = delete;
  JobPool& operator=(const JobPool&) = delete;
  ~JobPool() { sem_destroy(&waiting_); }

  // False if that thread's queue is full.
  [[nodiscard]] bool submit(std::size_t tick_thread, std::shared_ptr<Job> job) {
    return queues_[tick_thread].push(std::move(job)) && sem_post(&waiting_) == 0;
  }

  // A worker's whole life.
  void serve(const GameType& game) {
    for (;;) {
      if (sem_wait(&waiting_) != 0) continue;
      if (closed_) break;
      if (const auto job = next()) job->run(game);
    }
    sem_post(&waiting_);  // for the next worker
  }

  // Workers end after the job that they are on.
  void close() noexcept {
    closed_ = true;
    sem_post(&waiting_);
  }

 private:
  static constexpr std::size_t queue_size = 1024;

  [[nodiscard]] std::shared_ptr<Job> next() {
    const std::scoped_lock lock{workers_};
    for (std::size_t tried = 0; tried < queues_.size(); ++tried) {
      if (auto job = queues_[turn_++ % queues_.size()].pop()) return std::move(*job);
    }
    return nullptr;
  }

  std::deque<SpscQueue<std::shared_ptr<Job>>> queues_;
  sem_t waiting_{};
  std::atomic<bool> closed_ = false;
  std::mutex workers_;
  std::size_t turn_ = 0;
};

}  // namespace tactus
