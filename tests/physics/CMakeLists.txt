# A game on a physics engine that is not ours. tests/slow/slow_physics.py builds and plays it.
find_package(box2d QUIET)
if(box2d_FOUND)
  add_executable(crates EXCLUDE_FROM_ALL crates.cpp)
  tactus_configure(crates)
  target_link_libraries(crates PRIVATE tactus::cli box2d::box2d)
endif()
