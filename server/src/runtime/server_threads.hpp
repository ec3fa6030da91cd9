#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "platform/thread.hpp"
#include "runtime/server_run.hpp"

namespace tactus {

// The threads of one run of a server.
class ServerThreads {
 public:
  // Starts them.
  ServerThreads(const Settings& settings, std::shared_ptr<ServerRun> service);

  // The service whose thread this is, if it is one of this server's. Those must not wait for themselves.
  [[nodiscard]] static ServerRun* own_service(const Settings& settings) noexcept;

  // Asks them to stop, and waits. Says which missed the deadline, if any did; that one is left running.
  [[nodiscard]] std::optional<std::string> stop(TimePoint deadline);

 private:
  struct Helper {
    template <class Work>
    Helper(const char* name, const char* fault_given, Work work) : fault{fault_given}, worker{name, std::move(work)} {}

    const char* fault;
    Thread worker;
  };

  template <class... Arguments>
  [[nodiscard]] auto work(void (ServerRun::*run)(Arguments...), Arguments... arguments) const;
  void tune(std::size_t thread);

  const Settings* settings_;
  std::shared_ptr<ServerRun> service_;
  std::deque<Thread> ticks_;
  std::deque<Helper> helpers_;
};

}  // namespace tactus
