#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "features/features.hpp"
#include "util/bytes.hpp"

// The container of .tactus, .desync and .room files. docs/recordings.md describes it.
namespace tactus {

struct FileFormat {
  std::string_view magic;
  std::uint32_t newest_version = 1;
  std::string_view name;

  [[nodiscard]] std::runtime_error error(std::size_t offset, const std::string& what) const;
};

inline constexpr FileFormat recording_format{"TACTUSRC", 3, "recording"};
inline constexpr FileFormat desync_format{"TACTUSDS", 1, "desync file"};
inline constexpr FileFormat room_image_format{"TACTUSIM", 1, "room image"};

enum class BlockType : std::uint8_t {
  setup = 1,
  frames,
  state,
  end,
  fatal_frame,
  client_state,
  room_record,
  logged_frames
};

struct Block {
  BlockType type = BlockType::setup;
  std::int64_t tick = 0;  // the tick that the match had reached where the block begins
  Bytes payload;
  std::size_t offset = 0;  // in the file
};

// The oldest that can hold a match with these features, so that as many releases as possible can read it.
[[nodiscard]] constexpr std::uint32_t recording_version_for(Features features, bool has_first_state) noexcept {
  if (has_first_state) return 3;
  return features.has(Feature::drawn_ticks) || features.has(Feature::backend_messages) ? 2 : 1;
}

void append_file_header(Buffer& file, const FileFormat& format = recording_format, std::uint32_t version = 1);
void append_block(Buffer& file, BlockType type, std::int64_t tick, Bytes payload);

struct BlockList {
  std::vector<Block> blocks;
  std::optional<std::size_t> cut_at;  // where a block begins that the file ends inside
};

// Throws the format's error for a file that is of another, is from a later release, or is damaged.
[[nodiscard]] BlockList read_blocks(Bytes file, const FileFormat& format = recording_format);

}  // namespace tactus
