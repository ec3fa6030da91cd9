#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "outbox/job.hpp"
#include "platform/semaphore.hpp"
#include "util/spsc_queue.hpp"

namespace tactus {

// Takes jobs from the tick threads to the workers. A tick thread neither waits nor touches the workers' lock.
class JobPool {
 public:
  explicit JobPool(std::size_t tick_threads) {
    while (queues_.size() < tick_threads) queues_.emplace_back(queue_size);
  }

  // False if that thread's queue is full.
  [[nodiscard]] bool submit(std::size_t tick_thread, std::shared_ptr<Job> job) {
    if (!queues_[tick_thread].push(std::move(job))) return false;
    waiting_.post();
    return true;
  }

  // For a job whose room closed while that queue was full. Not from a tick thread.
  void submit_left_over(std::shared_ptr<Job> job) {
    const std::scoped_lock lock{workers_};
    left_over_.push_back(std::move(job));
    waiting_.post();
  }

  // A worker's whole life.
  void serve(const GameType& game) {
    for (;;) {
      waiting_.wait();
      if (closed_) break;
      if (const auto job = next()) job->run(game);
    }
    waiting_.post();  // for the next worker
  }

  // For a caller that runs the jobs itself. Null if none is waiting.
  [[nodiscard]] std::shared_ptr<Job> try_take() { return waiting_.try_wait() ? next() : nullptr; }

  // Workers end after the job that they are on.
  void close() noexcept {
    closed_ = true;
    waiting_.post();
  }

 private:
  static constexpr std::size_t queue_size = 1024;

  [[nodiscard]] std::shared_ptr<Job> next() {
    const std::scoped_lock lock{workers_};
    for (std::size_t tried = 0; tried < queues_.size(); ++tried) {
      if (auto job = queues_[turn_++ % queues_.size()].pop()) return std::move(*job);
    }
    if (left_over_.empty()) return nullptr;
    auto job = std::move(left_over_.front());
    left_over_.pop_front();
    return job;
  }

  std::deque<SpscQueue<std::shared_ptr<Job>>> queues_;
  Semaphore waiting_;
  std::atomic<bool> closed_ = false;
  std::mutex workers_;
  std::deque<std::shared_ptr<Job>> left_over_;
  std::size_t turn_ = 0;
};

}  // namespace tactus
