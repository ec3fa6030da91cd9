#pragma once

#include <filesystem>

#include "http/http_message.hpp"
#include "util/bytes.hpp"

namespace tactus {

// The reply to one request for a file. It holds no descriptor, and no more than a piece of the file.
struct Download {
  static constexpr std::size_t piece_bytes = std::size_t{64} << 10U;

  // First the head, then the body, and empty at the end or if the file has changed meanwhile. It blocks.
  [[nodiscard]] Buffer next_piece();

  std::string head;
  std::filesystem::path file;
  std::string version;  // as in its ETag
  std::uint64_t sent = 0;
  std::uint64_t size = 0;
};

// The folder whose files the gateway serves.
class WebRoot {
 public:
  // Empty for none. Throws std::runtime_error if it is no folder.
  explicit WebRoot(std::filesystem::path folder);

  // No path leads out of the folder, by dots or by a link, nor to a name that begins with a dot. It blocks.
  [[nodiscard]] Download answer(const HttpRequest& request) const;

 private:
  // Empty if there is none.
  [[nodiscard]] std::filesystem::path find(const std::filesystem::path& relative) const;

  std::filesystem::path folder_;
};

// A whole reply, after which the connection closes. Each of the further headers ends with its line.
[[nodiscard]] std::string web_reply_text(const HttpRequest& request, const HttpReply& reply,
                                         std::string_view more_headers = {});

}  // namespace tactus
