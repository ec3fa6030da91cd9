#pragma once

#include <filesystem>

#include "saves/image_shelf.hpp"

namespace tactus {

// Keeps each image as a file that only the server's user can read, in a subfolder of the data folder.
class ImageFolder final : public ImageShelf {
 public:
  // Without a data folder, it holds nothing and takes nothing.
  explicit ImageFolder(std::filesystem::path data_dir) : data_dir_{std::move(data_dir)} {}

  void write(ImageKind kind, const std::string& name, Bytes file) override;
  [[nodiscard]] std::optional<Buffer> read(ImageKind kind, const std::string& name) override;
  void remove(ImageKind kind, const std::string& name) override;
  [[nodiscard]] std::vector<std::string> list(ImageKind kind) override;

 private:
  [[nodiscard]] std::filesystem::path folder_of(ImageKind kind) const;
  [[nodiscard]] std::filesystem::path path_of(ImageKind kind, const std::string& name) const;

  std::filesystem::path data_dir_;
};

}  // namespace tactus
