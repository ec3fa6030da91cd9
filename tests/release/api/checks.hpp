#pragma once

#include <cmath>
#include <stdexcept>
#include <string>

namespace release {

void check_values();
void check_on_virtual_clock();
void check_on_real_clock();
void check_c_program(std::string program);

// Throws, since what follows a failed check may rely on it.
inline void expect(bool holds, const char* file, int line, const char* condition) {
  if (!holds) throw std::runtime_error{std::string{file} + ":" + std::to_string(line) + ": expected " + condition};
}

template <class Error, class Action>
[[nodiscard]] bool throws(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const Error&) {
    return true;
  }
  return false;
}

[[nodiscard]] inline bool near(double value, double wanted, double margin) {
  return std::abs(value - wanted) <= margin;
}

template <class Enum>
[[nodiscard]] constexpr int code(Enum value) {
  return static_cast<int>(value);
}

}  // namespace release

#define EXPECT(...) release::expect(static_cast<bool>(__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)
#define EXPECT_THROWS(Error, ...) EXPECT(release::throws<Error>([&] { return __VA_ARGS__; }))
