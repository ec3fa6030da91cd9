#include "web/web_root.hpp"

#include <fmt/format.h>
#include <http_parser.h>

#include <fstream>
#include <utility>

#include "util/text.hpp"

namespace tactus {
namespace {

namespace fs = std::filesystem;

struct MediaType {
  std::string_view extension;
  const char* type;
};

constexpr auto media_types = std::to_array<MediaType>({
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".json", "application/json"},
    {".map", "application/json"},
    {".webmanifest", "application/manifest+json"},
    {".wasm", "application/wasm"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".gif", "image/gif"},
    {".webp", "image/webp"},
    {".avif", "image/avif"},
    {".ico", "image/x-icon"},
    {".mp3", "audio/mpeg"},
    {".ogg", "audio/ogg"},
    {".wav", "audio/wav"},
    {".mp4", "video/mp4"},
    {".webm", "video/webm"},
    {".woff2", "font/woff2"},
    {".glb", "model/gltf-binary"},
});

const char* media_type_of(const fs::path& file) {
  const auto* found = std::ranges::find(media_types, lower_case(file.extension().string()), &MediaType::extension);
  return found != media_types.end() ? found->type : "application/octet-stream";
}

std::string web_head(int status, const char* type, std::uint64_t body_bytes, std::string_view more_headers) {
  return fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nCache-Control: no-cache\r\n"
      "X-Content-Type-Options: nosniff\r\nConnection: close\r\n{}\r\n",
      status, http_status_str(static_cast<http_status>(status)), type, body_bytes, more_headers);
}

std::string version_of(const fs::path& file) {
  std::error_code ignored;
  return fmt::format("\"{:x}-{:x}\"", fs::file_size(file, ignored),
                     static_cast<std::uint64_t>(fs::last_write_time(file, ignored).time_since_epoch().count()));
}

}  // namespace

std::string web_reply_text(const HttpRequest& request, const HttpReply& reply, std::string_view more_headers) {
  return web_head(reply.status, reply.type, reply.body.size(), more_headers) +
         (request.method == "HEAD" ? "" : reply.body);
}

Buffer Download::next_piece() {
  if (const auto text = std::exchange(head, {}); !text.empty()) return {text.begin(), text.end()};
  Buffer piece(std::min<std::uint64_t>(size - sent, piece_bytes));
  if (piece.empty() || version_of(file) != version) return {};
  std::ifstream in{file, std::ios::binary};
  in.seekg(static_cast<std::streamoff>(std::exchange(sent, sent + piece.size())));
  return in.read(reinterpret_cast<char*>(piece.data()), std::ssize(piece)) ? piece : Buffer{};
}

WebRoot::WebRoot(fs::path folder) : folder_{std::move(folder)} {
  if (std::error_code ignored; !folder_.empty() && !fs::is_directory(folder_, ignored))
    throw std::runtime_error{"the web root " + quote(folder_.string()) + " is not a folder"};
}

// The folder is resolved each time, so that a deploy can point a link at a new one.
fs::path WebRoot::find(const fs::path& relative) const {
  const auto is_hidden = [](const fs::path& part) { return part.native().starts_with('.'); };
  std::error_code ignored;
  const auto root = fs::canonical(folder_, ignored);
  const auto found = fs::canonical(root / relative, ignored);
  const bool is_inside = !root.empty() && std::ranges::mismatch(root, found).in1 == root.end();
  return is_inside && std::ranges::none_of(relative, is_hidden) ? found : fs::path{};
}

Download WebRoot::answer(const HttpRequest& request) const {
  const auto refuse = [&](int status, const char* why, const std::string& more_headers = {}) {
    return Download{web_reply_text(request, {.status = status, .body = why}, more_headers)};
  };
  if (request.method != "GET" && request.method != "HEAD")
    return refuse(405, "this port takes GET and HEAD\n", "Allow: GET, HEAD\r\n");
  if (folder_.empty())
    return refuse(404, "browsers can play here, but the server has no --web-root to serve pages from\n");

  const auto path = percent_decode(request.path());
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return refuse(400, "the path is malformed\n");
  const auto name = fs::path{path.ends_with('/') ? path + "index.html" : path}.relative_path();
  auto file = find(name);
  std::error_code ignored;
  if (fs::is_directory(file, ignored) && !path.ends_with('/')) {
    const auto last = request.path().substr(request.path().rfind('/') + 1);
    return refuse(301, "this is a folder\n", fmt::format("Location: ./{}/\r\n", last));
  }
  if (!fs::is_regular_file(file, ignored) || !std::ifstream{file}) return refuse(404, "there is no such file\n");

  std::string headers = "Vary: Accept-Encoding\r\n";
  const auto packed = find(fs::path{name} += ".gz");
  if (request.header("accept-encoding").find("gzip") != std::string_view::npos &&
      fs::is_regular_file(packed, ignored) &&
      fs::last_write_time(packed, ignored) >= fs::last_write_time(file, ignored)) {
    file = packed;
    headers += "Content-Encoding: gzip\r\n";
  }
  const auto version = version_of(file);
  const auto size = fs::file_size(file, ignored);
  const bool is_cached = request.header("if-none-match") == version;
  return {web_head(is_cached ? 304 : 200, media_type_of(name), size, headers + "ETag: " + version + "\r\n"), file,
          version, 0, is_cached || request.method == "HEAD" ? 0 : size};
}

}  // namespace tactus
