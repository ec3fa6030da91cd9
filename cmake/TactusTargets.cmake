# Gives a target of this project its language level and warnings.
function(tactus_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${TACTUS_WERROR})
  if(MSVC)
    # The sources are UTF-8, and 5030 is about the attributes that are meant for other compilers.
    target_compile_options(${target} PRIVATE /W3 /wd5030 /utf-8 /permissive- /bigobj)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion
    "$<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast;-Wnon-virtual-dtor>"
    # Option structs are meant to be filled in part.
    -Wno-missing-field-initializers
    # In a batch, GCC takes each source for a header.
    $<$<AND:$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>,$<COMPILE_LANG_AND_ID:CXX,GNU>>:-Wno-subobject-linkage>)
endfunction()

# Lets a static library go into a shared one, which then exports nothing of it.
function(tactus_allow_in_plugins target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

# Declares the library of one folder, as tactus::NAME. Users see only its include/. Its src/ is visible to the
# folders that name it under USES, so an include against the direction of the layout does not compile.
function(tactus_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  list(TRANSFORM arg_SOURCES PREPEND src/)
  add_library(tactus_${name} STATIC ${arg_SOURCES})
  add_library(tactus::${name} ALIAS tactus_${name})
  tactus_configure(tactus_${name})
  target_include_directories(tactus_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
  tactus_allow_in_plugins(tactus_${name})

  add_library(tactus_${name}_internal INTERFACE)
  target_include_directories(tactus_${name}_internal INTERFACE src)
  target_link_libraries(tactus_${name}_internal INTERFACE tactus_${name})

  foreach(used IN LISTS arg_USES)
    target_link_libraries(tactus_${name} PUBLIC tactus_${used} PRIVATE $<BUILD_INTERFACE:tactus_${used}_internal>)
  endforeach()
endfunction()
