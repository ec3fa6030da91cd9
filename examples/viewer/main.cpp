#include "arena.hpp"
#include "capture.hpp"
#include "hockey.hpp"
#include "skirmish.hpp"
#include "swarm.hpp"
#include "viewer.hpp"

int main(int argc, char** argv) {
  using tactus::GameType;
  return viewer::run({GameType::of<swarm::Swarm>(), GameType::of<arena::Arena>(), GameType::of<skirmish::Skirmish>(),
                      GameType::of<hockey::Hockey>(), GameType::of<capture::Capture>()},
                     argc, argv);
}
