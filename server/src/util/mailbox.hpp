#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include <tactus/time.hpp>

namespace tactus {

// A bounded queue from any threads to one other. It takes a lock, so it is not for a tick thread.
template <class T>
class Mailbox {
 public:
  // False if it is closed, or holds `most` already. The value is then left as it was.
  [[nodiscard]] bool push(T& value, std::size_t most) {
    const std::scoped_lock lock{mutex_};
    if (closed_ || waiting_.size() >= most) return false;
    waiting_.push_back(std::move(value));
    changed_.notify_one();
    return true;
  }

  void close() {
    const std::scoped_lock lock{mutex_};
    closed_ = true;
    changed_.notify_one();
  }

  // Waits up to the timeout for something to come.
  [[nodiscard]] std::deque<T> take_all(Duration timeout = {}) {
    std::unique_lock lock{mutex_};
    if (timeout > Duration{}) changed_.wait_for(lock, timeout, [this] { return closed_ || !waiting_.empty(); });
    return std::exchange(waiting_, {});
  }

  [[nodiscard]] bool is_closed() const {
    const std::scoped_lock lock{mutex_};
    return closed_;
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<T> waiting_;
  bool closed_ = false;
};

}  // namespace tactus
