#pragma once

#include <deque>
#include <memory>

#include "platform/thread.hpp"
#include "runtime/server_parts.hpp"

namespace tactus {

// The threads of one run of a server.
class ServerThreads {
 public:
  // Starts them. If one cannot be started, it ends the others and throws std::runtime_error.
  explicit ServerThreads(std::shared_ptr<ServerParts> parts);

  // The run whose thread this is, if it is one of this server's. Those must not wait for themselves.
  [[nodiscard]] static ServerRun* own_run(const Settings& settings) noexcept;

  // Asks them to stop, and waits. Says which missed the deadline, if any did; that one is left running.
  [[nodiscard]] std::optional<std::string> stop(TimePoint deadline);

 private:
  struct Helper {
    Helper(const char* name, const char* fault_given, std::function<void()> work)
        : fault{fault_given}, thread{name, std::move(work)} {}

    const char* fault;  // what to say if it does not end
    Duration extra_time{};
    Thread thread;
  };

  void start();
  template <class Work>
  [[nodiscard]] std::function<void()> owning(Work work) const;
  void tune(std::size_t thread);

  std::shared_ptr<ServerParts> parts_;
  std::deque<Thread> ticks_;
  std::deque<Helper> helpers_;
};

}  // namespace tactus
