#ifdef __EMSCRIPTEN__
#include <unistd.h>
#else
#include <sodium.h>
#endif

#include <stdexcept>

#include "crypto/primitives.hpp"

namespace tactus {

#ifdef __EMSCRIPTEN__

// Here it has no choice of code to make, and its source of random bytes would need Emscripten's JavaScript.
bool start_sodium() noexcept { return true; }

Entropy system_entropy() {
  return [](MutableBytes into) {
    if (getentropy(into.data(), into.size()) != 0) throw std::runtime_error{"the browser gives no random bytes"};
  };
}

#else

bool start_sodium() noexcept {
  static const bool has_started = sodium_init() >= 0;
  return has_started;
}

Entropy system_entropy() {
  if (!start_sodium()) throw std::runtime_error{"libsodium could not start"};
  return [](MutableBytes into) { randombytes_buf(into.data(), into.size()); };
}

#endif

}  // namespace tactus
