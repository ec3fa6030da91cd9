add_library(tactus_swarm STATIC swarm/swarm.cpp)
tactus_configure(tactus_swarm)
target_include_directories(tactus_swarm PUBLIC swarm)
target_link_libraries(tactus_swarm PUBLIC tactus::core)

add_executable(tactus tactus/main.cpp)
tactus_configure(tactus)
target_link_libraries(tactus PRIVATE tactus::cli tactus_swarm)
set_target_properties(tactus PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
