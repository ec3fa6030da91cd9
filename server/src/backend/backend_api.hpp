#pragma once

#include <atomic>

#include <tactus/log.hpp>

#include "backend/backend_request.hpp"
#include "backend/request_verifier.hpp"
#include "http/http_listener.hpp"
#include "telemetry/status.hpp"

namespace tactus {

// The routes of the backend's port, which docs/backend-api.yaml describes. One thread calls `answer`.
class BackendApi {
 public:
  // The largest message fits, even with every byte escaped.
  static constexpr std::size_t max_body_bytes = std::size_t{128} << 10U;

  struct Links {
    std::function<std::vector<std::string>()> keys;
    std::function<void(BackendRequest)> submit;
    std::function<void(Duration)> drain;
    std::function<void(const LogEntry&)> log;
    std::function<std::string()> web_address = [] { return std::string{}; };
  };

  // Times are in seconds since 1970.
  BackendApi(std::string audience, Links links, double now)
      : links_{std::move(links)}, verifier_{std::move(audience), now} {}

  void answer(const HttpRequest& request, const HttpListener::Respond& respond, double now);

  // Safe from any thread.
  [[nodiscard]] decltype(ServerStatus::backend_requests) counts() const noexcept;

 private:
  void carry_out(const HttpRequest& request, const HttpListener::Respond& respond);
  [[nodiscard]] HttpReply refuse(int status, std::string_view name, const std::string& why,
                                 const BackendReply& of = {});
  [[nodiscard]] HttpReply reply_with(const BackendReply& reply);

  Links links_;
  RequestVerifier verifier_;
  std::array<std::atomic<std::uint64_t>, request_outcome_names.size()> counts_{};
};

}  // namespace tactus
