cmake_minimum_required(VERSION 3.25)
project(coins CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(TACTUS_GIT_URL "" CACHE STRING "Build Tactus from this repository, instead of using an installed one")
set(TACTUS_GIT_TAG main CACHE STRING "The commit, tag or branch to build")
if(TACTUS_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tactus GIT_REPOSITORY ${TACTUS_GIT_URL} GIT_TAG ${TACTUS_GIT_TAG})
  FetchContent_MakeAvailable(tactus)
elseif(NOT TARGET tactus::core)
  find_package(tactus 0.1 REQUIRED)
endif()

add_library(coins_rules STATIC coins.cpp)
target_link_libraries(coins_rules PUBLIC tactus::core)

# Under Emscripten, the build folder becomes a page for the server's --web-root.
if(EMSCRIPTEN)
  tactus_add_web_client(coins_web GAMES Coins HEADERS coins.hpp LINK coins_rules)
  configure_file(index.html . COPYONLY)
  configure_file(page.js . COPYONLY)
  configure_file(${tactus_JAVASCRIPT} . COPYONLY)
  return()
endif()

# For Unity, Godot or Unreal: coins_c/libtactus_c.so, or its like on another platform.
tactus_add_c_library(coins_c GAMES Coins HEADERS coins.hpp LINK coins_rules)
if(NOT TARGET tactus::cli)
  return()
endif()

add_executable(coins server.cpp)
target_link_libraries(coins PRIVATE coins_rules tactus::cli)

add_executable(coins_client client.cpp)
target_link_libraries(coins_client PRIVATE coins_rules tactus::client)

enable_testing()
add_executable(coins_test test.cpp)
target_link_libraries(coins_test PRIVATE coins_rules tactus::harness)
add_test(NAME coins.match COMMAND coins_test)
add_test(NAME coins.determinism COMMAND coins check)
