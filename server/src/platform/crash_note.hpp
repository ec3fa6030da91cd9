#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "util/bytes.hpp"

namespace tactus {

// What `note_crash` leaves of a process that crashed in a room's game.
struct CrashNote {
  // Nothing for a file that is empty, or is not one.
  [[nodiscard]] static std::optional<CrashNote> decode(Bytes file);

  std::string room;
  std::int64_t frames_follow = 0;
  Buffer frames;  // up to the step that crashed; none if it was in no step
};

// The file for that note, opened ahead so that a signal handler need only write.
class CrashNoteFile {
 public:
  // Empties it. If it cannot be opened, no note is written.
  explicit CrashNoteFile(const std::filesystem::path& path) noexcept;
  CrashNoteFile(const CrashNoteFile&) = delete;
  CrashNoteFile& operator=(const CrashNoteFile&) = delete;
  ~CrashNoteFile();

  // The thread must end before this does.
  void use_on_this_thread() const noexcept;

 private:
  int file_;
};

}  // namespace tactus
