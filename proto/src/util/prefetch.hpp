#pragma once

#include <cstddef>
#include <span>

// Between one tick and the next, the kernel and the other rooms push a room out of the cache. A miss that is waited for
// costs as much as twenty that overlap, so code that is about to use cold memory asks for all of it first.
namespace tactus {

inline constexpr std::size_t cache_line_bytes = 64;

inline void prefetch_line([[maybe_unused]] const void* address) noexcept {
#ifdef __GNUC__
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches to have no effect, and drops the calls to it.
  asm volatile("");
#endif
}

template <class T>
void prefetch_all(std::span<T> items) noexcept {
  const auto bytes = std::as_bytes(items);
  for (std::size_t at = 0; at < bytes.size(); at += cache_line_bytes) prefetch_line(&bytes[at]);
  if (!bytes.empty()) prefetch_line(&bytes.back());
}

// The object itself, and not what it points to.
template <class Object>
void prefetch_object(const Object& object) noexcept {
  prefetch_all(std::span{&object, 1});
}

}  // namespace tactus
