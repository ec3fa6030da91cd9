#include <tactus/run.hpp>

#include "skirmish.hpp"
#include "swarm.hpp"

int main(int argc, char** argv) { return tactus::run<swarm::Swarm, skirmish::Skirmish>(argc, argv); }
