#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <tactus/server_options.hpp>

#include "util/log.hpp"

namespace tactus {

// Posts how each room ended to a backend, in order, on a thread of its own. What cannot be delivered is logged whole.
class ResultPoster {
 public:
  // Gives back a URL that it can post to.
  [[nodiscard]] static std::optional<std::string> check_url(const std::string& url);

  // Without a URL, it does nothing. The name says which server a result is from.
  ResultPoster(std::string url, std::string server_name, const Log& log);

  void sign_with(const std::vector<std::string>& keys);
  void post(const ClosedRoom& room);
  // Waits a few seconds for what is left.
  void finish();

 private:
  enum class Outcome : std::uint8_t { delivered, refused, failed };

  void run(const std::stop_token& stop);
  [[nodiscard]] Outcome send(const std::string& body, const std::string& key);
  void give_up(const std::string& body) const;

  std::string url_;
  std::string server_name_;
  Log log_;
  std::string fault_;  // of the latest post, so that each is logged once

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string key_;
  std::deque<std::string> waiting_;
  std::jthread thread_;
};

}  // namespace tactus
