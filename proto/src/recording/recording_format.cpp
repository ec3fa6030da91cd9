#include "recording/recording_format.hpp"

#include "sim/digest.hpp"
#include "util/bits.hpp"

namespace tactus {
namespace {

// The type, the tick, the payload's length and the payload's hash. A hash of these follows, so that a damaged length is
// never taken for a file that was cut off.
constexpr std::size_t fields_bytes = 1 + 6 + 4 + 4;
constexpr std::size_t block_header_bytes = fields_bytes + 4;

BitWriter extend(Buffer& file, std::size_t bytes) {
  file.resize(file.size() + bytes);
  return BitWriter{MutableBytes{file}.last(bytes)};
}

std::uint64_t short_hash(Bytes bytes) noexcept { return low_bits(hash_bytes(bytes), 32); }

}  // namespace

void append_file_header(Buffer& file, const FileFormat& format, std::uint32_t version) {
  auto out = extend(file, format.magic.size() + 4);
  out.bytes(as_bytes(format.magic));
  out.bits(version, 32);
}

void append_block(Buffer& file, BlockType type, std::int64_t tick, Bytes payload) {
  auto out = extend(file, block_header_bytes + payload.size());
  out.bits(static_cast<std::uint8_t>(type), 8);
  out.bits(static_cast<std::uint64_t>(tick), 48);
  out.bits(payload.size(), 32);
  out.bits(short_hash(payload), 32);
  out.bits(short_hash(out.finish()), 32);
  out.bytes(payload);
}

BlockList read_blocks(Bytes file, const FileFormat& format) {
  BitReader in{file};
  if (as_text(in.view(format.magic.size())) != format.magic)
    throw format.error(0, "it does not begin as a Tactus " + std::string{format.name} + " does");
  if (const auto version = in.bits(32); in.ok() && (version < 1 || version > format.newest_version)) {
    throw format.error(format.magic.size(), "it has format version " + std::to_string(version) +
                                                ", and this release reads up to version " +
                                                std::to_string(format.newest_version));
  }

  BlockList list;
  while (in.bytes_left() > 0) {
    const auto offset = file.size() - in.bytes_left();
    const auto fields = in.view(fields_bytes);
    const auto fields_hash = in.bits(32);
    if (in.ok() && fields_hash != short_hash(fields)) throw format.error(offset, "a block's header is damaged");

    BitReader header{fields};
    const auto type = static_cast<BlockType>(header.bits(8));
    const auto tick = static_cast<std::int64_t>(header.bits(48));
    const auto payload = in.view(static_cast<std::size_t>(header.bits(32)));
    if (!in.ok()) {
      list.cut_at = offset;
      break;
    }
    if (header.bits(32) != short_hash(payload)) throw format.error(offset, "a block is damaged");
    list.blocks.push_back({type, tick, payload, offset});
  }
  return list;
}

std::runtime_error FileFormat::error(std::size_t offset, const std::string& what) const {
  return std::runtime_error{"the " + std::string{name} + " is wrong at byte " + std::to_string(offset) + ": " + what};
}

}  // namespace tactus
