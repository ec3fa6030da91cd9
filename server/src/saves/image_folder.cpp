#include "saves/image_folder.hpp"

#include <curl/curl.h>

#include "platform/files.hpp"
#include "recording/replayer.hpp"
#include "recording/room_image.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::string_view image_extension = ".room";

std::string take_from_curl(char* text) {
  const std::unique_ptr<char, decltype(&curl_free)> owned{text, &curl_free};
  if (!owned) throw std::bad_alloc{};
  return owned.get();
}

std::runtime_error file_error(const char* verb, const std::filesystem::path& path, std::error_code error) {
  return std::runtime_error{std::string{"cannot "} + verb + ' ' + quote(path.string()) + ": " + error.message()};
}

}  // namespace

std::filesystem::path ImageFolder::folder_of(ImageKind kind) const {
  if (data_dir_.empty()) throw std::runtime_error{"the server has no data folder to keep saves in"};
  return data_dir_ / (kind == ImageKind::save ? "saves" : "sleeping");
}

// Percent-encoded, so that any name is one file's, and no other's.
std::filesystem::path ImageFolder::path_of(ImageKind kind, const std::string& name) const {
  return folder_of(kind) / take_from_curl(curl_easy_escape(nullptr, name.c_str(), 0)).append(image_extension);
}

void ImageFolder::write(ImageKind kind, const std::string& name, Bytes file) {
  const auto path = path_of(kind, name);
  auto error = prepare_folder(path.parent_path());
  if (!error) error = replace_private_file(path, file);
  if (error) throw file_error("write", path, error);
}

std::optional<Buffer> ImageFolder::read(ImageKind kind, const std::string& name) {
  const auto path = path_of(kind, name);
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory) return std::nullopt;
  if (!error && size > max_room_image_bytes) error = std::make_error_code(std::errc::file_too_large);
  if (error) throw file_error("read", path, error);
  return read_whole_file(path);
}

void ImageFolder::remove(ImageKind kind, const std::string& name) {
  const auto path = path_of(kind, name);
  if (const auto error = remove_for_good(path)) throw file_error("remove", path, error);
}

std::vector<std::string> ImageFolder::list(ImageKind kind) {
  std::vector<std::string> names;
  if (data_dir_.empty()) return names;
  const auto folder = folder_of(kind);
  std::error_code error;
  for (std::filesystem::directory_iterator entry{folder, error}, end; !error && entry != end; entry.increment(error)) {
    const auto file = entry->path().filename().string();
    if (!file.ends_with(image_extension)) continue;
    const auto stem = file.substr(0, file.size() - image_extension.size());
    auto name = take_from_curl(curl_easy_unescape(nullptr, stem.c_str(), 0, nullptr));
    if (is_name(name) && path_of(kind, name) == entry->path()) names.push_back(std::move(name));
  }
  if (error && error != std::errc::no_such_file_or_directory) throw file_error("list", folder, error);
  return names;
}

}  // namespace tactus
