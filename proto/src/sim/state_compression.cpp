#include "sim/state_compression.hpp"

#include <zstd.h>

#include <memory>
#include <stdexcept>
#include <string>

#include <tactus/limits.hpp>

namespace tactus {
namespace {

std::size_t checked(std::size_t result, const char* failure) {
  if (ZSTD_isError(result) != 0) throw std::runtime_error{std::string{failure} + ZSTD_getErrorName(result)};
  return result;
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
  // The values that mean "unknown" and "error" are over the limit too.
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > max_state_bytes) throw std::runtime_error{"the saved state is wrong at byte 0: it has no usable size"};
  Buffer state(static_cast<std::size_t>(size));
  state.resize(checked(ZSTD_decompress(state.data(), state.size(), packed.data(), packed.size()),
                       "the saved state does not decompress: "));
  return state;
}

}  // namespace tactus
