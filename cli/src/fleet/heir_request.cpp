#include "fleet/heir_request.hpp"

#include <thread>

#include "net/address.hpp"
#include "results/courier.hpp"
#include "util/json.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr Duration heir_patience = std::chrono::seconds{5};
constexpr Duration heir_retry_interval = std::chrono::milliseconds{250};

std::string address_in(const Answer& answer) {
  const auto body = nlohmann::json::parse(answer.body, nullptr, false);
  const auto address = body.is_object() ? body.value("address", nlohmann::json{}) : nlohmann::json{};
  if (!address.is_string() || !is_server_address(address.get<std::string>()))
    throw std::runtime_error{"its answer has no address as HOST:PORT: " + quote(clip_text(answer.body, 200))};
  return address.get<std::string>();
}

}  // namespace

std::string ask_for_heir(const HeirRequest& request) {
  const Letter letter{
      .body = json_line(nlohmann::json{{"version", 1}, {"server", request.server}, {"rooms", request.rooms}})};
  const auto signature = signature_of("heir", letter.body, request.key);
  Courier courier;
  std::string fault = "it has not answered within 5 s";
  courier.send(letter, request.url, signature);
  for (const auto deadline = Clock::now() + heir_patience; Clock::now() < deadline;) {
    for (const auto& [sent, answer] : courier.collect(heir_retry_interval)) {
      if (answer.is_success()) return address_in(answer);
      fault = answer.status != 0 ? "status " + std::to_string(answer.status) : answer.error;
      std::this_thread::sleep_for(heir_retry_interval);
      courier.send(letter, request.url, signature);
    }
  }
  throw std::runtime_error{fault};
}

}  // namespace tactus
