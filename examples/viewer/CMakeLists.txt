set(tactus_missing "")
tactus_find_viewer_libraries(QUIET)
if(tactus_missing)
  message(STATUS "tactus-viewer is not built: it needs SDL2 and SDL2_gfx")
  return()
endif()

add_library(tactus_viewer STATIC canvas.cpp controls.cpp panel.cpp stage.cpp viewer.cpp window.cpp)
add_library(tactus::viewer ALIAS tactus_viewer)
tactus_configure(tactus_viewer)
target_include_directories(tactus_viewer INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(tactus_viewer PUBLIC tactus::client PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> fmt::fmt
                                                                  PkgConfig::tactus_sdl PkgConfig::tactus_sdl_gfx)

tactus_example(tactus-viewer main.cpp tactus_viewer ${sample_games})
