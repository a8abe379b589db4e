# Builds game.c against this checkout.
cmake_minimum_required(VERSION 3.20)
project(game C)
add_subdirectory(../.. ts_sound)
add_executable(game game.c)
target_link_libraries(game ts_sound::static)
