# For FetchContent and add_subdirectory: builds the library with cargo, and defines ts_sound::shared and
# ts_sound::static as the installed package does.
cmake_minimum_required(VERSION 3.20)
project(ts_sound LANGUAGES C)

find_program(TS_SOUND_CARGO cargo HINTS ENV CARGO_HOME "$ENV{HOME}/.cargo" PATH_SUFFIXES bin REQUIRED)
get_filename_component(rust_tools "${TS_SOUND_CARGO}" DIRECTORY)
find_program(TS_SOUND_RUSTC rustc HINTS "${rust_tools}" REQUIRED)

include(packaging/cmake/rust_target.cmake)
set(matching_targets "")
if(NOT TS_SOUND_TARGET)
  ts_sound_rust_targets(matching_targets)
endif()
set(TS_SOUND_TARGET "${matching_targets}" CACHE STRING "The Rust target to build for; a list for a universal macOS library")
set(TS_SOUND_FEATURES "" CACHE STRING "A list of cargo features to add, such as device")
set(TS_SOUND_PROFILE "" CACHE STRING "The cargo profile; if empty, dev for a Debug build and release for any other")
set(TS_SOUND_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/target" CACHE PATH "Where cargo builds")
if(NOT TS_SOUND_TARGET)
  message(FATAL_ERROR "Set TS_SOUND_TARGET to the Rust target that matches your compiler")
endif()
if(TS_SOUND_PROFILE)
  set(profile "${TS_SOUND_PROFILE}")
elseif(CMAKE_BUILD_TYPE STREQUAL Debug)
  set(profile dev)
else()
  set(profile release)
endif()
string(REGEX REPLACE "^dev$" debug profile_folder "${profile}")
list(JOIN TS_SOUND_FEATURES "," features)
list(GET TS_SOUND_TARGET 0 first_target)

# An empty static library needs the same system libraries as ours, but for those of the sound card.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/empty.rs" "")
separate_arguments(rust_flags NATIVE_COMMAND "$ENV{RUSTFLAGS}")
execute_process(
  COMMAND "${TS_SOUND_RUSTC}" empty.rs --crate-type staticlib --target "${first_target}" ${rust_flags}
          --print native-static-libs=system-libraries
  WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" RESULT_VARIABLE failed ERROR_VARIABLE complaint)
if(failed)
  message(FATAL_ERROR "Rust cannot build for ${first_target}:\n${complaint}")
endif()
file(READ "${CMAKE_CURRENT_BINARY_DIR}/system-libraries" system_libraries)
string(REPLACE " " ";" system_libraries "${system_libraries}")
list(FILTER system_libraries EXCLUDE REGEX "^/defaultlib:")
if(device IN_LIST TS_SOUND_FEATURES AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(PREPEND system_libraries -lasound)
endif()

set(shared_file "${CMAKE_SHARED_LIBRARY_PREFIX}ts_sound${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(static_file "${CMAKE_STATIC_LIBRARY_PREFIX}ts_sound${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(built "${TS_SOUND_TARGET_DIR}/${first_target}/${profile_folder}")
set(import "")
set(own_name "")
set(link_flags "")
# Without a name of its own, a program would look for the library by its path in the build folder.
if(MINGW)
  set(shared_file ts_sound.dll)
  set(import "${built}/libts_sound.dll.a")
elseif(WIN32)
  set(import "${built}/ts_sound.dll.lib")
elseif(APPLE)
  set(own_name "@rpath/${shared_file}")
  set(link_flags "-Clink-arg=-Wl,-install_name,${own_name}")
else()
  set(own_name "${shared_file}")
  set(link_flags "-Clink-arg=-Wl,-soname,${own_name}")
endif()

set(commands "")
foreach(target IN LISTS TS_SOUND_TARGET)
  list(APPEND commands COMMAND "${TS_SOUND_CARGO}" rustc --locked --lib --crate-type cdylib,staticlib
       "--features=${features}" --profile "${profile}" --target ${target} --target-dir "${TS_SOUND_TARGET_DIR}"
       -- ${link_flags})
endforeach()
if(NOT TS_SOUND_TARGET STREQUAL first_target)
  find_program(TS_SOUND_LIPO lipo REQUIRED)
  set(built "${CMAKE_CURRENT_BINARY_DIR}")
  foreach(file ${shared_file} ${static_file})
    list(TRANSFORM TS_SOUND_TARGET PREPEND "${TS_SOUND_TARGET_DIR}/" OUTPUT_VARIABLE parts)
    list(TRANSFORM parts APPEND "/${profile_folder}/${file}")
    list(APPEND commands COMMAND "${TS_SOUND_LIPO}" -create ${parts} -output "${built}/${file}")
  endforeach()
endif()
set(shared "${built}/${shared_file}")
set(static "${built}/${static_file}")

add_custom_target(ts_sound_cargo ${commands}
  BYPRODUCTS "${shared}" "${static}" ${import}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

foreach(kind shared static)
  string(TOUPPER ${kind} type)
  add_library(ts_sound::${kind} ${type} IMPORTED GLOBAL)
  add_dependencies(ts_sound::${kind} ts_sound_cargo)
  set_target_properties(ts_sound::${kind} PROPERTIES
    IMPORTED_LOCATION "${${kind}}"
    INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")
endforeach()
set_target_properties(ts_sound::shared PROPERTIES IMPORTED_IMPLIB "${import}" IMPORTED_SONAME "${own_name}")
set_target_properties(ts_sound::static PROPERTIES INTERFACE_LINK_LIBRARIES "${system_libraries}")
