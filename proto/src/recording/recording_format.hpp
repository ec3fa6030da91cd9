#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "util/bytes.hpp"

// The container of a .tactus file. docs/recordings.md describes it.
namespace tactus {

inline constexpr std::uint32_t recording_version = 1;

enum class BlockType : std::uint8_t { setup = 1, frames, state, end };

struct Block {
  BlockType type = BlockType::setup;
  std::int64_t tick = 0;  // the tick that the match had reached where the block begins
  Bytes payload;
  std::size_t offset = 0;  // in the file
};

void append_file_header(Buffer& file);
void append_block(Buffer& file, BlockType type, std::int64_t tick, Bytes payload);

struct BlockList {
  std::vector<Block> blocks;
  std::optional<std::size_t> cut_at;  // where a block begins that the file ends inside
};

// Throws the error below for a file that is not a recording, is from a later release, or is damaged.
[[nodiscard]] BlockList read_blocks(Bytes file);

[[nodiscard]] std::runtime_error recording_error(std::size_t offset, const std::string& what);

}  // namespace tactus
