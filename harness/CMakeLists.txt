tactus_library(harness
  USES core proto server client
  SOURCES
    bots/bot.cpp bots/bot_fleet.cpp bots/display_clock.cpp
    check/determinism.cpp
    links/link.cpp links/link_trace.cpp
    platform/websocket_transport.cpp
    simulation/harness.cpp simulation/simulated_server.cpp simulation/simulated_thread.cpp simulation/world.cpp)
