function(tactus_example name source)
  add_executable(${name} ${source})
  tactus_configure(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

foreach(game IN ITEMS arena capture hockey skirmish swarm)
  add_library(tactus_${game} STATIC ${game}/${game}.cpp)
  tactus_configure(tactus_${game})
  target_include_directories(tactus_${game} PUBLIC ${game})
  target_link_libraries(tactus_${game} PUBLIC tactus::core)
  list(APPEND sample_games tactus_${game})
endforeach()

set(samples GAMES arena::Arena capture::Capture hockey::Hockey skirmish::Skirmish swarm::Swarm
  HEADERS arena.hpp capture.hpp hockey.hpp skirmish.hpp swarm.hpp LINK ${sample_games})
if(EMSCRIPTEN)
  tactus_add_web_client(tactus)
  tactus_add_web_client(samples ${samples})
  return()
endif()

tactus_add_c_library(tactus_samples ${samples})
tactus_example(tactus-player clients/player.cpp tactus::client ${sample_games})
tactus_example(tactus-c-player clients/player.c tactus::c)
set_target_properties(tactus-c-player PROPERTIES LINKER_LANGUAGE CXX) # for the runtime of a sanitizer
if(NOT TACTUS_SERVER)
  return()
endif()

tactus_example(tactus tactus/main.cpp tactus::cli ${sample_games})

option(TACTUS_VIEWER "Build tactus-viewer if SDL2 is installed" ON)
if(TACTUS_VIEWER)
  add_subdirectory(viewer)
endif()

# The starter is a project of its own. Here it is only checked.
if(TACTUS_TESTS)
  add_subdirectory(starter)
  foreach(target IN ITEMS coins_rules coins coins_client coins_test)
    tactus_configure(${target})
  endforeach()
endif()
