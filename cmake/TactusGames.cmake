# The two functions that build a studio's games into a client. Each takes:
#
#   NAME [GAMES Class...] [HEADERS file...] [LINK library...]

# Gives the target a source that defines tactus::detail::linked_games.
function(tactus_link_games name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GAMES;HEADERS;LINK")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${name}: GAMES, HEADERS or LINK must come before ${arg_UNPARSED_ARGUMENTS}.")
  endif()
  list(TRANSFORM arg_HEADERS REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN arg_HEADERS "" includes)
  list(TRANSFORM arg_GAMES REPLACE ".+" "GameType::of<::\\0>()")
  list(JOIN arg_GAMES ", " games)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_games.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <tactus/detail/linked_games.hpp>
@includes@std::vector<tactus::GameType> tactus::detail::linked_games() { return {@games@}; }
]])
  target_sources(${name} PRIVATE ${source})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
endfunction()

# Makes NAME/libtactus_c.so, or its like on another platform: the C API with the given games in it, for prediction,
# lockstep, playback and offline play. It has the file name of the plain library, so that it can take its place.
function(tactus_add_c_library name)
  add_library(${name} SHARED)
  tactus_link_games(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE tactus::c_objects)
  target_include_directories(${name} INTERFACE
    $<BUILD_INTERFACE:$<TARGET_PROPERTY:tactus::c_objects,INTERFACE_INCLUDE_DIRECTORIES>>)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME tactus_c CXX_VISIBILITY_PRESET hidden)
  foreach(file_type IN ITEMS ARCHIVE LIBRARY RUNTIME)
    set_target_properties(${name} PROPERTIES ${file_type}_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  endforeach()

  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GAMES;HEADERS;LINK")
  foreach(library IN LISTS arg_LINK)
    if(TARGET ${library})
      get_target_property(type ${library} TYPE)
      get_target_property(aliased ${library} ALIASED_TARGET)
      if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$" AND NOT aliased)
        set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
      endif()
    endif()
  endforeach()

  # Hidden visibility alone would leave the templates of the standard library exported.
  if(WIN32)
    set_target_properties(${name} PROPERTIES PREFIX "")
  elseif(APPLE)
    target_link_options(${name} PRIVATE "-Wl,-exported_symbol,_tactus_*")
  else()
    file(CONFIGURE OUTPUT ${name}.map CONTENT "{ global: tactus_*; local: *; };\n")
    target_link_options(${name} PRIVATE -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  endif()
endfunction()

# Under Emscripten, makes NAME.wasm: the client for browsers, with the given games in it, for prediction and lockstep.
# The JavaScript package loads it through its option `wasm`.
function(tactus_add_web_client name)
  if(NOT EMSCRIPTEN)
    message(FATAL_ERROR "tactus_add_web_client needs Emscripten. Configure the project with emcmake.")
  endif()
  add_executable(${name})
  tactus_link_games(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm)
  target_link_libraries(${name} PRIVATE tactus::web)
  # The package brings the few things that the module needs, so it has no JavaScript of its own.
  target_link_options(${name} PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB
    -sSTACK_SIZE=1MB -sWARN_ON_UNDEFINED_SYMBOLS=0 LINKER:--undefined=tactus_web_open)
endfunction()
