tactus_library(core SOURCES game_options.cpp rate.cpp reason.cpp scene.cpp schema.cpp text.cpp tick.cpp)
