#include "sim/state_compression.hpp"

#include <zstd.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include <tactus/limits.hpp>

namespace tactus {
namespace {

constexpr std::size_t max_frame_header_bytes = 18;
constexpr const char* cannot_decompress = "the saved state does not decompress: ";

std::size_t checked(std::size_t result, const char* failure) {
  if (ZSTD_isError(result) != 0) throw std::runtime_error{std::string{failure} + ZSTD_getErrorName(result)};
  return result;
}

std::size_t stated_size(Bytes packed) {
  // The values that mean "unknown" and "error" are over the limit too.
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > max_state_bytes) throw std::runtime_error{"the saved state is wrong at byte 0: it has no usable size"};
  return static_cast<std::size_t>(size);
}

}  // namespace

Buffer compress_state(Bytes state) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(), &ZSTD_freeCCtx};
  if (!context) throw std::bad_alloc{};
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  Buffer packed(ZSTD_compressBound(state.size()));
  packed.resize(checked(ZSTD_compress2(context.get(), packed.data(), packed.size(), state.data(), state.size()),
                        "the saved state could not be compressed: "));
  return packed;
}

Buffer decompress_state(Bytes packed) {
  Buffer state(stated_size(packed));
  state.resize(checked(ZSTD_decompress(state.data(), state.size(), packed.data(), packed.size()), cannot_decompress));
  return state;
}

StateDecompressor::StateDecompressor() : context_{ZSTD_createDCtx(), &ZSTD_freeDCtx} {
  if (!context_) throw std::bad_alloc{};
}

std::optional<Bytes> StateDecompressor::advance(Bytes packed, bool is_all, std::size_t max_bytes) {
  if (!size_) {
    if (packed.size() < max_frame_header_bytes && !is_all) return std::nullopt;
    size_ = stated_size(packed);
    state_.reserve(*size_);
  }
  if (!finished_) {
    const auto before = made_;
    state_.resize(std::min(before + max_bytes, *size_));
    ZSTD_inBuffer in{packed.data(), packed.size(), used_};
    ZSTD_outBuffer out{state_.data(), state_.size(), before};
    const bool has_input = used_ < packed.size() || is_all;  // the library takes many idle calls for an error
    finished_ = has_input && checked(ZSTD_decompressStream(context_.get(), &out, &in), cannot_decompress) == 0;
    const bool is_stuck = std::exchange(used_, in.pos) == in.pos && out.pos == before;
    made_ = out.pos;
    if (!finished_ && is_stuck && is_all) throw std::runtime_error{cannot_decompress + std::string{"it is cut short"}};
  }
  return finished_ ? std::optional{Bytes{state_}.first(made_)} : std::nullopt;
}

}  // namespace tactus
