#pragma once

#include <optional>
#include <string>
#include <vector>

#include "util/bytes.hpp"

namespace tactus {

// A save has a name of its own, and a sleeping room's image has the room's.
enum class ImageKind : std::uint8_t { save, sleeping };

// Where room images are kept: in the data folder, or for the harness in memory. Every method may block, and throws
// std::runtime_error.
class ImageShelf {
 public:
  virtual ~ImageShelf() = default;

  // If it fails, what had that name is still there.
  virtual void write(ImageKind kind, const std::string& name, Bytes file) = 0;
  [[nodiscard]] virtual std::optional<Buffer> read(ImageKind kind, const std::string& name) = 0;
  virtual void remove(ImageKind kind, const std::string& name) = 0;
  [[nodiscard]] virtual std::vector<std::string> list(ImageKind kind) = 0;
};

}  // namespace tactus
