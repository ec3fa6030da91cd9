# find_package(tactus [COMPONENTS client server viewer]). Without components, it loads the first two, if installed.
#   client  tactus::core, tactus::client, tactus::c and tactus_add_c_library; or under Emscripten, tactus_add_web_client
#   server  those, and tactus::server, tactus::harness and tactus::cli
#   viewer  the client's, and tactus::viewer, which needs SDL2
include(${CMAKE_CURRENT_LIST_DIR}/TactusDependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TactusGames.cmake)
get_filename_component(tactus_prefix ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
if(EMSCRIPTEN) # the JavaScript package as one plain module, for a page without a bundler
  set(tactus_JAVASCRIPT ${tactus_prefix}/share/tactus/tactus.js)
endif()

set(tactus_parts client ${tactus_FIND_COMPONENTS})
if(NOT tactus_FIND_COMPONENTS AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/tactus-server.cmake)
  list(APPEND tactus_parts server)
endif()
list(REMOVE_DUPLICATES tactus_parts)

foreach(tactus_part IN LISTS tactus_parts)
  set(tactus_missing "")
  if(tactus_part MATCHES "^(client|server|viewer)$" AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/tactus-${tactus_part}.cmake)
    cmake_language(CALL tactus_find_${tactus_part}_libraries QUIET)
  else()
    set(tactus_missing "to be installed; the components are client, server and viewer")
  endif()
  if(tactus_missing)
    list(JOIN tactus_missing ", " tactus_missing)
    set(tactus_NOT_FOUND_MESSAGE "The component ${tactus_part} needs ${tactus_missing}")
    set(tactus_FOUND FALSE)
    return()
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/tactus-${tactus_part}.cmake)
  set(tactus_${tactus_part}_FOUND TRUE)
endforeach()
