#pragma once

namespace tactus {

// A browser has none, and its download is a sixth smaller without the code that writes files.
#ifdef __EMSCRIPTEN__
inline constexpr bool has_file_system = false;
#else
inline constexpr bool has_file_system = true;
#endif

}  // namespace tactus
