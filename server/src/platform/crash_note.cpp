#include "platform/crash_note.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <tactus/server.hpp>

#include "util/bits.hpp"
#include "util/running_room.hpp"

namespace tactus {
namespace {

constexpr std::string_view crash_note_magic = "TACTUSC1";

thread_local int crash_note_file = -1;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

std::optional<CrashNote> CrashNote::decode(Bytes file) {
  BitReader in{file};
  if (as_text(in.view(crash_note_magic.size())) != crash_note_magic) return std::nullopt;
  CrashNote note{std::string{as_text(in.view(in.bits(8)))}, static_cast<std::int64_t>(in.bits(48))};
  const auto frames = in.rest();
  note.frames.assign(frames.begin(), frames.end());
  return in.ok() ? std::optional{note} : std::nullopt;
}

CrashNoteFile::CrashNoteFile(const std::filesystem::path& path) noexcept
    : file_{open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_TRUNC | O_NOFOLLOW, 0600)} {}

CrashNoteFile::~CrashNoteFile() {
  if (file_ >= 0) close(file_);
}

void CrashNoteFile::use_on_this_thread() const noexcept { crash_note_file = file_; }

// The kernel copies the frames, so if the game has spoilt their address, that is an error and no second fault.
void note_crash() noexcept {
  const auto room = running_room.name.view();
  if (crash_note_file < 0 || room.empty()) return;
  std::array<std::uint8_t, crash_note_magic.size() + 1 + max_name_bytes + 6> head{};
  BitWriter out{head};
  out.bytes(as_bytes(crash_note_magic));
  out.bits(room.size(), 8);
  out.bytes(as_bytes(room));
  out.bits(static_cast<std::uint64_t>(running_frames.follow), 48);
  for (const auto part : {Bytes{out.finish()}, running_frames.bytes}) {
    if (write(crash_note_file, part.data(), part.size()) < 0) return;
  }
}

}  // namespace tactus
