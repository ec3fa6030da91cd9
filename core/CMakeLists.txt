tactus_library(core
  SOURCES
    game_options.cpp math.cpp rate.cpp reason.cpp saved_state.cpp tick.cpp vector.cpp
    message/message_codec.cpp message/message_decoder.cpp message/message_table.cpp
    scene/ancestry.cpp scene/record.cpp scene/scene.cpp scene/scene_builder.cpp
    schema/quantise.cpp schema/record_layout.cpp schema/schema.cpp schema/schema_rules.cpp
    util/decimal.cpp util/text.cpp)
target_include_directories(tactus_core SYSTEM PRIVATE ${fast_float_INCLUDE_DIR} ${xxhash_INCLUDE_DIR})

# Whatever links a game inherits these. Fused multiply-adds, reassociation and x87 registers each change the last bits.
if(MSVC)
  target_compile_options(tactus_core PUBLIC /fp:precise $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  return()
endif()
target_compile_options(tactus_core PUBLIC -fno-fast-math -ffp-contract=off)
if(EMSCRIPTEN)
  target_compile_options(tactus_core PUBLIC -fwasm-exceptions)
  target_link_options(tactus_core PUBLIC -fwasm-exceptions)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^i[3-6]86$")
  target_compile_options(tactus_core PUBLIC -msse2 -mfpmath=sse)
endif()
