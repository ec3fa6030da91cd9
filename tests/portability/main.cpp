// Prints the final hash of the recording that it is given, having verified every checksum.
#include <iomanip>
#include <iostream>

#include "arena.hpp"
#include "recording/replayer.hpp"
#include "skirmish.hpp"
#include "swarm.hpp"

int main(int argc, char** argv) {
  using tactus::GameType;
  if (argc != 2) return 2;
  tactus::Replayer replayer{
      tactus::read_whole_file(argv[1]),
      {GameType::of<swarm::Swarm>(), GameType::of<arena::Arena>(), GameType::of<skirmish::Skirmish>()}};
  while (replayer.step()) {
  }
  std::cout << std::hex << std::setw(16) << std::setfill('0') << replayer.hash() << '\n';
}
