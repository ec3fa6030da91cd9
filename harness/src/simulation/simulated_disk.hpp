#pragma once

#include <array>
#include <map>

#include "recovery/stored_checkpoint.hpp"
#include "saves/image_shelf.hpp"

namespace tactus {

// Stands in for the data folder's room images.
class MemoryShelf final : public ImageShelf {
 public:
  using Files = std::map<std::string, std::string>;

  [[nodiscard]] Files& files(ImageKind kind) noexcept { return files_[static_cast<std::size_t>(kind)]; }

  void write(ImageKind kind, const std::string& name, Bytes file) override { files(kind)[name] = as_text(file); }

  [[nodiscard]] std::optional<Buffer> read(ImageKind kind, const std::string& name) override {
    const auto found = files(kind).find(name);
    if (found == files(kind).end()) return std::nullopt;
    return Buffer{found->second.begin(), found->second.end()};
  }

  void remove(ImageKind kind, const std::string& name) override { files(kind).erase(name); }

  [[nodiscard]] std::vector<std::string> list(ImageKind kind) override {
    std::vector<std::string> names;
    for (const auto& [name, file] : files(kind)) names.push_back(name);
    return names;
  }

 private:
  std::array<Files, 2> files_;
};

// What one simulated server leaves for the next.
struct SimulatedDisk {
  MemoryShelf shelf;
  std::map<std::string, StoredCheckpoint> checkpoints;  // by match id
  std::multimap<std::string, TimePoint> crashes;        // by room
  std::optional<Key> ticket_secret;
  std::map<std::string, std::pair<MovedRoom, TimePoint>> moves;  // by room
};

}  // namespace tactus
