tactus_library(cli
  USES core proto server client harness
  SOURCES
    commands/bots.cpp commands/check.cpp commands/csharp_types.cpp commands/demo.cpp commands/diff.cpp
    commands/game_flags.cpp commands/health.cpp commands/key_watcher.cpp commands/keys.cpp commands/replay.cpp
    commands/run.cpp commands/schema.cpp commands/serve.cpp commands/server_flags.cpp commands/splice.cpp
    commands/web_flags.cpp
    fleet/agones.cpp fleet/fleet_member.cpp fleet/heir_request.cpp
    options/command_line.cpp options/config_file.cpp options/options.cpp options/variables.cpp
    platform/crash_report.cpp platform/process.cpp platform/signals.cpp
    util/log.cpp)
target_compile_definitions(tactus_cli PRIVATE TACTUS_VERSION="${PROJECT_VERSION}")
target_link_libraries(tactus_cli PRIVATE
  "$<BUILD_INTERFACE:CLI11::CLI11;nlohmann_json::nlohmann_json>"
  fmt::fmt PkgConfig::tactus_httplib spdlog::spdlog tomlplusplus::tomlplusplus)
