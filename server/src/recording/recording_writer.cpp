#include "recording/recording_writer.hpp"

#include <fmt/chrono.h>

#include "platform/files.hpp"
#include "sim/state_compression.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::string_view extension = ".tactus";
constexpr int max_namesakes = 10'000;

// The time, what is harmless of the room's name, and the seed to keep it unique.
std::string file_name(const Recording& recording) {
  auto room = recording.room;
  for (auto& letter : room) {
    const bool plain =
        (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9');
    if (!plain && letter != '-') letter = '_';
  }
  return fmt::format("{:%Y%m%dT%H%M%SZ}-{}-{:016x}{}", fmt::gmtime(std::time(nullptr)), room, recording.seed,
                     extension);
}

// Two runs of the harness have the same seeds, and may well fall in one second. The later names get a number.
std::error_code create_new_file(std::filesystem::path& path) {
  const auto stem = path.stem().string();
  auto error = create_file(path);
  for (int number = 2; error == std::errc::file_exists && number <= max_namesakes; ++number)
    error = create_file(path.replace_filename(fmt::format("{}-{}{}", stem, number, extension)));
  return error;
}

}  // namespace

RecordingWriter::RecordingWriter(const Settings& settings, RateLimitedLog& log)
    : settings_{&settings}, log_{&log}, folder_{settings.options.record} {
  if (const auto error = prepare_folder(folder_)) {
    throw std::runtime_error{"cannot record to " + quote(folder_.string()) + ": " + error.message()};
  }
  used_bytes_ = measure_folder();
}

std::uintmax_t RecordingWriter::measure_folder() const {
  std::uintmax_t bytes = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator entry{folder_, error}, end; !error && entry != end; entry.increment(error)) {
    std::error_code gone;
    const auto size = entry->file_size(gone);
    if (!gone && entry->path().extension() == extension) bytes += size;
  }
  return bytes;
}

void RecordingWriter::add(std::shared_ptr<Recording> recording) {
  auto path = folder_ / file_name(*recording);
  open_.push_back({std::move(recording), std::move(path)});
}

void RecordingWriter::pump() {
  for (auto& open : open_) {
    const bool closed = open.recording->closed;
    write_pieces(open);
    if (open.recording->overflowed && closed) stop(open, "the disk fell too far behind");
    if (!closed) continue;
    // It may have been moved away, or the limit may have been reached before its first block.
    if (std::error_code error; open.begun && std::filesystem::exists(open.path, error))
      open.recording->path = open.path.string();
    ++(open.stopped ? stopped_ : whole_);
    std::exchange(open.recording, nullptr)->finished = true;
  }
  std::erase_if(open_, [](const Open& open) { return !open.recording; });
}

void RecordingWriter::write_pieces(Open& open) {
  auto& recording = *open.recording;
  while (auto piece = recording.pieces.pop()) {
    const bool is_state = piece->type == BlockType::state;
    if (!open.stopped) {
      Buffer block;
      if (!open.begun) append_file_header(block, recording_format, open.recording->version);
      append_block(block, piece->type, piece->tick, is_state ? compress_state(piece->bytes) : piece->bytes);
      append(open, block);
    }
    if (is_state || piece->type == BlockType::frames) {
      static_cast<void>((is_state ? recording.spare_states : recording.spare_frames).push(std::move(piece->bytes)));
    }
  }
}

// The file is opened for each block, so a thousand rooms hold no descriptors.
void RecordingWriter::append(Open& open, Bytes bytes) {
  const auto limit = settings_->options.record_limit_bytes;
  // Somebody may have moved recordings away.
  if (used_bytes_ + bytes.size() > limit) used_bytes_ = measure_folder();
  if (used_bytes_ + bytes.size() > limit)
    return stop(open, fmt::format("the folder is at its limit of {} bytes", limit));

  if (const auto error = open.begun ? std::error_code{} : create_new_file(open.path))
    return stop(open, error.message());
  open.begun = true;
  used_bytes_ += bytes.size();
  if (const auto error = append_to_file(open.path, bytes)) stop(open, error.message());
}

void RecordingWriter::stop(Open& open, const std::string& why) const {
  if (std::exchange(open.stopped, true)) return;
  log_->write({LogLevel::warning, "room no longer recorded", {{"room", open.recording->room}, {"error", why}}},
              Clock::now());
}

}  // namespace tactus
