#include "backend/backend_api.hpp"

#include "play.hpp"

namespace tactus::testing {
namespace {

struct BackendRoutes : ::testing::Test {
  HttpRequest signed_request(std::string path, std::string body, const std::string& key = test_key) {
    HttpRequest request{"POST",
                        std::move(path),
                        {{"tactus-time", std::to_string(signed_at)}, {"tactus-nonce", std::to_string(++nonces)}},
                        std::move(body)};
    request.headers["tactus-signature"] = request_signature(request, key, audience);
    return request;
  }

  std::string answer(const HttpRequest& request) {
    std::string text;
    api.answer(
        request, [&](const HttpReply& reply) { text = std::to_string(reply.status) + ' ' + reply.body; }, now);
    return text;
  }

  void expect_refusal(const HttpRequest& request, const char* status, const char* why) {
    EXPECT_THAT(answer(request), ::testing::AllOf(::testing::StartsWith(status), HasSubstr(why)));
    EXPECT_TRUE(submitted.empty());
  }

  double now = 1000;
  std::int64_t signed_at = 1000;
  int nonces = 0;
  std::string audience = "eu-1";
  std::vector<BackendRequest> submitted;
  std::optional<Duration> drained;
  BackendApi api{audience,
                 {.keys =
                      [] {
                        return std::vector{std::string(32, 'n'), test_key};
                      },
                  .submit = [this](BackendRequest request) { submitted.emplace_back(std::move(request)).reply({}); },
                  .drain = [this](Duration limit) { drained = limit; },
                  .log = [](const LogEntry&) {}},
                 now};
};

TEST_F(BackendRoutes, PassOnWhatIsSignedWithAnyKey) {
  EXPECT_EQ(answer(signed_request("/v1/send-message", R"({"room": "a", "id": "1", "data_base64": "AP8"})")),
            "200 {\"status\":\"done\"}\n");
  EXPECT_EQ(submitted.at(0).data, std::string("\0\xFF", 2));
  answer(signed_request("/v1/open-room", "\xEF\xBB\xBF{\"room\": \"a\", \"wait_seconds\": null}\r\n"));
  EXPECT_EQ(submitted.at(1).wait, 60s);
  answer(signed_request("/v1/drain", R"({"seconds": 1.5})"));
  EXPECT_EQ(drained, 1500ms);
}

TEST_F(BackendRoutes, RefuseWhatIsNotSignedForThisServerAndThisRequest) {
  const auto* body = R"({"room": "a"})";
  expect_refusal({"POST", "/v1/close-room", {}, body}, "401", "not signed");
  expect_refusal(signed_request("/v1/close-room", body, std::string(32, 'x')), "401", "signature is wrong");
  auto changed = signed_request("/v1/open-room", body);
  changed.target = "/v1/close-room";
  expect_refusal(changed, "401", "signature is wrong");
  audience = "eu-2";
  expect_refusal(signed_request("/v1/close-room", body), "401", "signature is wrong");
  EXPECT_EQ(api.counts()[static_cast<std::size_t>(RequestOutcome::unauthorized)], 4U);
}

TEST_F(BackendRoutes, RefuseAReplayAtAnyTimeEvenIfTheClockGoesBack) {
  const auto request = signed_request("/v1/drain", R"({"seconds": 1})");
  EXPECT_THAT(answer(request), HasSubstr("done"));
  now += 59;
  expect_refusal(request, "401", "replay");
  now += 2;
  expect_refusal(request, "401", "61 s from the server's clock");
  signed_at = 1061;
  EXPECT_THAT(answer(signed_request("/v1/drain", R"({"seconds": 1})")), HasSubstr("done"));
  now = 1000;
  expect_refusal(request, "401", "unauthorized");
}

TEST_F(BackendRoutes, RefuseWhatWasSignedForAnEarlierServer) {
  signed_at = 999;
  expect_refusal(signed_request("/v1/drain", R"({"seconds": 1})"), "401", "before this server started");
}

TEST_F(BackendRoutes, NameWhatIsWrongWithABody) {
  expect_refusal(signed_request("/v1/kick", "room=a"), "400", "must be a JSON object");
  expect_refusal(signed_request("/v1/kick", "[]"), "400", "must be a JSON object");
  expect_refusal(signed_request("/v1/kick", R"({"room": 7})"), "400", "room must be text");
  expect_refusal(signed_request("/v1/open-room", R"({"room": "a", "wait": 5})"), "400", R"(no key \"wait\")");
  expect_refusal(signed_request("/v1/open-room", R"({"room": "a", "wait_seconds": 1e300})"), "400", "from 0 to 3600");
  expect_refusal(signed_request("/v1/send-message", R"({"room": "a", "id": "1"})"), "400", "either data or");
  expect_refusal(signed_request("/v1/drain", "{}"), "400", "seconds");
  expect_refusal(signed_request("/v2/kick", "{}"), "404", "/v1/kick");
  EXPECT_FALSE(drained);
}

TEST(HttpRequests, AreReadTheSameInPiecesOfAnySize) {
  const std::string_view sent =
      "POST /a?x=1&name=b+%C3%A9%26 HTTP/1.1\r\nEmpty:\r\nTACTUS-Time:  12 \r\n"
      "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n";
  for (std::size_t size = 1; size <= sent.size(); ++size) {
    HttpRequestReader reader{3};
    const HttpRequest* request = nullptr;
    for (std::size_t at = 0; at < sent.size(); at += size) request = reader.read(sent.substr(at, size));
    ASSERT_TRUE(request != nullptr && !request->fault) << size;
    EXPECT_EQ(std::tuple(request->path(), request->query("name"), request->header("tactus-time"), request->body),
              std::tuple("/a", "b é&", "12", "abc"));
  }
}

TEST(HttpRequests, ThatAreTooLargeAreRefusedBeforeTheyEnd) {
  const auto status_of = [](const std::string& bytes) {
    HttpRequestReader reader{3};
    const auto* request = reader.read(bytes);
    return request != nullptr && request->fault ? request->fault->status : 0;
  };
  EXPECT_EQ(status_of("POST / HTTP/1.1\r\nContent-Length: 4\r\n\r\n"), 413);
  EXPECT_EQ(status_of("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n9\r\nabcd"), 413);
  EXPECT_EQ(status_of("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;" + std::string(9000, 'a')), 413);
  EXPECT_EQ(status_of("GET /" + std::string(9000, 'a')), 431);
  EXPECT_EQ(status_of("hello\r\n"), 400);
}

}  // namespace
}  // namespace tactus::testing
