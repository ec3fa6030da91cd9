#include <algorithm>
#include <stdexcept>

#include <tactus/link.hpp>

#include "recording/replayer.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_quoted_bytes = 40;

std::shared_ptr<const std::vector<std::uint32_t>> parse_chances(std::string_view text, const std::string& name) {
  const auto fault = [&](std::size_t line, const std::string& what) {
    return std::invalid_argument{"the link trace " + name + ", line " + std::to_string(line) + ": " + what};
  };
  if (text.find('\0') != std::string_view::npos) throw fault(1, "this is not UTF-8 text; is it UTF-16, or compressed?");

  std::vector<std::uint32_t> chances;
  std::size_t last_line = 1;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const auto end = std::min(text.find_first_of("\r\n"), text.size());
    const auto entry = trim(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    if (entry.empty()) continue;

    const auto time = parse_number<std::uint32_t>(entry);
    if (!time) {
      throw fault(line, quote(clip_text(entry, max_quoted_bytes)) +
                            " is not a whole number of milliseconds, from 0 to 4294967295");
    }
    if (!chances.empty() && *time < chances.back())
      throw fault(line, std::to_string(*time) + " follows " + std::to_string(chances.back()) + ", so it is not sorted");
    chances.push_back(*time);
    last_line = line;
  }
  if (chances.empty()) throw fault(1, "it is empty, and needs a millisecond on each line");
  if (chances.back() == 0) throw fault(last_line, "the last time is the length of the trace, and must be above 0");
  return std::make_shared<const std::vector<std::uint32_t>>(std::move(chances));
}

std::shared_ptr<const std::vector<std::uint32_t>> read_chances(std::filesystem::path path, const char* suffix) try {
  path += suffix;
  return parse_chances(as_text(read_whole_file(path)), quote(path.string()));
} catch (const std::runtime_error& error) {
  throw std::invalid_argument{error.what() +
                              std::string{"; a link trace is two unpacked files, STEM.up and STEM.down"}};
}

}  // namespace

LinkTrace LinkTrace::read(const std::filesystem::path& stem) {
  auto up = read_chances(stem, ".up");
  return {std::move(up), read_chances(stem, ".down")};
}

LinkTrace LinkTrace::parse(std::string_view up, std::string_view down) {
  auto up_chances = parse_chances(up, "up");
  return {std::move(up_chances), parse_chances(down, "down")};
}

}  // namespace tactus
