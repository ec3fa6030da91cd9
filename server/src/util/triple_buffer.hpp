#pragma once

#include <array>
#include <atomic>
#include <mutex>

namespace tactus {

// The latest value from one writer, for any number of readers. A triple buffer: the writer never waits and never
// touches the readers' lock.
template <class T>
class TripleBuffer {
 public:
  // For the writer. The draft holds some older value, so all of it must be written.
  [[nodiscard]] T& draft() noexcept { return slots_[writing_]; }
  void publish() noexcept { writing_ = spare_.exchange(writing_ | fresh, std::memory_order_acq_rel) & ~fresh; }
  void publish(const T& value) {
    draft() = value;
    publish();
  }

  [[nodiscard]] T read() const {
    const std::scoped_lock lock{readers_};
    if ((spare_.load(std::memory_order_relaxed) & fresh) != 0) {
      reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~fresh;
    }
    return slots_[reading_];
  }

 private:
  static constexpr unsigned fresh = 4;

  std::array<T, 3> slots_{};
  unsigned writing_ = 0;
  mutable std::atomic<unsigned> spare_ = 1;
  mutable unsigned reading_ = 2;
  mutable std::mutex readers_;
};

}  // namespace tactus
