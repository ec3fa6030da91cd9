#include "recording/desync_file.hpp"

#include "recording/replayer.hpp"
#include "sim/state_compression.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_desync_blocks = 8;

}  // namespace

Buffer encode(const DesyncFile& desync) {
  Buffer file;
  append_file_header(file, desync_format);
  append_block(file, BlockType::setup, desync.setup.tick, encode(desync.setup));
  for (const auto& [tick, state] : desync.client_states)
    append_block(file, BlockType::client_state, tick, compress_state(state));
  for (const auto& [tick, state] : desync.server_states)
    append_block(file, BlockType::state, tick, compress_state(state));
  return file;
}

DesyncFile decode_desync_file(Bytes file) {
  const auto list = read_blocks(file, desync_format);
  DesyncFile desync{read_setup(list, desync_format)};
  if (list.blocks.size() > max_desync_blocks)
    throw desync_format.error(list.blocks[max_desync_blocks].offset, "it has too many blocks");
  for (const auto& block : list.blocks) {
    if (block.type == BlockType::client_state) desync.client_states[block.tick] = decompress_state(block.payload);
    if (block.type == BlockType::state) desync.server_states[block.tick] = decompress_state(block.payload);
  }
  if (desync.server_states.empty() || !desync.client_states.contains(desync.server_states.begin()->first))
    throw desync_format.error(list.cut_at.value_or(file.size()), "it ends before it has both states of one tick");
  return desync;
}

}  // namespace tactus
