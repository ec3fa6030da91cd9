// A program written for release 0.1. It must build and pass unchanged against every later one.
#include <iostream>
#include <string_view>

#include "checks.hpp"

int main(int argc, char** argv) try {
  const std::string_view group = argc > 1 ? argv[1] : "";
  if (group == "values") {
    release::check_values();
  } else if (group == "virtual_clock") {
    release::check_on_virtual_clock();
  } else if (group == "real_clock") {
    release::check_on_real_clock();
  } else if (group == "c" && argc == 3) {
    release::check_c_program(argv[2]);
  } else {
    std::cerr << "usage: release_api values | virtual_clock | real_clock | c PROGRAM\n";
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
