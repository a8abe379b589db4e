# For FetchContent and add_subdirectory: builds the library with cargo, and defines ts_sound::shared and
# ts_sound::static as the installed package does.
cmake_minimum_required(VERSION 3.20)
project(ts_sound LANGUAGES C)

find_program(TS_SOUND_CARGO cargo HINTS ENV CARGO_HOME "$ENV{HOME}/.cargo" PATH_SUFFIXES bin REQUIRED)
get_filename_component(rust_tools "${TS_SOUND_CARGO}" DIRECTORY)
find_program(TS_SOUND_RUSTC rustc HINTS "${rust_tools}" REQUIRED)

if(WIN32)
  # A 64-bit machine often builds for this 32-bit game, so the compiler decides, not the machine.
  if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    set(triple i686-pc-windows)
  else()
    set(triple x86_64-pc-windows)
  endif()
  if(MINGW)
    string(APPEND triple -gnu)
  else()
    string(APPEND triple -msvc)
  endif()
elseif(NOT CMAKE_CROSSCOMPILING)
  execute_process(COMMAND "${TS_SOUND_RUSTC}" --print host-tuple
    OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()
if(CMAKE_BUILD_TYPE STREQUAL Debug)
  set(profile dev)
else()
  set(profile release)
endif()
set(TS_SOUND_TARGET "${triple}" CACHE STRING "The Rust target to build for")
set(TS_SOUND_PROFILE "" CACHE STRING "The cargo profile; if empty, dev for a Debug build and release for any other")
set(TS_SOUND_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/target" CACHE PATH "Where cargo builds")
if(NOT TS_SOUND_TARGET)
  message(FATAL_ERROR "Set TS_SOUND_TARGET to the Rust target that matches your compiler")
endif()
if(TS_SOUND_PROFILE)
  set(profile "${TS_SOUND_PROFILE}")
endif()
string(REGEX REPLACE "^dev$" debug profile_folder "${profile}")
set(built "${TS_SOUND_TARGET_DIR}/${TS_SOUND_TARGET}/${profile_folder}")

# An empty static library needs the same system libraries as ours.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/empty.rs" "")
separate_arguments(rust_flags NATIVE_COMMAND "$ENV{RUSTFLAGS}")
execute_process(
  COMMAND "${TS_SOUND_RUSTC}" empty.rs --crate-type staticlib --target "${TS_SOUND_TARGET}" ${rust_flags}
          --print native-static-libs=system-libraries
  WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" RESULT_VARIABLE failed ERROR_VARIABLE complaint)
if(failed)
  message(FATAL_ERROR "Rust cannot build for ${TS_SOUND_TARGET}:\n${complaint}")
endif()
file(READ "${CMAKE_CURRENT_BINARY_DIR}/system-libraries" system_libraries)
string(REPLACE " " ";" system_libraries "${system_libraries}")
list(FILTER system_libraries EXCLUDE REGEX "^/defaultlib:")

set(shared "${built}/${CMAKE_SHARED_LIBRARY_PREFIX}ts_sound${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(static "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}ts_sound${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(MINGW)
  set(shared "${built}/ts_sound.dll")
  set(import "${built}/libts_sound.dll.a")
elseif(WIN32)
  set(import "${built}/ts_sound.dll.lib")
elseif(NOT APPLE)
  # Without a name of its own, a program would look for the library by its path in the build folder.
  set(link_flags -Clink-arg=-Wl,-soname,libts_sound.so)
endif()

add_custom_target(ts_sound_cargo
  COMMAND "${TS_SOUND_CARGO}" rustc --locked --lib --crate-type cdylib,staticlib --profile "${profile}"
          --target "${TS_SOUND_TARGET}" --target-dir "${TS_SOUND_TARGET_DIR}" -- ${link_flags}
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
set_target_properties(ts_sound::shared PROPERTIES IMPORTED_IMPLIB "${import}")
set_target_properties(ts_sound::static PROPERTIES INTERFACE_LINK_LIBRARIES "${system_libraries}")
