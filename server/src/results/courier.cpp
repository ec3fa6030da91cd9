#include "results/courier.hpp"

#include <curl/curl.h>

namespace tactus {
namespace {

constexpr long connect_seconds = 5;
constexpr long answer_seconds = 30;
constexpr int max_redirects = 5;
constexpr std::size_t max_answer_bytes = 1024;

std::size_t keep_start(char* data, std::size_t size, std::size_t count, void* user) {
  auto& answer = *static_cast<std::string*>(user);
  answer.append(data, std::min(size * count, max_answer_bytes - answer.size()));
  return size * count;
}

}  // namespace

struct Courier::Transfer {
  void add_header(const std::string& line) { headers.reset(curl_slist_append(headers.release(), line.c_str())); }

  const Letter* letter = nullptr;
  bool is_encrypted = false;
  int redirects = 0;
  std::string answer;
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> handle{curl_easy_init(), curl_easy_cleanup};
};

Courier::Courier() : multi_{curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? curl_multi_init() : nullptr} {
  if (multi_ == nullptr) throw std::runtime_error{"cannot start libcurl, which posts the results"};
}

Courier::~Courier() {
  cancel_all();
  curl_multi_cleanup(multi_);
  curl_global_cleanup();
}

void Courier::send(const Letter& letter, const std::string& url, const std::string& signature) {
  auto transfer = std::make_unique<Transfer>(Transfer{&letter, url.starts_with("https:")});
  transfer->add_header("Content-Type: application/json");
  transfer->add_header("Expect:");  // or a large body would wait for leave to be sent
  if (!signature.empty()) transfer->add_header("Tactus-Signature: " + signature);

  auto* handle = transfer->handle.get();
  curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_PROXY, "");  // whatever the environment says
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "tactus/" TACTUS_VERSION);
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, transfer->headers.get());
  curl_easy_setopt(handle, CURLOPT_POSTFIELDS, letter.body.c_str());
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, keep_start);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer->answer);
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  curl_easy_setopt(handle, CURLOPT_TIMEOUT, answer_seconds);
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_multi_add_handle(multi_, handle);
  transfers_.emplace(handle, std::move(transfer));
}

std::vector<std::pair<const Letter*, Answer>> Courier::collect(Duration timeout) {
  int count = 0;
  curl_multi_poll(multi_, nullptr, 0, static_cast<int>(timeout / std::chrono::milliseconds{1}), nullptr);
  curl_multi_perform(multi_, &count);

  std::vector<std::pair<const Letter*, Answer>> answers;
  while (const auto* ended = curl_multi_info_read(multi_, &count)) {
    auto* handle = ended->easy_handle;
    Answer answer{.error = curl_easy_strerror(ended->data.result)};  // NOLINT(*-union-access)
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &answer.status);
    if (answer.status < 200) answer.status = 0;
    curl_multi_remove_handle(multi_, handle);

    auto& transfer = *transfers_.at(handle);
    answer.body = std::exchange(transfer.answer, {});
    if (follow_redirect(transfer, answer.status)) continue;
    answers.emplace_back(transfer.letter, std::move(answer));
    transfers_.erase(handle);
  }
  return answers;
}

// Only those that ask for the same post again. The others may lead to a login page, whose 200 would lose the letter.
bool Courier::follow_redirect(Transfer& transfer, long status) {
  auto* handle = transfer.handle.get();
  const char* target = nullptr;
  curl_easy_getinfo(handle, CURLINFO_REDIRECT_URL, &target);
  if ((status != 307 && status != 308) || target == nullptr || ++transfer.redirects > max_redirects) return false;
  const std::string url = target;
  if (transfer.is_encrypted && !url.starts_with("https:")) return false;
  curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
  curl_multi_add_handle(multi_, handle);
  return true;
}

void Courier::cancel_all() noexcept {
  for (const auto& [handle, transfer] : transfers_) curl_multi_remove_handle(multi_, handle);
  transfers_.clear();
}

void Courier::wake() noexcept { curl_multi_wakeup(multi_); }

}  // namespace tactus
