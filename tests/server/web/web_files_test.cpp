#include <gmock/gmock.h>

#include <fstream>

#include "scratch_folder.hpp"
#include "web/certificates.hpp"
#include "web/web_root.hpp"

namespace tactus::testing {
namespace {

namespace fs = std::filesystem;
using std::chrono::days;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct WebFiles : ::testing::Test {
  WebFiles() { fs::create_directories(root / "sub"); }

  static void write(const fs::path& file, const std::string& text) { std::ofstream{file, std::ios::binary} << text; }

  [[nodiscard]] std::string get(const std::string& target, std::map<std::string, std::string> headers = {},
                                const std::string& method = "GET") const {
    auto download = WebRoot{root}.answer({method, target, std::move(headers)});
    std::string reply;
    for (Buffer piece; !(piece = download.next_piece()).empty();) reply += as_text(piece);
    return reply;
  }

  ScratchFolder folder;
  fs::path root = folder.path() / "root";
  Certificates::WallTime now{days{20'000}};
};

TEST_F(WebFiles, AreServedWholeWithTheirTypeAndOnlyWhenTheyHaveChanged) {
  const std::string module(3 * Download::piece_bytes + 1, 'w');
  write(root / "a b.WASM", module);
  write(root / "sub/index.html", "page");
  const auto reply = get("/a%20b.WASM?v=1");
  EXPECT_THAT(reply, AllOf(HasSubstr("Content-Type: application/wasm\r\n"), EndsWith("\r\n\r\n" + module)));
  EXPECT_THAT(get("/sub/"), EndsWith("page"));
  EXPECT_THAT(get("/sub"), HasSubstr("Location: ./sub/\r\n"));
  EXPECT_THAT(get("/sub/", {}, "HEAD"), AllOf(HasSubstr("Content-Length: 4\r\n"), EndsWith("\r\n\r\n")));
  EXPECT_THAT(get("/sub/", {}, "PUT"), StartsWith("HTTP/1.1 405"));

  const auto tag = reply.substr(reply.find("ETag: ") + 6, reply.find("\r\n\r\n") - reply.find("ETag: ") - 6);
  EXPECT_THAT(get("/a%20b.WASM", {{"if-none-match", tag}}), AllOf(StartsWith("HTTP/1.1 304"), EndsWith("\r\n\r\n")));
  auto download = WebRoot{root}.answer({"GET", "/a%20b.WASM"});
  EXPECT_FALSE(download.next_piece().empty());
  write(root / "a b.WASM", module + "2");
  EXPECT_TRUE(download.next_piece().empty());
}

TEST_F(WebFiles, ComePackedIfThatIsAcceptedAndUpToDate) {
  write(root / "a.js", "plain");
  write(root / "a.js.gz", "packed");
  const std::map<std::string, std::string> accepting{{"accept-encoding", "gzip, br"}};
  EXPECT_THAT(get("/a.js", accepting), AllOf(HasSubstr("javascript"), HasSubstr("Encoding: gzip"), EndsWith("packed")));
  EXPECT_THAT(get("/a.js"), EndsWith("plain"));
  fs::last_write_time(root / "a.js.gz", fs::last_write_time(root / "a.js") - days{1});
  EXPECT_THAT(get("/a.js", accepting), EndsWith("plain"));
}

TEST_F(WebFiles, AreNeverFromOutsideTheRootOrHidden) {
  fs::create_directory(folder.path() / "root2");
  for (const auto& file : {folder.path() / "secret", folder.path() / "root2/secret", root / ".env"})
    write(file, "SECRET");
  write(root / "a.js", "plain");
  fs::create_symlink("../secret", root / "link");
  fs::create_symlink("../secret", root / "a.js.gz");
  fs::create_directory_symlink("../root2", root / "beside");
  for (const auto& target : std::vector<std::string>{
           "/../secret", "/%2e%2e/secret", "/sub/..%2f..%2fsecret", "/link", "/beside/secret", "/.env", "/sub/../.env",
           "../secret", "", "/a.js%00", "/" + (folder.path() / "secret").string(), "/" + std::string(5000, 'a')}) {
    EXPECT_THAT(get(target), StartsWith("HTTP/1.1 40")) << target;
  }
  EXPECT_THAT(get("/a.js", {{"accept-encoding", "gzip"}}), EndsWith("plain"));
  EXPECT_THROW(WebRoot{root / "a.js"}, std::runtime_error);
}

TEST_F(WebFiles, OwnCertificatesAreAnnouncedSixDaysAheadAndOutlastARestart) {
  const ServerOptions options{.data_dir = root.string()};
  Certificates certificates{options, now};
  std::vector<std::vector<std::string>> announced;
  for (std::size_t day = 0; day < 20; ++day, now += days{1}) {
    EXPECT_EQ(certificates.refresh(now).has_value(), day > 0 && day % 6 == 0);
    const auto current = certificates.current();
    announced.push_back(current.hashes);
    EXPECT_THAT(announced[day - std::min<std::size_t>(day, 6)], ::testing::Contains(current.hashes.at(0)));
    EXPECT_TRUE(current.expiry > now + days{6} && current.expiry < now + days{13});
  }
  EXPECT_EQ(Certificates(options, now).current().hashes, announced.back());
  EXPECT_NE(Certificates(options, now - days{30}).current().hashes, announced.back());

  write(root / "web-certificates.pem", "Tactus web certificates, version 1\n-----BEGIN CERTIFICATE-----");
  EXPECT_EQ(Certificates(options, now).current().hashes.size(), 2U);
}

TEST_F(WebFiles, OwnCertificatesOutlastTheFirstStartInADataFolderThatDoesNotExistYet) {
  const ServerOptions options{.data_dir = (root / "new" / "data").string()};
  const auto first = Certificates(options, now).current().hashes;
  EXPECT_EQ(Certificates(options, now).current().hashes, first);
}

TEST_F(WebFiles, GivenCertificatesAreReadAgainAndAWrongPairChangesNothing) {
  const auto make = [&](const char* name, days age) {
    const Certificates made{{.data_dir = root.string()}, now - age};
    fs::rename(root / "web-certificates.pem", root / name);
    std::ifstream file{root / name};
    const std::string text{std::istreambuf_iterator<char>{file}, {}};
    return text.substr(0, text.rfind("-----BEGIN CERTIFICATE"));
  };
  const auto older = make("older", days{2});
  const auto newer = make("newer", days{1});
  const ServerOptions options{.web = {.certificate_file = root / "chain", .key_file = root / "key"}};
  EXPECT_THAT([&] { Certificates(options, now); }, ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("chain")));

  write(root / "chain", older);
  write(root / "key", older);
  Certificates certificates{options, now};
  const auto first = certificates.current();
  EXPECT_TRUE(first.hashes.empty());
  EXPECT_FALSE(certificates.refresh(now));

  write(root / "chain", newer);
  EXPECT_EQ(certificates.refresh(now).value().level, LogLevel::warning);
  EXPECT_FALSE(certificates.refresh(now));
  EXPECT_EQ(certificates.current().credentials, first.credentials);
  write(root / "key", newer);
  EXPECT_EQ(certificates.refresh(now).value().level, LogLevel::info);
  EXPECT_EQ(certificates.current().expiry, first.expiry + days{1});
}

}  // namespace
}  // namespace tactus::testing
