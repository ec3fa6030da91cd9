# Under Emscripten, makes NAME.wasm: the client for browsers, with the given games in it, for prediction and lockstep.
# The JavaScript package loads it through its option `wasm`.
#
#   tactus_add_web_client(NAME [GAMES Class...] [HEADERS file...] [LINK library...])
function(tactus_add_web_client name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GAMES;HEADERS;LINK")
  if(NOT EMSCRIPTEN)
    message(FATAL_ERROR "tactus_add_web_client needs Emscripten. Configure the project with emcmake.")
  endif()
  list(TRANSFORM arg_HEADERS REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN arg_HEADERS "" includes)
  list(TRANSFORM arg_GAMES REPLACE ".+" "GameType::of<::\\0>()")
  list(JOIN arg_GAMES ", " games)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_games.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
       "#include <tactus/web.hpp>\n@includes@std::vector<tactus::GameType> tactus::web_games() { return {@games@}; }\n")

  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE tactus::web ${arg_LINK})
  # The package brings the few things that the module needs, so it has no JavaScript of its own.
  target_link_options(${name} PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB
    -sSTACK_SIZE=1MB -sWARN_ON_UNDEFINED_SYMBOLS=0 LINKER:--undefined=tactus_web_open)
endfunction()
