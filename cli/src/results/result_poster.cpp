#include "results/result_poster.hpp"

#include <httplib.h>

#include "crypto/primitives.hpp"
#include "net/address.hpp"
#include "util/http_timeouts.hpp"
#include "util/json.hpp"
#include "util/pause.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_waiting_results = 4096;
constexpr Duration first_retry = 250ms;
constexpr Duration longest_retry = 2s;
// So that one result which the backend always fails on does not hold up the rest.
constexpr Duration result_patience = 60s;
constexpr Duration finish_patience = 3s;
// Keeps a result's signature from ever being that of a join token.
constexpr std::string_view signature_label = "tactus-result\n";

// Where the path begins.
std::size_t end_of_origin(const std::string& url) noexcept {
  return std::min(url.find('/', url.find("//") + 2), url.size());
}

}  // namespace

std::optional<std::string> ResultPoster::check_url(const std::string& url) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) return std::nullopt;
  const auto start = url.find("//") + 2;
  const auto host = url.substr(start, end_of_origin(url) - start);
  const bool has_port = !host.ends_with(']') && host.find(':') != std::string::npos;
  const bool is_plain = host.find_first_of("@?#") == std::string::npos &&
                        std::ranges::all_of(url, [](char letter) { return letter >= '!' && letter <= '~'; });
  return is_plain && parse_address(has_port ? host : host + ":80") ? std::optional{url} : std::nullopt;
}

ResultPoster::ResultPoster(std::string url, std::string server_name, const Log& log)
    : url_{std::move(url)}, server_name_{std::move(server_name)}, log_{log} {
  if (!url_.empty()) thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
}

void ResultPoster::sign_with(const std::vector<std::string>& keys) {
  const std::scoped_lock lock{mutex_};
  if (!keys.empty()) key_ = keys.front();
}

void ResultPoster::post(const ClosedRoom& room) {
  if (url_.empty()) return;
  const nlohmann::json result{{"version", 1},
                              {"id", to_base64(draw<std::array<std::uint8_t, 12>>(system_entropy()))},
                              {"server", server_name_},
                              {"room", room.room},
                              {"reason", name_of(room.reason)},
                              {"result", room.result},
                              {"result_base64", to_base64(as_bytes(room.result))},
                              {"recording", room.recording}};
  auto body = json_line(result);
  const std::scoped_lock lock{mutex_};
  if (waiting_.size() == max_waiting_results) return give_up(body);
  waiting_.push_back(std::move(body));
  changed_.notify_all();
}

void ResultPoster::run(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (changed_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    const auto body = waiting_.front();
    const auto key = key_;
    lock.unlock();
    const auto deadline = Clock::now() + result_patience;
    auto outcome = send(body, key);
    for (auto wait = first_retry; outcome == Outcome::failed && Clock::now() < deadline && pause_for(wait, stop);
         wait = std::min(2 * wait, longest_retry)) {
      outcome = send(body, key);
    }
    if (outcome != Outcome::delivered) give_up(body);
    lock.lock();
    waiting_.pop_front();
    changed_.notify_all();
  }
}

ResultPoster::Outcome ResultPoster::send(const std::string& body, const std::string& key) {
  httplib::Client http{url_.substr(0, end_of_origin(url_))};
  set_timeouts(http);
  http.set_url_encode(false);

  httplib::Request request;
  request.method = "POST";
  request.path = end_of_origin(url_) == url_.size() ? "/" : url_.substr(end_of_origin(url_));
  request.body = body;
  request.set_header("Content-Type", "application/json");
  if (!key.empty()) {
    request.set_header("Tactus-Signature",
                       to_base64(hmac_sha256(as_bytes(key), {as_bytes(signature_label), as_bytes(body)})));
  }
  // The status is all that counts, so the rest is not read.
  int status = 0;
  request.response_handler = [&](const httplib::Response& response) {
    status = response.status;
    return false;
  };
  const auto response = http.send(request);
  if (response) status = response->status;

  const auto fault = status / 100 == 2 ? ""
                     : status != 0     ? "status " + std::to_string(status)
                                       : httplib::to_string(response.error());
  if (std::exchange(fault_, fault) != fault && !fault.empty())
    log_({LogLevel::warning, "posting a result failed", {{"error", fault}}});
  if (fault.empty()) return Outcome::delivered;
  return status == 0 || status >= 500 || status == 408 || status == 429 ? Outcome::failed : Outcome::refused;
}

void ResultPoster::give_up(const std::string& body) const {
  log_({LogLevel::error, "result not delivered", {{"body", body}}});
}

void ResultPoster::finish() {
  {
    std::unique_lock lock{mutex_};
    changed_.wait_for(lock, finish_patience, [this] { return waiting_.empty(); });
  }
  thread_ = {};
  const std::scoped_lock lock{mutex_};
  for (const auto& body : std::exchange(waiting_, {})) give_up(body);
}

}  // namespace tactus
