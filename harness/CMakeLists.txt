tactus_library(harness
  USES core proto server client
  SOURCES
    bot.cpp bot_fleet.cpp determinism.cpp display_clock.cpp harness.cpp link.cpp link_trace.cpp
    simulated_server.cpp simulated_thread.cpp)
