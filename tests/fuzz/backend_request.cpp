#include "backend/backend_api.hpp"
#include "tape.hpp"
#include "target.hpp"

namespace tactus::fuzz {
namespace {

// Whatever is read is then signed, so that it gets as far as the routes.
void run_backend_request(Bytes input) {
  HttpRequestReader reader{1024};
  static_cast<void>(reader.read(as_text(input.first(input.size() / 2))));
  const auto* read = reader.read(as_text(input.subspan(input.size() / 2)));
  if (read == nullptr) return;
  require(read->body.size() <= 1024, "a body stays within its limit");
  require(read->query("name").value_or("").size() <= read->target.size(), "decoding adds nothing");

  const auto submit = [](BackendRequest request) {
    const auto fault = tidy_or_find_fault(request);
    require(fault || (request.room.size() <= max_name_bytes && request.data.size() <= max_message_bytes),
            "what passes is within the limits");
    request.reply({fault ? BackendStatus::invalid : BackendStatus::done, fault.value_or("")});
  };
  BackendApi api{
      "", {[] { return std::vector<std::string>{"key"}; }, submit, [](Duration) {}, [](const LogEntry&) {}}, 0};
  auto request = *read;
  for (const bool is_signed : {false, true}) {
    if (is_signed) request.headers["tactus-signature"] = request_signature(request, "key", "");
    std::vector<int> statuses;
    api.answer(
        request, [&](const HttpReply& reply) { statuses.push_back(reply.status); }, 0);
    require(statuses.size() == 1 && (is_signed || statuses[0] >= 400), "each has one reply, and needs its signature");
  }
}

std::vector<Buffer> backend_request_seeds() {
  std::vector<Buffer> seeds;
  for (const auto& [path, body] :
       {std::pair<std::string, std::string>{"open-room", R"({"room":"a","match":{"b":[1]},"wait_seconds":5})"},
        {"send-message", R"({"room":"a","id":"1","data_base64":"AA"})"},
        {"kick?name=a+%41", R"({"room":"a","player":"b","text":"c"})"},
        {"open-save", R"({"room":"a","save":"b","wait_seconds":5})"},
        {"drain", R"({"seconds":1})"},
        {"hand-over-room", R"({"room":"a","heir":"[::1]:1"})"}}) {
    std::string text = "POST /v1/" + path;
    text.append(" HTTP/1.1\r\nTactus-Time: 0\r\nTactus-Nonce: 1\r\nContent-Length: ")
        .append(std::to_string(body.size()))
        .append("\r\n\r\n")
        .append(body);
    seeds.emplace_back(text.begin(), text.end());
  }
  return seeds;
}

}  // namespace

const Target backend_request_target{"backend_request", run_backend_request, backend_request_seeds};

}  // namespace tactus::fuzz
