#pragma once

#include <exception>
#include <string>

namespace tactus {

// What was thrown, in words. Call it while handling an exception.
[[nodiscard]] inline std::string current_error() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

}  // namespace tactus
