#pragma once

#include <string>
#include <vector>

#include "util/bytes.hpp"

namespace tactus {

// What one server recorded of a match that was handed over.
struct RecordingPart {
  std::string name;  // for errors
  Buffer file;
};

// Makes one recording of the parts, which may be in any order. Throws std::runtime_error, naming a part that is
// damaged, of another match, or does not begin where the one before it moved on.
[[nodiscard]] Buffer splice_recordings(const std::vector<RecordingPart>& parts);

}  // namespace tactus
