#pragma once

#include <map>
#include <memory>

#include "results/letter_queue.hpp"

namespace tactus {

// Posts letters over HTTP, many at a time on one thread.
class Courier {
 public:
  // Throws std::runtime_error.
  Courier();
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  ~Courier();

  // The signature may be empty. The letter must last until its answer.
  void send(const Letter& letter, const std::string& url, const std::string& signature);
  // Waits until something happens, or for the timeout, and gives the answers that have come.
  [[nodiscard]] std::vector<std::pair<const Letter*, Answer>> collect(Duration timeout);
  // Forgets the letters that are on their way.
  void cancel_all() noexcept;

  // Ends a wait. Safe from any thread.
  void wake() noexcept;

 private:
  struct Transfer;

  [[nodiscard]] bool follow_redirect(Transfer& transfer, long status);

  void* multi_;
  std::map<void*, std::unique_ptr<Transfer>> transfers_;  // by libcurl's handle
};

}  // namespace tactus
