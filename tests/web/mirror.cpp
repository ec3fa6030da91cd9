#include "mirror.hpp"

#include <tactus/run.hpp>

int main(int argc, char** argv) { return tactus::run<tactus::testing::Mirror>(argc, argv); }
