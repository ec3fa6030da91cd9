#include <tactus/run.hpp>

#include "swarm.hpp"

int main(int argc, char** argv) { return tactus::run<swarm::Swarm>(argc, argv); }
