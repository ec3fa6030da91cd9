# What `cmake --install` puts in a prefix, and `cpack` in a .deb.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tactus)

function(tactus_install part)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TARGETS;FOLDERS")
  foreach(name IN LISTS arg_TARGETS)
    set_target_properties(tactus_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS tactus_${name} EXPORT tactus-${part} OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/tactus
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
  install(EXPORT tactus-${part} NAMESPACE tactus:: DESTINATION ${package_folder})
  list(TRANSFORM arg_FOLDERS APPEND /include/)
  install(DIRECTORY ${arg_FOLDERS} TYPE INCLUDE)
endfunction()

if(EMSCRIPTEN)
  tactus_install(client TARGETS core messages proto client web FOLDERS core proto client-sdk)
else()
  tactus_install(client TARGETS core messages proto client c_objects c FOLDERS core proto client-sdk)
endif()
if(TACTUS_SERVER)
  tactus_install(server TARGETS server harness cli FOLDERS server harness cli)
  install(DIRECTORY deploy/grafana deploy/prometheus DESTINATION ${CMAKE_INSTALL_DATADIR}/tactus)
  install(DIRECTORY examples/starter DESTINATION ${CMAKE_INSTALL_DATADIR}/tactus PATTERN build EXCLUDE)
endif()
if(TARGET tactus AND TACTUS_SERVER)
  install(TARGETS tactus)
endif()
if(TARGET tactus-viewer)
  install(TARGETS tactus-viewer)
  set_target_properties(tactus_viewer PROPERTIES EXPORT_NAME viewer)
  install(TARGETS tactus_viewer EXPORT tactus-viewer INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tactus/viewer)
  install(EXPORT tactus-viewer NAMESPACE tactus:: DESTINATION ${package_folder})
  install(FILES examples/viewer/viewer.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tactus/viewer)
endif()

# A later release serves every program that was written for an earlier one.
write_basic_package_version_file(tactus-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tactus-config.cmake cmake/TactusDependencies.cmake cmake/TactusGames.cmake
        ${PROJECT_BINARY_DIR}/tactus-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tactus authors")
set(CPACK_PACKAGE_DESCRIPTION "The libraries, their headers and CMake package, and a server and a viewer with sample games.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
# Each of these brings its shared library, which is all that the programs need.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pkg-config, libprotobuf-dev, libsodium-dev, libzstd-dev")
if(TACTUS_SERVER)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libfmt-dev, libspdlog-dev, libtomlplusplus-dev, prometheus-cpp-dev"
         ", libcurl4-openssl-dev | libcurl-dev, libhttp-parser-dev, libsqlite3-dev"
         ", libgnutls28-dev, libnghttp3-dev, libngtcp2-dev, libngtcp2-crypto-gnutls-dev, libwslay-dev"
         ", libcpp-httplib-dev, libssl-dev, zlib1g-dev, libbrotli-dev")
endif()
# Only the viewer needs SDL2, which a server should be able to do without.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, cmake, make, libsdl2-dev, libsdl2-gfx-dev")
include(CPack)
