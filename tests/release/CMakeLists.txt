# Works as a part of the project, and on its own against an installed package.
if(NOT TARGET tactus::cli)
  cmake_minimum_required(VERSION 3.25)
  project(tactus_release C CXX)
  find_package(tactus 0.1 REQUIRED)
  include(../../cmake/TactusTargets.cmake)
  option(TACTUS_WERROR "Treat warnings as errors" OFF)
  enable_testing()
endif()

add_executable(release_api api/main.cpp api/real_clock.cpp api/values.cpp api/virtual_clock.cpp)
tactus_configure(release_api)
target_link_libraries(release_api PRIVATE tactus::cli tactus::harness)
target_compile_definitions(release_api PRIVATE RELEASE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/0.1")

add_executable(release_c_api api/c_api.c)
tactus_configure(release_c_api)
target_link_libraries(release_c_api PRIVATE tactus::c)
set_target_properties(release_c_api PROPERTIES LINKER_LANGUAGE CXX) # for the runtime of a sanitizer

add_test(NAME release.values COMMAND release_api values)
add_test(NAME release.virtual_clock COMMAND release_api virtual_clock)
add_test(NAME release.real_clock COMMAND release_api real_clock)
add_test(NAME release.c COMMAND release_api c $<TARGET_FILE:release_c_api>)
set_tests_properties(release.real_clock release.c PROPERTIES LABELS real)

if(TARGET tactus)
  add_test(NAME release.binary COMMAND Python3::Interpreter -B -m unittest -v test_release
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(release.binary PROPERTIES LABELS real
    ENVIRONMENT "TACTUS_BINARY=$<TARGET_FILE:tactus>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../e2e")
endif()
