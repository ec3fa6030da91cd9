#include <tactus/run.hpp>

#include "arena.hpp"
#include "capture.hpp"
#include "hockey.hpp"
#include "skirmish.hpp"
#include "swarm.hpp"

int main(int argc, char** argv) {
  return tactus::run<swarm::Swarm, arena::Arena, skirmish::Skirmish, hockey::Hockey, capture::Capture>(argc, argv);
}
