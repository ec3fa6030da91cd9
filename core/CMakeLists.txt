tactus_library(core
  SOURCES game_options.cpp math.cpp rate.cpp reason.cpp saved_state.cpp scene.cpp schema.cpp text.cpp tick.cpp)

# Whatever links a game inherits these. Fused multiply-adds, reassociation and x87 registers each change the last bits.
target_compile_options(tactus_core PUBLIC -fno-fast-math -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^i[3-6]86$")
  target_compile_options(tactus_core PUBLIC -msse2 -mfpmath=sse)
endif()
