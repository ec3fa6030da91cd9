#include "sim/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "sim/state_layout.hpp"

namespace tactus {
namespace {

void add_part(Digest& digest, std::size_t index, std::string_view name, std::uint64_t hash, std::size_t size) noexcept {
  digest.parts[index] = static_cast<std::uint32_t>(hash);
  digest.whole = XXH3_64bits_withSeed(name.data(), name.size(), digest.whole ^ hash);
  digest.state_bytes += part_header_bytes(name) + size;
}

}  // namespace

std::uint64_t hash_bytes(Bytes bytes) noexcept { return XXH3_64bits(bytes.data(), bytes.size()); }

Digest digest_of(Bytes state) noexcept {
  Digest digest;
  each_part(state, [&](std::size_t index, std::string_view name, Bytes values) {
    add_part(digest, index, name, hash_bytes(values), values.size());
  });
  return digest;
}

std::string differing_part(Bytes state, const PartHashes& ours, const PartHashes& theirs) {
  const auto first = static_cast<std::size_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
  std::string found;
  each_part(state, [&](std::size_t index, std::string_view name, Bytes /*values*/) {
    if (index == first) found = name;
  });
  return found;
}

struct Digester::Stream {
  XXH3_state_t state;
};

Digester::Digester() = default;
Digester::Digester(Digester&& other) noexcept = default;
Digester& Digester::operator=(Digester&& other) noexcept = default;
Digester::~Digester() = default;

std::optional<std::size_t> Digester::keep(std::size_t index, std::string_view name, std::uint64_t revision) {
  const auto& part = parts_[index];
  if (part.revision != revision) return std::nullopt;
  add_part(digest_, index, name, part.hash, part.size);
  return part.size;
}

void Digester::begin(std::size_t index, std::string_view name) {
  index_ = index;
  name_ = name;
  parts_[index] = {};
}

void Digester::add(Bytes values) {
  if (!stream_) stream_ = std::make_unique<Stream>();
  auto& size = parts_[index_].size;
  if (size == 0) XXH3_64bits_reset(&stream_->state);
  XXH3_64bits_update(&stream_->state, values.data(), values.size());
  size += values.size();
}

void Digester::end(Bytes last_values, std::uint64_t revision) {
  auto& part = parts_[index_];
  if (part.size == 0) {
    part = {revision, hash_bytes(last_values), last_values.size()};
  } else {
    add(last_values);
    part = {revision, XXH3_64bits_digest(&stream_->state), part.size};
  }
  add_part(digest_, index_, name_, part.hash, part.size);
}

}  // namespace tactus
