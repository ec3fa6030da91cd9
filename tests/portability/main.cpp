// Prints the final hash of the recording that it is given, having verified every checksum and the golden values of the
// mathematics.
#include <iomanip>
#include <iostream>

#include "arena.hpp"
#include "capture.hpp"
#include "golden_math.hpp"
#include "hockey.hpp"
#include "recording/replayer.hpp"
#include "skirmish.hpp"
#include "swarm.hpp"

int main(int argc, char** argv) {
  using tactus::GameType;
  if (argc != 2) return 2;
  if (tactus::testing::hash_of_math() != tactus::testing::golden_math_hash) {
    std::cerr << "the mathematics does not have its golden values\n";
    return 1;
  }
  tactus::Replayer replayer{
      tactus::read_whole_file(argv[1]),
      {GameType::of<swarm::Swarm>(), GameType::of<arena::Arena>(), GameType::of<skirmish::Skirmish>(),
       GameType::of<hockey::Hockey>(), GameType::of<capture::Capture>()}};
  while (replayer.step()) {
  }
  std::cout << std::hex << std::setw(16) << std::setfill('0') << replayer.hash() << '\n';
}
